#pragma once

#include <map>

#include "performance/song/midi_keys.hpp"

namespace earshot::song {

/// A MIDI channel as Musician's converter follows it. Unlike a synthesizer, the converter gives
/// each of the file's tracks its own keys and its own program.
class ConverterChannel {
 public:
  using NoteId = MidiKeys::NoteId;

  explicit ConverterChannel(std::function<void(NoteId, Seconds)> end) : end_{std::move(end)} {}

  void strike(Seconds now, int track, int key, NoteId note);
  void lift(Seconds now, int track, int key);
  void set_pedal(Seconds now, bool down);
  /// Gives up on the open notes, which something that the converter ignores has ended or held.
  void forget_notes();
  /// Ends the notes that still wait for the pedal when their keys were lifted. Returns the last of
  /// those times, which the converter states as the song's length.
  [[nodiscard]] std::optional<Seconds> finish();

  void change_program(int track, int program) { programs_[track] = program; }
  /// Returns the instrument that the track's own last program makes of the one that is heard.
  [[nodiscard]] Instrument instrument(int track, Instrument heard) const;

 private:
  /// One key of one track.
  struct Key {
    std::vector<NoteId> open;
    std::vector<Seconds> deferred;  // Note-offs that wait for the pedal.
  };

  void close_newest(Key& key, Seconds at) const;
  void close_deferred(Key& key, Seconds at) const;

  std::function<void(NoteId, Seconds)> end_;
  std::map<std::pair<int, int>, Key> keys_;
  std::vector<Key*> pedalled_;
  std::map<int, int> programs_;
  bool pedal_ = false;
};

}  // namespace earshot::song
