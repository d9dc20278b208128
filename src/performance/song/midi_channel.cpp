#include "performance/song/midi_channel.hpp"

#include <algorithm>

namespace earshot::song {
namespace {

/// Whether "reset all controllers" resets it, as the MIDI Association's RP-015 lists them.
bool is_played(Controller controller) {
  return controller == Controller::modulation || controller == Controller::expression ||
         controller == Controller::soft_pedal || controller >= Controller::pressure;
}

void rest(Controls& controls, std::vector<Controller>& moved, Seconds now) {
  for (const Controller controller : moved)
    controls.set_position(controller, now, resting_position(controller));
  moved.clear();
}

}  // namespace

bool MidiChannel::control(Seconds now, int controller, int value) {
  switch (controller) {
    case midi::bank:
      state_.bank = value;
      break;
    case midi::bank_fine:
      state_.bank_fine = value;
      break;
    case midi::portamento:
      state_.portamento = value >= midi::switched_on;
      break;
    case midi::portamento_time:
      state_.slide = value;
      break;
    case midi::portamento_time_fine:
      state_.slide_fine = value;
      break;
    case midi::parameter:
      state_.parameter = value;
      break;
    case midi::parameter_fine:
      state_.parameter_fine = value;
      break;
    case midi::other_parameter:
    case midi::other_parameter_fine:
      state_.parameter = state_.parameter_fine = unset;
      break;
    case midi::data:
    case midi::data_fine:
      if (!enter_data(controller == midi::data_fine, value)) return false;
      set_bend(now);
      break;
    case midi::data_up:
    case midi::data_down:
      return false;
    case midi::reset:
      reset_controllers(now);
      break;
    default:
      if (midi::is_position(controller)) move(now, static_cast<Controller>(controller), value);
  }
  return true;
}

void MidiChannel::move(Seconds now, Controller controller, int value) {
  if (controller == Controller::pan) {
    // MIDI's centre is 64, so 0 and 1 are both hard left.
    controls_->pan.set(now, static_cast<float>(std::max(value, 1) - 64) / 63);
  } else {
    controls_->set_position(controller, now, static_cast<float>(value) / 127);
  }
  std::vector<Controller>& moved = is_played(controller) ? played_ : adjusted_;
  if (std::ranges::find(moved, controller) == moved.end()) moved.push_back(controller);
}

void MidiChannel::reset_controllers(Seconds now) {
  rest(*controls_, played_, now);
  state_.portamento = false;
  state_.parameter = state_.parameter_fine = unset;
  bend(now, midi::bend_centre);
}

void MidiChannel::reset(Seconds now, MidiStandard standard) {
  state_ = {.standard = standard, .drums = is_drum_channel()};
  rest(*controls_, adjusted_, now);
  reset_controllers(now);
}

bool MidiChannel::enter_data(bool fine, int value) {
  // Some files send only one half of the bend range's number, which is 0 and 0.
  if (state_.parameter > 0 || (state_.parameter == unset && state_.parameter_fine == unset))
    return state_.parameter == no_parameter;
  switch (std::max(state_.parameter_fine, 0)) {
    case 0:
      (fine ? state_.range_cents : state_.range_semitones) = value;
      return true;
    case 1:
      state_.fine_tuning = fine ? (state_.fine_tuning & ~127) | value : value << 7;
      return true;
    case 2:
      if (!fine) state_.coarse_tuning = value - 64;
      return true;
    default:
      return false;
  }
}

void MidiChannel::bend(Seconds now, int value) {
  state_.wheel = value - midi::bend_centre;
  set_bend(now);
}

void MidiChannel::set_bend(Seconds now) {
  constexpr double centre = midi::bend_centre;
  const double range = state_.range_semitones + state_.range_cents / 100.0;
  const double tuning =
      state_.drums ? 0 : state_.coarse_tuning + (state_.fine_tuning - centre) / centre;
  controls_->bend.set(now, static_cast<float>(state_.wheel / centre * range + tuning));
}

void MidiChannel::change_program(int program) {
  const int bank = state_.bank;
  state_.sound = {program};
  // General MIDI 1 has no banks.
  if (state_.standard == MidiStandard::gm) return;
  const bool is_xg = state_.standard == MidiStandard::xg;
  if (is_xg && bank != unset) state_.drums = bank >= midi::drum_bank;
  if (state_.standard != MidiStandard::gs &&
      (bank == midi::drum_bank || bank == midi::melodic_bank))
    state_.drums = bank == midi::drum_bank;
  state_.sound.variation =
      is_xg || bank == midi::melodic_bank ? state_.bank_fine : std::max(bank, 0);
}

MidiChannel::Sound MidiChannel::sound() const {
  return state_.drums ? Sound{state_.sound.instrument + first_drum_kit} : state_.sound;
}

}  // namespace earshot::song
