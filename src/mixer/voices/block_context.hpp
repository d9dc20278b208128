#pragma once

#include "mixer/spatial/spatialiser.hpp"

namespace earshot {

/// A frame before any other, with room for arithmetic.
inline constexpr std::int64_t long_ago = INT64_MIN / 4;

/// What every voice needs to know about the block being mixed.
struct BlockContext : SpatialContext {
  double gate_frames = 0;  ///< The length of the fade that cuts or admits a voice.

  std::int64_t shift = 0;  ///< Timeline minus output.
  /// The shifts of the last blocks, which virtual voices follow just as mixed ones did.
  std::array<std::int64_t, 32> past_shifts{};
  std::int64_t shifted_at = long_ago;  ///< The clock of the last block with a new shift.
  BusStates buses{};

  [[nodiscard]] const BusState& state_of(Bus bus) const { return buses[static_cast<int>(bus)]; }
  /// A block older than the remembered ones gets the oldest slot.
  [[nodiscard]] std::size_t shift_slot(std::int64_t blocks_ago) const {
    const std::int64_t back = std::min(blocks_ago, std::ssize(past_shifts) - 1);
    return static_cast<std::size_t>((clock + block_frames) / block_frames - back) %
           past_shifts.size();
  }
};

/// Where a block's voices go.
struct MixTarget {
  explicit MixTarget(const Kernels& kernels) : rows{kernels} {}

  RowMixer rows;
  std::uint64_t voice_frames = 0, dropouts = 0;
};

}  // namespace earshot
