#pragma once

// Songs in the pieces in which they travel. Any thread may call any of it.

#include <span>

#include "earshot/song.hpp"

namespace earshot {

/// One performer's fair share. Past either figure, the least audible notes are left out.
struct PerformanceBudget {
  static constexpr int fewest_bytes = 32, most_bytes = 4096, most_voices = 256;

  int bytes_per_second = 256;
  int voices = 64;  ///< Notes that are held at once.
  bool operator==(const PerformanceBudget&) const = default;
};

/// What performing a song takes, with its settings.
struct PerformanceCost {
  static constexpr std::size_t most_tracks = 256;

  double mean_bytes_per_second = 0;             ///< As it is sent, within the budget.
  double peak_bytes_per_second = 0;             ///< Of the fullest chunk, if nothing were left out.
  int peak_voices = 0;                          ///< Likewise.
  std::size_t notes = 0;                        ///< That would be heard with no budget.
  std::size_t over_bytes = 0, over_voices = 0;  ///< Notes that are left out, by cause.
  bool coarse_curves = false;                   ///< Somewhere, bends and fades had to lose detail.
};

/// Fails as `check_song` does, for over `most_tracks` tracks, and for a budget out of range.
[[nodiscard]] Result<PerformanceCost> performance_cost(const Song& song,
                                                       const PerformanceBudget& budget = {});

/// A piece of a song as the Musician add-on streams it, for tools that bridge to it. The layout
/// comes from the add-on's source, and has never been checked against the running add-on.
struct MusicianChunk {
  struct Event {
    Seconds at{0};      ///< From the chunk's start.
    int key = 60;       ///< Up to 126.
    Seconds length{0};  ///< Unless the chunk is live.
    bool on = true;     ///< If the chunk is live.
    bool operator==(const Event&) const = default;
  };
  struct Part {
    std::uint8_t track = 1;  ///< Counted from 1.
    std::uint8_t instrument = 0;
    std::vector<Event> events{};  ///< In order of time.
    bool operator==(const Part&) const = default;
  };
  static constexpr std::uint32_t unknown_instance = UINT32_MAX;

  bool live = false;
  std::uint8_t tenths_of_a_second = 20;  ///< Its length.
  std::uint8_t song_id = 0;
  std::uint16_t seconds_left = 0;
  std::int32_t x = 0, y = 0;  ///< Above the least value of the type.
  std::uint32_t instance = unknown_instance;
  std::uint16_t realm = 0;  ///< With `player`, the two numbers of the GUID.
  std::uint32_t player = 0;
  std::vector<Part> parts{};
  bool operator==(const MusicianChunk&) const = default;
};

/// The chunk, deflated. Escaping it for chat and splitting it into messages are left to the caller.
[[nodiscard]] Result<std::vector<std::uint8_t>> encode_musician_chunk(const MusicianChunk& chunk);
[[nodiscard]] Result<MusicianChunk> decode_musician_chunk(std::span<const std::uint8_t> deflated);

/// The chunks that the add-on would send for a song. Each takes its mode, length, id, place and
/// player from `header`.
[[nodiscard]] Result<std::vector<MusicianChunk>> musician_chunks(const Song& song,
                                                                 const MusicianChunk& header = {});

}  // namespace earshot
