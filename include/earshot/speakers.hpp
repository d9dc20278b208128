#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace earshot {

/// What the player listens on. Samples are interleaved in the order that WAVE files use.
enum class Speakers : std::uint8_t {
  stereo,        ///< Left and right.
  headphones,    ///< Left and right. Positioned sounds are filtered as a head filters them.
  mono,          ///< One channel.
  surround_5_1,  ///< Left, right, centre, subwoofer, left surround and right surround.
  surround_7_1,  ///< Left, right, centre, subwoofer, left and right back, left and right side.
};

inline constexpr int max_output_channels = 8;

/// Returns how many samples make one frame.
[[nodiscard]] constexpr int channel_count(Speakers speakers) {
  switch (speakers) {
    case Speakers::mono:
      return 1;
    case Speakers::surround_5_1:
      return 6;
    case Speakers::surround_7_1:
      return max_output_channels;
    default:
      return 2;
  }
}

/// Every layout with its name, for looking one up from a script or a settings file.
inline constexpr auto speakers_by_name = std::to_array<std::pair<std::string_view, Speakers>>({
    {"stereo", Speakers::stereo},
    {"headphones", Speakers::headphones},
    {"mono", Speakers::mono},
    {"5.1", Speakers::surround_5_1},
    {"7.1", Speakers::surround_7_1},
});

/// Returns the layout that has this name in `speakers_by_name`, if any has.
[[nodiscard]] constexpr std::optional<Speakers> speakers_named(std::string_view name) {
  for (const auto& [known, speakers] : speakers_by_name) {
    if (known == name) return speakers;
  }
  return std::nullopt;
}

}  // namespace earshot
