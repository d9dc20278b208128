#include "performance/chunks/levels.hpp"

#include <algorithm>
#include <cmath>

namespace earshot::song {
namespace {

constexpr Control volume = control_of(Controller::volume), pan = control_of(Controller::pan),
                  expression = control_of(Controller::expression);

// Gains fall in steps of 0.25 dB to silence, and bends go in steps of 4 cents.
constexpr int levels_per_decade = 160, silent_level = 400;
constexpr int levels_per_side = 63, levels_per_semitone = 25, midi_levels = 127;

bool is_gain(Control control) {
  return control == volume || control == expression ||
         control == control_of(Controller::master_volume);
}

float levels_per_unit(Control control) {
  if (control == bend_control) return levels_per_semitone;
  return control == pan ? levels_per_side : midi_levels;
}

float resting_value(Control control) {
  if (control == bend_control || control == pan) return 0;
  return resting_position(static_cast<Controller>(control));
}

/// Null for a control that is kept in `Controls::others`.
Curve Controls::* member_of(Control control) {
  if (control == volume) return &Controls::volume;
  if (control == expression) return &Controls::expression;
  if (control == pan) return &Controls::pan;
  return control == bend_control ? &Controls::bend : nullptr;
}

}  // namespace

std::vector<Control> controls_in(const Controls& controls) {
  std::vector<Control> all{volume, pan, expression, bend_control};
  for (const auto& [controller, curve] : controls.others) {
    if (member_of(control_of(controller)) == nullptr) all.push_back(control_of(controller));
  }
  std::ranges::sort(all);
  return all;
}

const Curve& curve_of(const Controls& controls, Control control) {
  if (const auto member = member_of(control)) return controls.*member;
  return controls.others.find(static_cast<Controller>(control))->second;
}

Curve& curve_to_change(Controls& controls, Control control) {
  if (const auto member = member_of(control)) return controls.*member;
  return controls.others.try_emplace(static_cast<Controller>(control), resting_value(control))
      .first->second;
}

void forget_before(Controls& controls, Seconds time) {
  for (const Control control : controls_in(controls))
    curve_to_change(controls, control).forget_before(time);
  std::erase_if(controls.others, [](const auto& each) {
    return each.second == Curve{resting_position(each.first)};
  });
}

float exact_level(Control control, float value) {
  const auto [least, most] = level_range(control);
  if (is_gain(control) && value <= 0) return silent_level;
  const float level =
      is_gain(control) ? -levels_per_decade * std::log10(value) : value * levels_per_unit(control);
  return std::clamp(level, static_cast<float>(least), static_cast<float>(most));
}

int nearest_level(Control control, float value) {
  return static_cast<int>(std::lround(exact_level(control, value)));
}

float value_of_level(Control control, int level) {
  // The usual volume is not on the grid.
  if (level == resting_level(control)) return resting_value(control);
  const auto steps = static_cast<float>(level);
  if (!is_gain(control)) return steps / levels_per_unit(control);
  return level < silent_level ? std::pow(10.0F, -steps / levels_per_decade) : 0;
}

int resting_level(Control control) { return nearest_level(control, resting_value(control)); }

std::pair<int, int> level_range(Control control) {
  constexpr int farthest_bend = static_cast<int>(Controls::farthest_bend) * levels_per_semitone;
  if (control == bend_control) return {-farthest_bend, farthest_bend};
  if (control == pan) return {-levels_per_side, levels_per_side};
  return {0, is_gain(control) ? silent_level : midi_levels};
}

float level_slack(Control control) {
  if (control == bend_control) return 1.25F;
  return is_gain(control) ? 1 : 0.5F;
}

}  // namespace earshot::song
