#pragma once

// What servers and clients know about the players who perform music.

#include <optional>
#include <string>

#include "earshot/geometry.hpp"
#include "earshot/sound.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// The host's own number for a group of players who perform together. `BandId{}` means no band.
enum class BandId : std::uint64_t {};

/// The game's own version, as a musician announces it. It is only information: notes are played
/// whatever the version.
struct MusicianVersion {
  static constexpr std::size_t longest_text = 32;

  std::string text{};  ///< A version such as `1.4.2`, of up to `longest_text` bytes.
  /// Increase this when the new version sounds different from the old, as with a new bank.
  std::uint32_t protocol = 1;
  bool operator==(const MusicianVersion&) const = default;
};

/// How another musician's version compares with ours.
enum class Compatibility : std::uint8_t { same, outdated, incompatible };

/// Compares two versions by `protocol`. Theirs is outdated if it is lower than ours, and
/// incompatible if it is higher. Any thread may call it.
[[nodiscard]] inline Compatibility compatibility(const MusicianVersion& ours,
                                                 const MusicianVersion& theirs) {
  if (theirs.protocol == ours.protocol) return Compatibility::same;
  return theirs.protocol < ours.protocol ? Compatibility::outdated : Compatibility::incompatible;
}

/// A player who has called `Registry::say_hello` or has performed. The strings are safe to print.
struct Musician {
  /// The performance that a musician is giving.
  struct Playing {
    static constexpr std::size_t longest_title = 60;  ///< In bytes. Longer titles are truncated.

    std::string title{};
    bool live = false;  ///< Whether the musician plays live notes, and not a song.
    Time began{0};      ///< When the performance began, on the server's clock.
    Time length{0};     ///< The length of the song, unless the performance is live.
    Vec3 at{};          ///< The position, for a map. It may be out by 10 m, and 2 s old.
    InstanceId instance{};
    bool operator==(const Playing&) const = default;
  };

  PlayerId player{};
  MusicianVersion version{};
  BandId band{};
  /// While the musician waits for the band, the `musician_checksum` of their song.
  std::optional<std::uint32_t> ready{};
  std::optional<Playing> playing{};  ///< Empty unless the musician is performing.
  bool operator==(const Musician&) const = default;
};

}  // namespace earshot
