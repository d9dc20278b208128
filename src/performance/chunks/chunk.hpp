#pragma once

// A stretch of a song as Earshot streams it. docs/protocol.md gives the layout.

#include <array>
#include <cmath>

#include "core/bytes.hpp"
#include "earshot/chunks.hpp"

namespace earshot::song {

/// The curve's value on its grid, before rounding.
[[nodiscard]] float exact_level(std::size_t curve, float value);
[[nodiscard]] float value_of_level(std::size_t curve, int level);

inline constexpr std::array chunk_curves{&Controls::volume, &Controls::expression, &Controls::pan,
                                         &Controls::bend};

struct Chunk {
  static constexpr std::size_t most_bytes = 1024;
  static constexpr int span_unit_ms = 250, longest_span = 16;
  static constexpr int length_unit_ms = 4, point_unit_ms = 4;
  /// The limits for each unit of span.
  static constexpr int most_notes = 48, most_points = 256;

  struct Strike {
    int at_ms = 0;  ///< From the chunk's start.
    int length = 0;
    int key = 0, velocity = 0;
    bool bent_later = false;  ///< The note is bent in a later chunk.
    bool operator==(const Strike&) const = default;
  };
  struct Part {
    int track = 0, channel = 0;
    Instrument instrument = 0;
    int variation = 0;
    bool accent = false;
    std::vector<Strike> notes{};  ///< In order of start, and not empty.
    bool operator==(const Part&) const = default;
  };
  struct Point {
    int at = 0, level = 0;
    bool operator==(const Point&) const = default;
  };
  /// The controls that some tracks share. A channel has the number of the first such track.
  struct Channel {
    int number = 0;
    std::array<std::vector<Point>, chunk_curves.size()> curves{};  ///< Each begins at 0.
    bool operator==(const Channel&) const = default;
  };

  int index = 0;
  int span = longest_span;
  std::vector<Channel> channels{};  ///< In order of number: all that sound during the chunk.
  std::vector<Part> parts{};        ///< In order of track.
  bool operator==(const Chunk&) const = default;

  [[nodiscard]] static Seconds length_of(int span) { return Seconds{span * span_unit_ms / 1e3}; }
  /// In the song's own time.
  [[nodiscard]] Seconds start() const { return index * length_of(span); }
  [[nodiscard]] Seconds end() const { return start() + length_of(span); }
  [[nodiscard]] Seconds time_of(const Point& point) const {
    return start() + Seconds{point.at * point_unit_ms / 1e3};
  }
  [[nodiscard]] Note note_of(const Strike& strike) const {
    return {start() + Seconds{strike.at_ms / 1e3}, Seconds{strike.length * (length_unit_ms / 1e3)},
            static_cast<std::uint8_t>(strike.key), static_cast<std::uint8_t>(strike.velocity)};
  }
  /// When the chunk and all of its notes have ended.
  [[nodiscard]] Seconds notes_end() const;
};

/// The longest chunks that fit a packet at this budget.
[[nodiscard]] inline int span_for(const PerformanceBudget& budget) {
  return std::min(PerformanceBudget::most_bytes / budget.bytes_per_second, Chunk::longest_span);
}
[[nodiscard]] inline std::size_t chunk_bytes_for(const PerformanceBudget& budget) {
  return budget.bytes_per_second * span_for(budget) * Chunk::span_unit_ms / 1000;
}
[[nodiscard]] inline bool is_valid(const PerformanceBudget& budget) {
  return budget.bytes_per_second >= PerformanceBudget::fewest_bytes &&
         budget.bytes_per_second <= PerformanceBudget::most_bytes && budget.voices >= 1 &&
         budget.voices <= PerformanceBudget::most_voices;
}

[[nodiscard]] std::vector<std::uint8_t> encode_chunk(const Chunk& chunk);
/// Whatever the bytes are, the work is bounded and every number of the result is in range.
[[nodiscard]] Result<Chunk> decode_chunk(Bytes bytes);

}  // namespace earshot::song
