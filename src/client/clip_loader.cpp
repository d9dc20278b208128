#include "client/clip_loader.hpp"

#include "mixer/stream.hpp"

namespace earshot {

LoadedClip ClipLoader::load(const AssetName& name, Usage usage) const {
  auto file = mounts.open(name);
  if (!file) return {.problem = file.error()};
  const auto layout = read_layout(**file, name.text());
  if (!layout && (!other_formats || layout.error().code != Errc::bad_audio || (*file)->size() == 0))
    return {.problem = layout.error()};
  const auto open = [name, layout, other = other_formats](std::unique_ptr<File> opened) {
    return layout ? AudioReader::open(std::move(opened), *layout, name.text())
                  : AudioReader::open(std::move(opened), other, name.text());
  };
  auto reader = open(std::move(*file));
  if (!reader) return {.problem = reader.error()};

  LoadedClip loaded{.info = reader->info(), .reopen = [from = mounts, name, open] {
                      return from.open(name).and_then(open);
                    }};
  const AudioInfo& info = loaded.info;
  const StoredFormat format{info.rate, output_rate};
  if (usage == Usage::merged_loop) loaded.info.loop.reset();
  if (usage == Usage::music) loaded.padding = Oversampler::reach(format);

  const std::size_t frame_size =
      sizeof(std::int16_t) * format.oversampling * std::min(info.channels, 2);
  const bool streamed = info.duration() > longest || info.frames * frame_size > most_bytes;
  const std::int64_t frames =
      streamed ? std::min(loaded.frames(), Stream::head_frames(info.rate)) : loaded.frames();
  loaded.clip = std::make_shared<Clip>(
      format,
      [&](std::int64_t first, std::span<float> mid, std::span<float> side) {
        reader->read(first - loaded.padding, mid, side);
      },
      frames, frames < loaded.frames() ? LoopPoints{0, frames} : loaded.loop());
  loaded.problem = info.cut_short ? cut_short_notice(name.text(), info) : reader->problem();
  return loaded;
}

}  // namespace earshot
