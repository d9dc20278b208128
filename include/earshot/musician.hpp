#pragma once

// What servers and clients know of the players who make music.

#include <optional>
#include <string>

#include "earshot/geometry.hpp"
#include "earshot/sound.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// The host's own number for a party that plays together. `BandId{}` is no band.
enum class BandId : std::uint64_t {};

/// The game's own version, as a musician announces it. It never keeps a note from being heard.
struct MusicianVersion {
  static constexpr std::size_t longest_text = 32;

  std::string text{};          ///< Such as `1.4.2`.
  std::uint32_t protocol = 1;  ///< Raise it when versions stop sounding alike, as with a new bank.
  bool operator==(const MusicianVersion&) const = default;
};

enum class Compatibility : std::uint8_t { same, outdated, incompatible };

/// A lower protocol than ours is outdated, and a higher one incompatible. Any thread.
[[nodiscard]] inline Compatibility compatibility(const MusicianVersion& ours,
                                                 const MusicianVersion& theirs) {
  if (theirs.protocol == ours.protocol) return Compatibility::same;
  return theirs.protocol < ours.protocol ? Compatibility::outdated : Compatibility::incompatible;
}

/// A player who has said hello or performed. Its texts are safe to print.
struct Musician {
  struct Playing {
    static constexpr std::size_t longest_title = 60;  ///< In bytes. Longer ones are cut.

    std::string title{};
    bool live = false;
    Time began{0};   ///< On the server's clock.
    Time length{0};  ///< Of a song.
    Vec3 at{};       ///< Good enough for a map: it may be 10 m and 2 s behind.
    InstanceId instance{};
    bool operator==(const Playing&) const = default;
  };

  PlayerId player{};
  MusicianVersion version{};
  BandId band{};
  std::optional<std::uint32_t> ready{};  ///< The checksum of the song that they wait to play.
  std::optional<Playing> playing{};
  bool operator==(const Musician&) const = default;
};

}  // namespace earshot
