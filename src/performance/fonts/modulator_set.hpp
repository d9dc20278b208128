#pragma once

#include <cstdint>
#include <vector>

#include "performance/fonts/font.hpp"

namespace earshot::font {

/// The bit fields of a modulator's source.
namespace source {
inline constexpr std::uint16_t none = 0, velocity = 2, key = 3, key_pressure = 10,
                               channel_pressure = 13, pitch_wheel = 14, bend_range = 16;
inline constexpr std::uint16_t controller = 0x80, index_mask = 0xff;
inline constexpr std::uint16_t falling = 0x100, bipolar = 0x200;
inline constexpr int curve_shift = 10;
inline constexpr std::uint16_t concave = 1 << curve_shift, switched = 3 << curve_shift;
}  // namespace source

/// The modulators of one zone, of which no two have the same sources and destination.
class ModulatorSet {
 public:
  /// Whether sources that differ only in curve, direction or polarity count as different.
  enum class Identity : std::uint8_t { with_curves, without_curves };

  /// Those that every SoundFont instrument starts with.
  [[nodiscard]] static ModulatorSet defaults();

  /// Replaces any modulator with the same sources and destination. One with a source that the
  /// specification forbids, or that the model leaves to the player, is ignored.
  void set(const Modulator& modulator, Identity identity = Identity::with_curves);
  /// Whether more were set than a zone may have.
  [[nodiscard]] bool overflowed() const { return overflowed_; }
  /// Those that have an effect.
  [[nodiscard]] std::vector<Modulator> active() const;

 private:
  std::vector<Modulator> modulators_;
  bool overflowed_ = false;
};

}  // namespace earshot::font
