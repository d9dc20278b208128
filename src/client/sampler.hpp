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

  /// Each ensemble is sure of an even share. While most voices are free, it may borrow more.
  [[nodiscard]] int voices_for_each() const {
    return std::max(voices / ensembles, 2 * notes < voices ? voices / 2 : 1);
  }
  /// The first moment of output that has not been mixed.
  [[nodiscard]] Time next_output_time() const {
    return to_time(mixer.next_frame() - mixer.shift(), mixer.rate());
  }

  Mixer& mixer;
  NoteLibrary library;
  std::int64_t song_shift = 0;  ///< For performed songs: the server's frame less the output's.
  int voices;
  int ensembles = 0;
  std::ptrdiff_t notes = 0;     ///< That hold a voice, in all of them.
  bool performances_on = true;  ///< By the player's preferences.
  NoteStats stats;
  std::vector<NoteEvent> events;  ///< That the host has yet to be told.
};

}  // namespace earshot
