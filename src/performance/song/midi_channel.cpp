#include "performance/song/midi_channel.hpp"

#include <algorithm>

namespace earshot::song {

bool MidiChannel::control(Seconds now, int controller, int value) {
  const float position = static_cast<float>(value) / 127;
  switch (controller) {
    case midi::volume:
      controls_->volume.set(now, position);
      break;
    case midi::expression:
      controls_->expression.set(now, position);
      break;
    case midi::pan:
      controls_->pan.set(now, static_cast<float>(std::max(value, 1) - 64) / 63);
      break;
    case midi::bank:
      bank_ = value;
      break;
    case midi::bank_fine:
      bank_fine_ = value;
      break;
    case midi::parameter:
      parameter_ = value;
      break;
    case midi::parameter_fine:
      parameter_fine_ = value;
      break;
    case midi::other_parameter:
    case midi::other_parameter_fine:
      parameter_ = parameter_fine_ = unset;
      break;
    case midi::data:
    case midi::data_fine:
      if (!enter_data(controller == midi::data_fine, value)) return false;
      set_bend(now);
      break;
    case midi::reset:
      controls_->expression.set(now, 1);
      parameter_ = parameter_fine_ = unset;
      bend(now, midi::bend_centre);
      break;
    default:
      return value == 0;
  }
  return true;
}

bool MidiChannel::enter_data(bool fine, int value) {
  // Some files send only one half of the bend range's number, which is 0 and 0.
  if (parameter_ > 0 || (parameter_ == unset && parameter_fine_ == unset))
    return parameter_ == no_parameter;
  switch (std::max(parameter_fine_, 0)) {
    case 0:
      (fine ? range_cents_ : range_semitones_) = value;
      return true;
    case 1:
      fine_tuning_ = fine ? (fine_tuning_ & ~127) | value : value << 7;
      return true;
    case 2:
      coarse_tuning_ = fine ? coarse_tuning_ : value - 64;
      return true;
    default:
      return false;
  }
}

void MidiChannel::bend(Seconds now, int value) {
  wheel_ = value - midi::bend_centre;
  set_bend(now);
}

void MidiChannel::set_bend(Seconds now) {
  constexpr double centre = midi::bend_centre;
  const double tuning = drums_ ? 0 : coarse_tuning_ + (fine_tuning_ - centre) / centre;
  controls_->bend.set(
      now,
      static_cast<float>(wheel_ / centre * (range_semitones_ + range_cents_ / 100.0) + tuning));
}

void MidiChannel::change_program(int track, int program, bool xg) {
  constexpr int xg_drum_bank = 127;
  if (bank_ == midi::drum_bank || (xg && bank_ == xg_drum_bank)) drums_ = true;
  if (bank_ == midi::melodic_bank) drums_ = false;
  const int variation = bank_ == midi::melodic_bank ? bank_fine_ : xg ? 0 : bank_;
  of_track_[track] = latest_ = {program, variation};
}

MidiChannel::Sound MidiChannel::sound(int track) const {
  const auto own = of_track_.find(track);
  const Sound sound = own != of_track_.end() ? own->second : latest_;
  return drums_ ? Sound{sound.instrument + first_drum_kit} : sound;
}

}  // namespace earshot::song
