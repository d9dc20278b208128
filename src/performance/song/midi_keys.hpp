#pragma once

#include <functional>

#include "performance/song/midi_channel.hpp"

namespace earshot::song {

/// Decides when a MIDI channel's notes start and end, from its keys, pedals and mode.
class MidiKeys {
 public:
  /// The owner's own number for a note.
  using NoteId = std::size_t;
  struct Hooks {
    /// `from` is the key that the note slides from, which is its own key if it does not slide.
    std::function<NoteId(int key, int velocity, int from)> start;
    std::function<void(NoteId)> end;
  };

  explicit MidiKeys(Hooks hooks) : hooks_{std::move(hooks)} {}

  void strike(int key, int velocity, bool portamento);
  void lift(int key);
  /// Handles pedals and modes, and ignores other controllers.
  void control(int controller, int value);
  /// Ends every note, and returns to the state at power-on.
  void reset();
  /// Returns the notes that only their keys hold.
  [[nodiscard]] std::vector<NoteId> unpedalled() const;
  /// Whether only the keys and the sustain pedal decide when notes end.
  [[nodiscard]] bool is_plain() const { return !is_mono() && !sostenuto_; }

 private:
  static constexpr int no_key = -1;

  /// A key that is down. In mono mode, only the newest has a note.
  struct Down {
    int key = 0, velocity = 0;
    std::optional<NoteId> note{};
    bool caught = false;  ///< By the sostenuto pedal.
  };

  [[nodiscard]] bool is_mono() const { return mono_ || legato_; }
  /// Forgets a key, and ends its note unless a pedal holds it.
  void let_go(int key);
  void lift_all();
  void end_all();
  void end(std::optional<NoteId>& note) const;
  void end(std::vector<NoteId>& notes) const;
  void set_sustain(bool down);
  void set_sostenuto(bool down);

  Hooks hooks_;
  std::vector<Down> down_;  // The newest is last.
  std::vector<NoteId> sustained_,
      caught_;  // Notes whose keys are up, by the pedal that holds them.
  bool sustain_ = false, sostenuto_ = false, mono_ = false, legato_ = false, portamento_ = false;
  int last_key_ = no_key, slide_from_ = no_key;
};

}  // namespace earshot::song
