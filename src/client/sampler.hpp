#pragma once

#include "client/note_library.hpp"
#include "mixer/mixer.hpp"

namespace earshot {

/// What all of a client's ensembles share.
struct Sampler {
  /// Notes that wait for their start, or have been stolen, hold slots of the mixer too.
  static constexpr int slots_per_voice = 4;

  Sampler(Mixer& shared_mixer, const ClientOptions& options, Problems& problems)
      : mixer{shared_mixer}, library{options, problems}, voices{options.rules.note_voices} {}

  /// The first moment of output that has not been mixed.
  [[nodiscard]] Time next_output_time() const {
    return to_time(mixer.next_frame() - mixer.shift(), mixer.rate());
  }

  Mixer& mixer;
  NoteLibrary library;
  int voices;  ///< Shared evenly among the ensembles.
  int ensembles = 0;
  bool performances_on = true;  ///< By the player's preferences.
  NoteStats stats;
  std::vector<NoteEvent> events;  ///< That the host has yet to be told.
};

}  // namespace earshot
