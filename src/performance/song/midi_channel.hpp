#pragma once

#include <map>

#include "performance/song/midi_events.hpp"

namespace earshot::song {

/// What a MIDI channel's messages have set so far, other than its notes and its pedal.
class MidiChannel {
 public:
  struct Sound {
    Instrument instrument = 0;
    int variation = 0;
  };

  explicit MidiChannel(int number) : drums_{number == midi::drum_channel} {}

  /// False for a controller that a song does not hold.
  [[nodiscard]] bool control(Seconds now, int controller, int value);
  void bend(Seconds now, int value);
  /// `xg` says that the file has switched to Yamaha's way of numbering banks.
  void change_program(int track, int program, bool xg);
  void set_drums(bool drums) { drums_ = drums; }

  /// What a note of that MIDI track plays now.
  [[nodiscard]] Sound sound(int track) const;
  [[nodiscard]] const std::shared_ptr<Controls>& controls() const { return controls_; }

 private:
  static constexpr int unset = -1, no_parameter = 127;

  [[nodiscard]] bool enter_data(bool fine, int value);
  void set_bend(Seconds now);

  std::shared_ptr<Controls> controls_ = std::make_shared<Controls>();
  bool drums_;
  int bank_ = 0, bank_fine_ = 0;
  Sound latest_;
  std::map<int, Sound> of_track_;

  int parameter_ = unset, parameter_fine_ = unset;
  int wheel_ = 0;
  int range_semitones_ = 2, range_cents_ = 0;
  int coarse_tuning_ = 0, fine_tuning_ = midi::bend_centre;
};

}  // namespace earshot::song
