#include "performance/instruments/note_sound.hpp"

#include <algorithm>

#include "performance/instruments/energy.hpp"

namespace earshot {
namespace {

constexpr std::size_t level_frames = 1024;

/// Fades out the end, since a file may stop in mid-wave and a cut recording always does.
void ease_out(NoteRecording& recording) {
  std::vector<float>& samples = recording.samples;
  const std::size_t frames = std::min<std::size_t>(recording.rate / 200, samples.size() / 4);
  for (std::size_t i = 0; i < frames; ++i)
    samples[samples.size() - 1 - i] *= static_cast<float>(i) / static_cast<float>(frames);
}

}  // namespace

NoteSound::NoteSound(NoteRecording recording, Seconds asked, bool bendable, int output_rate)
    : loop{recording.loop},
      reach{recording.whole || loop ? Seconds::max() : asked},
      pan{recording.pan} {
  if (!loop) ease_out(recording);
  const std::span<const float> samples = recording.samples;
  for (std::size_t at = 0; at < samples.size(); at += level_frames) {
    levels.push_back(rms_of(samples.subspan(at, std::min(level_frames, samples.size() - at))));
    loudest = std::max(loudest, levels.back());
  }
  if (loudest == 0 && recording.whole) return;

  const std::int64_t frames = std::ssize(samples);
  length = Seconds{static_cast<double>(frames) / recording.rate};
  const auto read = [&](std::int64_t first, const ChannelSpans& into) {
    into.silence();
    const std::span<float> mid = into[StoredChannel::mid];
    const std::int64_t begin = std::max<std::int64_t>(first, 0);
    const std::int64_t end = std::min(first + std::ssize(mid), frames);
    if (begin < end) std::copy(&samples[begin], samples.data() + end, &mid[begin - first]);
  };
  clip = std::make_shared<Clip>(!bendable && recording.rate == output_rate
                                    ? StoredFormat::verbatim_at(output_rate)
                                    : StoredFormat{recording.rate, output_rate},
                                FrameReader{read, 1}, frames, loop.value_or(LoopPoints{0, frames}));
}

float NoteSound::level(Seconds time) const {
  double frame = std::max(time.count(), 0.0) * clip->format().rate;
  if (loop && frame >= static_cast<double>(loop->end)) {
    const auto start = static_cast<double>(loop->start);
    frame = start + std::fmod(frame - start, static_cast<double>(loop->end - loop->start));
  }
  const auto index = static_cast<std::size_t>(frame) / level_frames;
  return index < levels.size() ? levels[index] : 0;
}

std::size_t NoteSound::bytes() const {
  constexpr std::size_t bookkeeping = 256;
  return bookkeeping + levels.capacity() * sizeof(float) + (clip ? clip->bytes() : 0);
}

}  // namespace earshot
