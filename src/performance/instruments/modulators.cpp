#include "performance/instruments/modulators.hpp"

#include <algorithm>
#include <cmath>

namespace earshot::font {
namespace {

// The bit fields of a source.
constexpr unsigned number_bits = 0x7f, is_controller = 0x80, is_falling = 0x100, is_bipolar = 0x200;
constexpr int shape_shift = 10;
enum Shape : std::uint8_t { linear, concave, convex, toggle };
enum Number : std::uint8_t {
  none = 0,
  velocity = 2,
  key = 3,
  key_aftertouch = 10,
  aftertouch = 13,
  wheel = 14,
  wheel_range = 16
};

/// From 0 to 1.
float position_of(unsigned source, const Sources& sources) {
  // A song holds its bends in semitones, so the wheel is taken to have its usual range.
  constexpr float usual_range = 2;
  const unsigned number = source & number_bits;
  const auto controller = [&](Controller which) {
    return sources.controls.position(which, sources.time);
  };
  if ((source & is_controller) != 0) return controller(static_cast<Controller>(number));
  switch (number) {
    case velocity:
      return static_cast<float>(sources.velocity) / 127;
    case key:
      return static_cast<float>(sources.key) / 127;
    case key_aftertouch:
      return controller(key_pressure(sources.pressed_key));
    case aftertouch:
      return controller(Controller::pressure);
    case wheel:
      return std::clamp(sources.controls.bend.at(sources.time) / (2 * usual_range) + 0.5F, 0.0F,
                        1.0F);
    case wheel_range:
      return usual_range / 127;
    default:
      return 0;
  }
}

/// Times 96 dB, this is the attenuation that gives an amplitude of `1 - x` squared.
float concave_of(float x) {
  return x <= 0 ? 0 : x >= 1 ? 1 : std::min(-40.0F / 96 * std::log10(1 - x), 1.0F);
}

float value_of(unsigned source, const Sources& sources) {
  if ((source & (number_bits | is_controller)) == none) return 1;
  float x = position_of(source, sources);
  if ((source & is_falling) != 0) x = 1 - x;
  const bool bipolar = (source & is_bipolar) != 0;
  const unsigned shape = source >> shape_shift;
  if (shape == toggle) return x >= 0.5F ? 1.0F : bipolar ? -1.0F : 0.0F;
  if (bipolar) x = 2 * x - 1;
  if (shape == linear) return x;
  const float size = std::abs(x);
  return std::copysign(shape == concave ? concave_of(size) : 1 - concave_of(1 - size), x);
}

}  // namespace

void modulate(Generators& generators, std::span<const Modulator> modulators,
              const Sources& sources) {
  for (const Modulator& each : modulators) {
    const float value =
        each.amount * value_of(each.source, sources) * value_of(each.amount_source, sources);
    generators[each.destination] += each.absolute ? std::abs(value) : value;
  }
}

}  // namespace earshot::font
