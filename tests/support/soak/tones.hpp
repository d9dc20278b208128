#pragma once

// What the files of a soak hold.

#include <fmt/format.h>

#include <array>

namespace earshot::test::tones {

inline constexpr double level = 0.02;
inline constexpr float loop_range = 60, loop_min_distance = 20;
inline constexpr int track_count = 4;
inline constexpr double talk_hertz = 600;

// Every file is a tone of its own, so a player's samples tell what they hear.
constexpr double loop_hertz(int loop) { return 1000 + 100 * loop; }
constexpr double track_hertz(int track) { return 2400 + 100 * track; }
inline std::string track_name(int track) { return fmt::format("track{}", track); }

inline constexpr std::array<std::pair<const char*, double>, 2> scores{
    {{"calm", 2900}, {"battle", 3000}}};

inline std::string definitions_with(int step_volume) {
  return fmt::format(R"(
    sound.step = {{ files = ["shot0", "shot1"], volume = 0.{} }}
    score.calm = {{ bpm = 120, layers = {{ pad = "calm", lead = {{ file = "lead", volume = 0 }} }} }}
    score.battle = {{ bpm = 180, beats_per_bar = 3, layers = {{ pad = "battle", lead = "lead" }} }})",
                     step_volume);
}

}  // namespace earshot::test::tones
