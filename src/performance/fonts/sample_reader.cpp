#include <algorithm>
#include <memory>
#include <span>

#include "assets/codecs/audio_reader.hpp"
#include "performance/fonts/limits.hpp"
#include "performance/fonts/reading.hpp"

namespace earshot::font {
namespace {

constexpr std::size_t block_frames = 1 << 15;

/// A compressed sample, as the file that a decoder expects.
class SampleFile final : public File {
 public:
  SampleFile(File& font, const Sample& sample) : font_{font}, sample_{sample} {}

  [[nodiscard]] std::uint64_t size() const override { return sample_.bytes; }
  Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
    if (offset >= size()) return 0;
    into = into.first(std::min<std::uint64_t>(into.size(), size() - offset));
    auto count = checked_read(font_, sample_.offset + offset, into);
    if (sample_.encoding == Encoding::wave_list) {
      // Only its first bytes set it apart from a WAV file. The length among them is not used.
      constexpr std::string_view start{"RIFF\0\0\0\0WAVE", 12};
      for (std::size_t i = 0; offset + i < start.size() && i < into.size(); ++i)
        into[i] = static_cast<std::uint8_t>(start[offset + i]);
    }
    return count;
  }

 private:
  File& font_;
  Sample sample_;
};

/// Silence of the length that is to be read from a sample of `length` frames, and its loop.
Result<SampleAudio> plan_audio(const Sample& sample, std::int64_t length,
                               std::int64_t most_frames) {
  const auto fit = [&](std::int64_t frame) { return std::clamp<std::int64_t>(frame, 0, length); };
  const LoopPoints loop{fit(std::min(sample.loop_start, sample.loop_end)),
                        fit(std::max(sample.loop_start, sample.loop_end))};
  const bool loops = sample.looping != Looping::never && loop.end - loop.start >= 2;
  std::int64_t end = fit(length - sample.frames_cut);
  if (loops) end = sample.looping == Looping::always ? loop.end : std::max(end, loop.end);
  if (end > static_cast<std::int64_t>(frame_limit.most)) return fail(frame_limit.error());

  const bool whole = end <= most_frames;
  return SampleAudio{.frames = std::vector<float>(std::clamp<std::int64_t>(most_frames, 0, end)),
                     .whole = whole,
                     .loop = whole && loops ? std::optional{loop} : std::nullopt};
}

Result<SampleAudio> read_compressed(File& file, Sample sample, std::int64_t most_frames) {
  auto reader = AudioReader::open(std::make_unique<SampleFile>(file, sample), "one of its samples");
  if (!reader) return fail(reader.error());
  // As in FluidSynth, a loop that starts past all the audio starts with the sample.
  if (sample.loop_start > reader->info().frames) sample.loop_start = 0;
  auto audio = plan_audio(sample, reader->info().frames, most_frames);
  if (!audio) return audio;
  const std::span all{audio->frames};
  std::vector<float> side(std::min(all.size(), block_frames));
  for (std::size_t at = 0; at < all.size(); at += block_frames) {
    const std::size_t count = std::min(all.size() - at, block_frames);
    reader->read(static_cast<std::int64_t>(at), all.subspan(at, count), {side.data(), count});
    if (const auto& problem = reader->problem()) return fail(*problem);
    if (sample.channels == 1) continue;
    for (std::size_t i = 0; i < count; ++i) all[at + i] += sample.channel == 0 ? side[i] : -side[i];
  }
  return audio;
}

constexpr std::size_t bytes_of(Encoding encoding) {
  return encoding == Encoding::pcm8 ? 1 : encoding == Encoding::pcm16 ? 2 : 3;
}

template <Encoding encoding>
float pcm_value(const std::uint8_t* bytes) {
  if constexpr (encoding == Encoding::pcm8) {
    return static_cast<float>(bytes[0] - 128) * 0x1p-7F;
  } else if constexpr (encoding == Encoding::pcm16) {
    return static_cast<float>(static_cast<std::int16_t>(bytes[0] | bytes[1] << 8)) * 0x1p-15F;
  } else {
    return pcm_value<Encoding::pcm16>(bytes + 1) + static_cast<float>(bytes[0]) * 0x1p-23F;
  }
}

template <Encoding encoding>
void convert(const std::uint8_t* bytes, std::size_t channels, std::span<float> into) {
  constexpr std::size_t size = bytes_of(encoding);
  // The compiler vectorises only the loop whose stride it knows.
  if (channels == 1) {
    for (std::size_t i = 0; i < into.size(); ++i) into[i] = pcm_value<encoding>(bytes + i * size);
  } else {
    for (std::size_t i = 0; i < into.size(); ++i)
      into[i] = pcm_value<encoding>(bytes + i * size * channels);
  }
}

Result<void> read_exactly(File& file, std::uint64_t offset, std::span<std::uint8_t> into) {
  const auto count = checked_read(file, offset, into);
  if (!count) return fail(count.error());
  if (*count < into.size()) return fail(Errc::bad_bank, "the file ends inside one of its samples");
  return {};
}

Result<SampleAudio> read_pcm(File& file, const Sample& sample, std::int64_t most_frames) {
  const std::size_t size = bytes_of(sample.encoding);
  const std::size_t stride = size * sample.channels;
  auto audio = plan_audio(sample, static_cast<std::int64_t>(sample.bytes / stride), most_frames);
  if (!audio) return audio;
  const auto to_floats = size == 1   ? convert<Encoding::pcm8>
                         : size == 2 ? convert<Encoding::pcm16>
                                     : convert<Encoding::pcm24>;
  const std::span all{audio->frames};
  std::vector<std::uint8_t> bytes(std::min(all.size(), block_frames) * stride);
  for (std::size_t at = 0; at < all.size(); at += block_frames) {
    const std::span block = all.subspan(at, std::min(all.size() - at, block_frames));
    auto read =
        read_exactly(file, sample.offset + at * stride, {bytes.data(), block.size() * stride});
    if (!read) return fail(read.error());
    to_floats(bytes.data() + size * sample.channel, sample.channels, block);
    if (sample.low_bytes_offset == 0) continue;
    read = read_exactly(file, sample.low_bytes_offset + at, {bytes.data(), block.size()});
    if (!read) return fail(read.error());
    for (std::size_t i = 0; i < block.size(); ++i)
      block[i] += static_cast<float>(bytes[i]) * 0x1p-23F;
  }
  return audio;
}

}  // namespace

Result<SampleAudio> read_sample(File& file, const Sample& sample, std::int64_t most_frames) {
  const bool is_compressed =
      sample.encoding == Encoding::vorbis || sample.encoding == Encoding::wave_list;
  return is_compressed ? read_compressed(file, sample, most_frames)
                       : read_pcm(file, sample, most_frames);
}

}  // namespace earshot::font
