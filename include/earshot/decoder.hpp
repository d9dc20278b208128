#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "earshot/files.hpp"

namespace earshot {

/// Gives a file's audio as interleaved floats. Earshot calls it from one worker thread at a time.
class Decoder {
 public:
  virtual ~Decoder() = default;
  /// Returns how many frames it wrote: at least one, or 0 when there are no more.
  [[nodiscard]] virtual std::int64_t read(float* into, std::int64_t frames) = 0;
  [[nodiscard]] virtual bool seek(std::int64_t frame) = 0;
  /// The frame after the last that was read, if the format says. It runs ahead past damage.
  [[nodiscard]] virtual std::optional<std::int64_t> tell() { return std::nullopt; }
};

struct DecodedFile {
  std::unique_ptr<Decoder> decoder;
  int rate = 0, channels = 0;  ///< More than two are in WAV's order.
  std::int64_t frames = 0;
};

/// Opens files of formats that Earshot does not read. An error's message gives only the cause.
/// Called from several threads, possibly at once.
using DecoderFactory = std::function<Result<DecodedFile>(std::unique_ptr<File>)>;

}  // namespace earshot
