#pragma once

#include "earshot/song.hpp"
#include "performance/song/midi_messages.hpp"

namespace earshot::song {

/// What a MIDI channel's messages have set so far, other than its notes and the pedals that hold
/// them. It serves files and live input alike. Times must not go backward.
class MidiChannel {
 public:
  struct Sound {
    Instrument instrument = 0;
    int variation = 0;
  };

  explicit MidiChannel(int number) : number_{number}, state_{.drums = is_drum_channel()} {}

  /// False for a parameter or a command that a song does not hold.
  [[nodiscard]] bool control(Seconds now, int controller, int value);
  /// Moves a controller, such as a kind of aftertouch, to a value from 0 to 127.
  void move(Seconds now, Controller controller, int value);
  void bend(Seconds now, int value);
  void change_program(int program);
  void set_drums(bool drums) { state_.drums = drums; }
  /// Returns to the state at power-on, as the system exclusive message of that standard asks.
  void reset(Seconds now, MidiStandard standard);

  /// What a note plays now.
  [[nodiscard]] Sound sound() const;
  [[nodiscard]] bool has_portamento() const { return state_.portamento; }
  [[nodiscard]] int portamento_ms() const { return state_.slide << 7 | state_.slide_fine; }
  [[nodiscard]] const std::shared_ptr<Controls>& controls() const { return controls_; }

 private:
  static constexpr int unset = -1, no_parameter = 127;

  struct State {
    MidiStandard standard = MidiStandard::unknown;
    bool drums = false;
    int bank = unset, bank_fine = 0;
    Sound sound{};
    bool portamento = false;
    int slide = 0, slide_fine = 0;
    int parameter = unset, parameter_fine = unset;
    int wheel = 0;
    int range_semitones = 2, range_cents = 0;
    int coarse_tuning = 0, fine_tuning = midi::bend_centre;
  };

  [[nodiscard]] bool is_drum_channel() const { return number_ == midi::drum_channel; }
  [[nodiscard]] bool enter_data(bool fine, int value);
  void set_bend(Seconds now);
  void reset_controllers(Seconds now);

  int number_;
  State state_;
  std::shared_ptr<Controls> controls_ = std::make_shared<Controls>();
  /// The controllers that have moved, so that a reset takes no longer than their moves did. The
  /// first list holds those that "reset all controllers" covers.
  std::vector<Controller> played_, adjusted_;
};

}  // namespace earshot::song
