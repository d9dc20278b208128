#pragma once

#include <memory>
#include <optional>

#include "assets/files/host_calls.hpp"
#include "earshot/decoder.hpp"

namespace earshot {

/// Stands between Earshot and a host's decoder. After an exception or an impossible answer, the
/// decoder is not called again, and the file seems to have ended.
class HostDecoder final : public Decoder {
 public:
  explicit HostDecoder(std::unique_ptr<Decoder> decoder) : decoder_{std::move(decoder)} {}

  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

  std::int64_t read(float* into, std::int64_t frames) override {
    const std::int64_t count = call("Decoder::read", [&] { return decoder_->read(into, frames); });
    if (count >= 0 && count <= frames) return count;
    failure_ = {Errc::bad_audio, "Decoder::read returned " + std::to_string(count) +
                                     " frames when it was asked for " + std::to_string(frames)};
    return 0;
  }

  bool seek(std::int64_t frame) override {
    return call("Decoder::seek", [&] { return decoder_->seek(frame); });
  }

  std::optional<std::int64_t> tell() override {
    constexpr std::int64_t farthest = std::int64_t{1} << 48;
    const auto frame = call("Decoder::tell", [&] { return decoder_->tell(); });
    if (!frame || (*frame > -farthest && *frame < farthest)) return frame;
    failure_ = {Errc::bad_audio, "Decoder::tell returned a frame that no file has"};
    return std::nullopt;
  }

 private:
  template <class Call, class Value = std::invoke_result_t<Call>>
  Value call(const char* function, const Call& body) {
    if (failure_) return {};
    const auto value = call_host(function, [&] { return Result<Value>{body()}; });
    if (value) return *value;
    failure_ = value.error();
    return {};
  }

  std::unique_ptr<Decoder> decoder_;
  std::optional<Error> failure_;
};

}  // namespace earshot
