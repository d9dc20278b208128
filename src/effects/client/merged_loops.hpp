#pragma once

#include <map>

#include "assets/loading/sound_library.hpp"
#include "mixer/mixer.hpp"

namespace earshot {

/// One voice for all the merged loops of a file. The gains are summed afresh on each update.
class MergedLoops {
 public:
  MergedLoops(Mixer& mixer, SoundLibrary& library, float air_absorption)
      : mixer_{mixer}, library_{library}, air_absorption_{air_absorption} {}

  struct Loop {
    float volume, cutoff, reverb, speed;
    std::optional<Location> location;  ///< Empty for a loop with no position.
  };
  /// The asset must be loaded.
  void add(const SoundLibrary::Asset& asset, Bus bus, const Loop& loop);
  /// Steers a voice for each group that was added to since the last call, and ends the others.
  void play();
  /// The next `play` starts new voices for the asset.
  void restart(const SoundLibrary::Asset& asset);
  void clear() { groups_.clear(); }

 private:
  /// The direction, the distance, the send and the muffling are weighted by each loop's gain.
  struct Sum {
    const SoundLibrary::Asset* asset = nullptr;
    StereoGain ears;
    Vec3 direction;
    float gain = 0, distance = 0, send = 0;
    float octaves = 0;  // How far the cutoff is below `unfiltered`.
    float speed = 1;
  };
  struct Group {
    Sum sum;
    VoiceId voice;
  };

  [[nodiscard]] VoiceSpec steering_for(const Sum& sum) const;
  [[nodiscard]] VoiceId start(const SoundLibrary::Asset& asset, Bus bus, VoiceSpec spec);

  Mixer& mixer_;
  SoundLibrary& library_;
  float air_absorption_;
  std::map<std::pair<std::string_view, Bus>, Group> groups_;
};

}  // namespace earshot
