#pragma once

#include "earshot/definitions.hpp"

namespace earshot {

/// Decides everything that is random in one play of a defined sound, the same on every machine.
/// Saves hold draws, so what a draw means never changes.
enum class Draw : std::uint16_t {};
inline constexpr int draw_bits = 14;

/// Whether two plays can differ. If not, every draw is 0.
[[nodiscard]] bool varies(const SoundDefinition& sound);
/// The draw that follows `previous`. `entropy` is a counter or a prediction's key.
[[nodiscard]] Draw next_draw(const SoundDefinition& sound, std::optional<Draw> previous,
                             std::uint64_t entropy);

/// One layer as it was drawn, with the sound's own ranges. Curves are left out, and count as 1.
struct DrawnLayer {
  float volume = 1, pitch = 1, cutoff = 20'000;
  Time delay{0};
};
[[nodiscard]] DrawnLayer draw_layer(const SoundDefinition& sound, std::size_t layer, Draw draw);
/// The choice for a value of the layer's `chosen_by`. With no value, it is the first.
[[nodiscard]] const LayerDefinition::Choice& choose(const LayerDefinition& layer,
                                                    std::optional<float> value);
/// The index of a file in one of the layer's choices.
[[nodiscard]] std::size_t draw_variant(const SoundDefinition& sound, std::size_t layer,
                                       const LayerDefinition::Choice& choice, Draw draw);

}  // namespace earshot
