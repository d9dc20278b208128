#include "earshot/slicer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assets/codecs/audio_reader.hpp"
#include "performance/instruments/energy.hpp"

namespace earshot {
namespace {

float amplitude(float decibels) { return std::pow(10.0F, decibels / 20); }

/// Returns false if the slot is silent.
bool normalise(std::vector<float>& samples, SlicePreset preset) {
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  if (peak <= amplitude(-50)) return false;
  const float gain = preset == SlicePreset::continuous
                         ? std::min(amplitude(-20) / rms_of(samples), amplitude(-0.1F) / peak)
                         : amplitude(preset == SlicePreset::drums ? -4 : -10) / peak;
  for (float& sample : samples) sample *= gain;
  return true;
}

}  // namespace

Song slicer_template(Instrument instrument) {
  Track track{.name = std::string{instrument_name(instrument)},
              .instrument = instrument,
              .channel = instrument >= first_drum_kit ? 10 : 1};
  for (int key = first_slot_key; key <= last_slot_key; ++key) {
    track.notes.push_back(
        {(key - first_slot_key) * slot_length, Seconds{5}, static_cast<std::uint8_t>(key)});
  }
  return {.title = "Every key from C0 to C8",
          .tracks = {std::move(track)},
          .length = (last_slot_key - first_slot_key + 1) * slot_length,
          .beats = {.ticks_per_quarter = 480}};
}

Result<void> slice_master(std::unique_ptr<File> master, const std::string& name, SlicePreset preset,
                          const std::function<Result<void>(const Slice&)>& take) {
  auto reader = AudioReader::open(std::move(master), name);
  if (!reader) return fail(reader.error());
  const AudioInfo& info = reader->info();
  if (info.cut_short) return fail(cut_short_notice(name, info));
  const std::int64_t slot_frames = to_frames(slot_length, info.rate);

  Slice slice{.rate = info.rate, .channels = std::min(info.channels, 2)};
  std::vector<float> mid;
  std::vector<float> side;
  for (slice.key = first_slot_key; slice.key <= last_slot_key; ++slice.key) {
    const std::int64_t first = (slice.key - first_slot_key) * slot_frames;
    mid.resize(std::clamp<std::int64_t>(info.frames - first, 0, slot_frames));
    side.resize(mid.size());
    reader->read(first, mid, side);
    if (const auto& problem = reader->problem()) return fail(*problem);

    slice.samples.clear();
    for (std::size_t i = 0; i < mid.size(); ++i) {
      slice.samples.push_back(mid[i] + side[i]);
      if (slice.channels == 2) slice.samples.push_back(mid[i] - side[i]);
    }
    if (!normalise(slice.samples, preset)) continue;
    if (auto taken = take(slice); !taken) return taken;
  }
  return {};
}

}  // namespace earshot
