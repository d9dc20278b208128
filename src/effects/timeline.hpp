#pragma once

#include <cmath>

#include "core/value_line.hpp"
#include "effects/messages.hpp"

namespace earshot::protocol {

/// Works out a sound's volume, pitch and position at any time, for the server and clients alike.
/// It borrows its arguments.
class Timeline {
 public:
  Timeline(const Traits& traits, const Anchor& anchor) : traits_{traits}, anchor_{anchor} {}

  [[nodiscard]] ValueLine volume() const {
    return anchor_.volume.line(traits_.volume, anchor_.time);
  }
  /// The pitch that the host asked for.
  [[nodiscard]] ValueLine unscaled_pitch() const {
    return anchor_.pitch.line(traits_.pitch, anchor_.time);
  }
  /// The pitch that is heard, with the server's time scale.
  [[nodiscard]] ValueLine pitch() const {
    ValueLine line = unscaled_pitch();
    line.from *= traits_.speed.value();
    line.to *= traits_.speed.value();
    return line;
  }

  /// How far into its file the sound is, in seconds.
  [[nodiscard]] double position_at(Time time) const {
    return Seconds{anchor_.position}.count() + pitch().integral(anchor_.time, time);
  }

  /// How long the sound takes, from its anchor, to play this much of its file.
  [[nodiscard]] std::chrono::duration<double, Time::period> time_to_play(Time part) const {
    const ValueLine speed = pitch();
    if (speed.end <= anchor_.time || part <= Time{0}) return part / speed.to;
    const Seconds left = speed.end - anchor_.time;
    const Seconds in_glide{speed.integral(anchor_.time, speed.end)};
    if (part >= in_glide) return left + (part - in_glide) / speed.to;
    // The square of a speed that changes evenly in time changes evenly with the distance.
    const double first = speed.at(anchor_.time);
    const double last = std::sqrt(std::lerp(first * first, speed.to * speed.to, part / in_glide));
    return part / ((first + last) / 2);
  }

  /// An equivalent anchor, moved to `now` if that is later.
  [[nodiscard]] Anchor anchor_moved_to(Time now) const {
    const Time passed = now - anchor_.time;
    if (passed <= Time{0}) return anchor_;
    const Seconds played{std::min(pitch().integral(anchor_.time, now), 1e10)};
    const bool is_fading = anchor_.faded + passed < anchor_.fade_in;
    return {
        .time = now,
        .position = std::min(anchor_.position + std::chrono::round<Time>(played), longest_duration),
        .fade_in = is_fading ? anchor_.fade_in : Time{0},
        .faded = is_fading ? anchor_.faded + passed : Time{0},
        .volume = anchor_.volume.after(passed),
        .pitch = anchor_.pitch.after(passed)};
  }

 private:
  const Traits& traits_;
  const Anchor& anchor_;
};

}  // namespace earshot::protocol
