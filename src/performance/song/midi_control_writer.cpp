#include "performance/song/midi_output.hpp"

namespace earshot::song {
namespace {

int to_value(float position) { return static_cast<int>(std::lround(position * 127.0)); }

/// Calls `add(tick, value)` for each change from the value at power-on.
template <class Add>
void for_each_value(const Curve& curve, float resting, const Ticks& ticks, const Add& add) {
  if (curve.at(Seconds{0}) != resting) add(0, curve.at(Seconds{0}));
  for (const auto& [at, value] : curve.points()) {
    if (at > Seconds{0}) add(ticks(at), value);
  }
}

void write_position(Controller controller, const Curve& curve, TrackWriter& writer,
                    const ChannelOutput& output) {
  const int number = static_cast<int>(controller);
  const int key = number - static_cast<int>(Controller::first_key_pressure);
  for_each_value(curve, resting_position(controller), output.ticks, [&](auto tick, float position) {
    if (key >= 0) {
      writer.add(tick, {midi::key_pressure | output.channel, key, to_value(position)});
    } else if (controller == Controller::pressure) {
      writer.add(tick, {midi::channel_pressure | output.channel, to_value(position)});
    } else if (midi::is_position(number)) {
      writer.add(tick, {midi::control | output.channel, number, to_value(position)});
    } else {
      output.losses.insert("controllers whose numbers are commands in MIDI");
    }
  });
}

void write_bend(const Curve& bend, TrackWriter& writer, const ChannelOutput& output) {
  float range = 2;
  for_each_value(bend, 0, output.ticks, [&](auto /*tick*/, float value) {
    range = std::clamp(std::ceil(std::abs(value)), range, 127.0F);
  });
  if (range > 2) {
    const int control = midi::control | output.channel;
    writer.add(0, {control, midi::parameter, 0});
    writer.add(0, {control, midi::parameter_fine, 0});
    writer.add(0, {control, midi::data, static_cast<int>(range)});
    writer.add(0, {control, midi::data_fine, 0});
  }
  for_each_value(bend, 0, output.ticks, [&](auto tick, float value) {
    const int wheel =
        std::clamp(static_cast<int>(std::lround((1.0 + value / range) * midi::bend_centre)), 0,
                   2 * midi::bend_centre - 1);
    writer.add(tick, {midi::bend | output.channel, wheel & 127, wheel >> 7});
  });
}

}  // namespace

void write_controls(const Controls& controls, TrackWriter& writer, const ChannelOutput& output) {
  write_position(Controller::volume, controls.volume, writer, output);
  write_position(Controller::expression, controls.expression, writer, output);
  for_each_value(controls.pan, 0, output.ticks, [&](auto tick, float value) {
    writer.add(tick, {midi::control | output.channel, midi::pan,
                      static_cast<int>(std::lround(64 + value * 63))});
  });
  for (const auto& [controller, curve] : controls.others) {
    if (controller != Controller::master_volume) write_position(controller, curve, writer, output);
  }
  write_bend(controls.bend, writer, output);
}

void write_master_volume(const Curve& volume, TrackWriter& writer, const Ticks& ticks) {
  for_each_value(volume, 1, ticks, [&](auto tick, float position) {
    // Repeating the value in the fine byte makes 127 the full volume.
    const auto value = static_cast<char>(to_value(position));
    writer.add(tick, {midi::system_exclusive},
               std::string{"\x7f\x7f\x04\x01"} + value + value + '\xf7');
  });
}

}  // namespace earshot::song
