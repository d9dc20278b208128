#pragma once

#include <map>

#include "assets/loading/sound_library.hpp"
#include "mixer/mixer.hpp"

namespace earshot {

/// One voice for all the merged loops of a file. The gains are summed afresh on each update.
class MergedLoops {
 public:
  MergedLoops(Mixer& mixer, SoundLibrary& library) : mixer_{mixer}, library_{library} {}

  /// The asset must be loaded.
  void add(const SoundLibrary::Asset& asset, Bus bus, StereoGain gain) {
    Group& group = groups_[{asset.name().key(), bus}];
    group.asset = &asset;
    group.gain = group.gain + gain;
  }

  /// Steers a voice for each group that was added to since the last call, and ends the others.
  void play() {
    for (auto entry = groups_.begin(); entry != groups_.end();) {
      Group& group = entry->second;
      const SoundLibrary::Asset* const asset = std::exchange(group.asset, nullptr);
      const StereoGain sum = std::exchange(group.gain, {});
      const StereoGain pan{std::min(sum.left, 1.0F), std::min(sum.right, 1.0F)};
      if (asset == nullptr) {
        mixer_.release(group.voice, VoiceFrame::at_once());
      } else if (mixer_.holds(group.voice)) {
        mixer_.set_pan(group.voice, pan);
      } else if (mixer_.has_room(false)) {
        group.voice = start(*asset, entry->first.second, pan);
      }
      entry = asset == nullptr ? groups_.erase(entry) : std::next(entry);
    }
  }

  void clear() { groups_.clear(); }

 private:
  struct Group {
    const SoundLibrary::Asset* asset = nullptr;
    StereoGain gain;
    VoiceId voice;
  };

  /// The voice's offset is the server's time modulo the file's length.
  VoiceId start(const SoundLibrary::Asset& asset, Bus bus, StereoGain pan) {
    const AudioInfo& info = asset.info();
    const TimelineFrame start = mixer_.next_frame();
    const std::int64_t frame = to_frames(start.time(mixer_.rate()), info.rate) % info.frames;
    const FileFrame offset{frame < 0 ? frame + info.frames : frame};
    return mixer_.start(
        {.source = library_.open(asset, /*loop=*/true, offset, /*reads_ahead=*/true),
         .bus = bus,
         .start = start,
         .offset = static_cast<double>(offset),
         .eases_in = true,
         .pan = pan});
  }

  Mixer& mixer_;
  SoundLibrary& library_;
  std::map<std::pair<std::string_view, Bus>, Group> groups_;
};

}  // namespace earshot
