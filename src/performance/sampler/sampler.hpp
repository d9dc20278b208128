#pragma once

#include "mixer/mixer.hpp"
#include "performance/sampler/note_library.hpp"

namespace earshot {

/// What all of a client's schedulers share.
struct Sampler {
  /// Notes that wait for their start, or have been stolen, hold slots of the mixer too.
  static constexpr int slots_per_voice = 4;

  Sampler(Mixer& shared_mixer, const ClientOptions& options, Problems& problems)
      : mixer{shared_mixer},
        library{options, problems},
        voices{options.rules.note_voices},
        has_effects{options.rules.song_effects},
        levels_songs{options.rules.level_songs} {}

  /// How many voices the mixer needs for `PlaybackRules::note_voices`.
  [[nodiscard]] static int mixer_voices(int notes) {
    constexpr int usual_layers = 2;
    return notes * slots_per_voice * usual_layers + static_cast<int>(Patch::most_layers);
  }

  /// Each scheduler is guaranteed an even share, and may borrow more while most voices are free.
  [[nodiscard]] int voices_for_each() const {
    return std::max(voices / schedulers, 2 * notes < voices ? voices / 2 : 1);
  }
  /// The first moment of output that has not been mixed.
  [[nodiscard]] Time next_output_time() const {
    return mixer.next_output_frame().time(mixer.rate());
  }

  Mixer& mixer;
  NoteLibrary library;
  std::int64_t song_shift = 0;  ///< For performed songs: the server's frame less the output's.
  int voices;
  bool has_effects, levels_songs;
  int schedulers = 0;
  std::ptrdiff_t notes = 0;     ///< The notes that hold a voice, in all schedulers.
  bool performances_on = true;  ///< Set by the player's preferences.
  NoteStats stats;
  std::vector<NoteEvent> events;  ///< Not yet reported to the host.
};

}  // namespace earshot
