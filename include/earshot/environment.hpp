#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace earshot {

/// The reverb of the place that a player is in, for `Server::set_environment`. Values are clamped
/// to their ranges. The namespace `environments` has presets.
struct Environment {
  float level = 0;          ///< The reverb's gain relative to the dry sound, from 0 (off) to 2.
  float decay_seconds = 1;  ///< The time to decay by 60 dB, from 0.1 to 20.
  float brightness = 0.5F;  ///< The decay time at 5 kHz as a fraction of that, from 0.1 to 1.
  float size_metres = 10;   ///< The room size, which sets the gaps between echoes, from 2 to 60.
  /// Muffles every sound in the world, the player's own too. It is the cutoff of a low-pass filter,
  /// from 50 Hz. From 20,000 up there is no filter.
  float cutoff = 20'000;
  bool operator==(const Environment&) const = default;
};

namespace environments {

inline constexpr Environment none{};
inline constexpr Environment room{0.35F, 0.45F, 0.55F, 5};
inline constexpr Environment bathroom{0.6F, 1.2F, 0.8F, 2.5F};
inline constexpr Environment corridor{0.45F, 1.4F, 0.6F, 8};
inline constexpr Environment hall{0.5F, 2.1F, 0.55F, 22};
inline constexpr Environment cave{0.7F, 3.2F, 0.7F, 16};
inline constexpr Environment cathedral{0.7F, 6, 0.45F, 45};
inline constexpr Environment arena{0.45F, 4, 0.35F, 60};
inline constexpr Environment forest{0.15F, 1.1F, 0.3F, 38};
inline constexpr Environment underwater{0.9F, 1.6F, 0.1F, 3, 900};

/// Every preset with its name, for looking one up from a script or a file.
inline constexpr auto by_name = std::to_array<std::pair<std::string_view, Environment>>({
    {"none", none},
    {"room", room},
    {"bathroom", bathroom},
    {"corridor", corridor},
    {"hall", hall},
    {"cave", cave},
    {"cathedral", cathedral},
    {"arena", arena},
    {"forest", forest},
    {"underwater", underwater},
});

}  // namespace environments
}  // namespace earshot
