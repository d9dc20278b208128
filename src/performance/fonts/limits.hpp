#pragma once

// The limits of fonts in docs/limits.md.

#include <cstddef>
#include <string>
#include <string_view>

#include "earshot/result.hpp"

namespace earshot::font {

struct Limit {
  std::size_t most;
  std::string_view what;

  [[nodiscard]] Error error() const {
    return {Errc::over_limit, "it has more than " + std::to_string(most) + " " + std::string{what}};
  }
};

inline constexpr Limit chunk_limit{1 << 20, "chunks"};
/// The tables of a SoundFont refer to each other with 16 bits.
inline constexpr Limit record_limit{1 << 16, "records in one table"};
inline constexpr Limit zone_limit{1 << 17, "zones"};
/// This bounds the search for a note's zones.
inline constexpr Limit preset_zone_limit{1 << 20, "instrument zones under one preset"};
inline constexpr Limit zone_modulator_limit{256, "modulators in one zone"};
inline constexpr Limit modulator_limit{1 << 20, "modulators in all its distinct zones"};
inline constexpr Limit frame_limit{1 << 25, "frames in one sample"};

}  // namespace earshot::font
