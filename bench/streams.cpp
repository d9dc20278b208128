#include <fmt/format.h>

#include "local_game.hpp"

namespace earshot::bench {
namespace {

using namespace std::chrono_literals;

/// A 16-bit stereo WAV of any length, made up as it is read.
class MadeUpWav final : public File {
 public:
  explicit MadeUpWav(Time length)
      : data_size_{4 * static_cast<std::uint64_t>(to_frames(length, rate))},
        header_{test::riff(test::format_chunk(1, 2, rate, 16)) + "data" +
                test::little(data_size_)} {}

  [[nodiscard]] std::uint64_t size() const override { return header_.size() + data_size_; }
  Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
    into = into.first(std::min<std::uint64_t>(into.size(), size() - std::min(offset, size())));
    for (std::uint8_t& byte : into) {
      byte = static_cast<std::uint8_t>(offset < header_.size() ? header_[offset]
                                                               : offset * offset >> 5 & 31);
      ++offset;
    }
    return into.size();
  }

 private:
  std::uint64_t data_size_;
  test::Blob header_;
};

/// A file's name is its length in minutes.
class MadeUpFiles final : public Mount {
 public:
  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& name) const override {
    return std::make_unique<MadeUpWav>(std::stoi(name.text()) * 1min);
  }
};

/// The most that the heap grows while the track plays from start to end.
double megabytes_to_play(int minutes) {
  LocalGame game{std::make_shared<MadeUpFiles>(), {}};
  game.update();
  const std::size_t before = heap_bytes();
  require(game.server.soundtrack().play({std::to_string(minutes)}));
  std::size_t most = before;
  for (; game.now() < minutes * 1min + 1s; game.render()) {
    game.update();
    if (game.blocks % 64 == 0) most = std::max(most, heap_bytes());
  }
  const MixerStats stats = game.client.stats().mixer;
  require(
      stats.stream_dropouts == 0 &&
          stats.mixed_voice_frames >= static_cast<std::uint64_t>(to_frames(minutes * 1min, rate)),
      "the track was not played whole");
  return static_cast<double>(most - before) / 1e6;
}

}  // namespace

void bench_streams() {
  const double brief = megabytes_to_play(2);
  const double lengthy = megabytes_to_play(120);
  fmt::print(
      "\nA stereo track takes {:.2f} MB if it lasts two minutes and {:.2f} MB if two hours; alike, "
      "and under 2: {}\n",
      brief, lengthy, verdict(lengthy < 2 && lengthy < 1.05 * brief));
}

}  // namespace earshot::bench
