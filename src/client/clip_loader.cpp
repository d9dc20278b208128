#include "client/clip_loader.hpp"

#include "audiofile/audio_reader.hpp"
#include "mixer/stream.hpp"

namespace earshot {

LoadedClip ClipLoader::load(const AssetName& name, bool ignore_loop_points) const {
  auto file = mounts.open(name);
  if (!file) return {.problem = file.error()};
  const auto layout = read_layout(**file, name.text());
  if (!layout) return {.problem = layout.error()};
  auto reader = AudioReader::open(std::move(*file), *layout, name.text());
  if (!reader) return {.problem = reader.error()};

  const AudioInfo& info = layout->info;
  const StoredFormat format{info.rate, output_rate};
  const std::size_t frame_size =
      sizeof(std::int16_t) * format.oversampling * std::min(info.channels, 2);
  const bool streamed = info.duration() > longest || info.frames * frame_size > most_bytes;
  const std::int64_t frames =
      streamed ? std::min(info.frames, Stream::head_frames(info.rate)) : info.frames;

  LoadedClip loaded{.layout = *layout};
  if (ignore_loop_points) loaded.layout.info.loop.reset();
  loaded.clip = std::make_shared<Clip>(
      format,
      [&](std::int64_t first, std::span<float> mid, std::span<float> side) {
        reader->read(first, mid, side);
      },
      frames, frames < info.frames ? LoopPoints{0, frames} : loaded.loop());
  loaded.problem = info.cut_short ? cut_short_notice(name.text(), info) : reader->problem();
  return loaded;
}

}  // namespace earshot
