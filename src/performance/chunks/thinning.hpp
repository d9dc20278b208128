#pragma once

// Turns a song's curves into a chunk's, with more or less detail.

#include "performance/chunks/chunk.hpp"

namespace earshot::song {

struct CurveDetail {
  int gap;        ///< The least time between two points, in `Chunk::point_unit_ms`.
  float slack;    ///< Multiplies `level_slack`.
  bool has_rare;  ///< Whether controls other than `common_controls` are sent.
};

/// From the finest to the coarsest, at which a fade or a bend still has its outline.
inline constexpr auto curve_details = std::to_array<CurveDetail>(
    {{1, 1, true}, {4, 2, true}, {8, 4, true}, {8, 4, false}, {24, 6, false}, {62, 8, false}});

/// The curves that leave their resting level during the chunk's time.
[[nodiscard]] std::map<Control, std::vector<Chunk::Point>> thinned(const Controls& controls,
                                                                   const Chunk& chunk,
                                                                   const CurveDetail& detail);

}  // namespace earshot::song
