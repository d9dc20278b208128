#include "assets/definitions/draw.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace earshot {
namespace {

using Order = LayerDefinition::Order;

constexpr unsigned draw_count = 1U << draw_bits;

/// What a random number is for. The sound's own come after those of its layers.
enum class Use : std::uint8_t { variant, volume, pitch, cutoff, delay };

/// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

/// From 0 up to 1, in steps that a float holds exactly.
float fraction(Draw draw, std::size_t layer, Use use) {
  const std::uint64_t seed =
      static_cast<std::uint64_t>(draw) << 16 | layer << 8 | static_cast<std::uint64_t>(use);
  return static_cast<float>(scramble(seed) >> 40) * 0x1p-24F;
}

/// After so many plays, every layer that goes in turn is back at its first variant. A draw holds
/// the turn as its remainder by this.
unsigned period_of(const SoundDefinition& sound) {
  std::size_t period = 1;
  for (const LayerDefinition& layer : sound.layers) {
    if (layer.order != Order::in_turn) continue;
    for (const LayerDefinition::Choice& choice : layer.choices)
      period = std::min<std::size_t>(std::lcm(period, choice.files.size()), draw_count);
  }
  return static_cast<unsigned>(period);
}

/// A part of the fractions from 0 up to 1.
struct Share {
  double from = 1, to = 0;
  [[nodiscard]] bool holds(double place) const { return place >= from && place < to; }
};

/// A choice's variants lie side by side, each as wide as its weight. Returns the one at `place`.
std::pair<std::size_t, Share> variant_at(const LayerDefinition::Choice& choice, double place) {
  if (choice.weights.empty()) {
    const auto count = static_cast<double>(choice.files.size());
    const double index = static_cast<int>(place * count);
    return {static_cast<std::size_t>(index), {index / count, (index + 1) / count}};
  }
  const double total = std::accumulate(choice.weights.begin(), choice.weights.end(), 0.0);
  Share share{0, 0};
  double sum = 0;
  for (std::size_t index = 0;; ++index) {
    sum += choice.weights[index];
    share = {share.to, sum / total};
    if (place < share.to || index + 1 == choice.weights.size()) return {index, share};
  }
}

/// Tells which draws would play a file of one draw again, whichever choices are made.
class Repeats {
 public:
  Repeats(const SoundDefinition& sound, std::optional<Draw> previous) {
    for (std::size_t index = 0; previous && index < sound.layers.size(); ++index) {
      if (sound.layers[index].order == Order::in_turn) continue;
      const double place = fraction(*previous, index, Use::variant);
      Share played;
      for (const LayerDefinition::Choice& choice : sound.layers[index].choices) {
        if (choice.files.size() == 1) continue;
        const Share share = variant_at(choice, place).second;
        played = {std::min(played.from, share.from), std::max(played.to, share.to)};
      }
      // Choices with opposite weights can leave no place that is new to all of them.
      if (played.holds(place) && played.to - played.from < 1) layers_[size_++] = {index, played};
    }
  }

  /// How many layers would repeat. It stops counting at `enough`.
  [[nodiscard]] int count(Draw draw, int enough) const {
    int repeats = 0;
    for (std::size_t each = 0; each < size_ && repeats < enough; ++each) {
      const auto& [layer, played] = layers_[each];
      repeats += played.holds(fraction(draw, layer, Use::variant)) ? 1 : 0;
    }
    return repeats;
  }

 private:
  std::array<std::pair<std::size_t, Share>, SoundDefinition::most_layers> layers_;
  std::size_t size_ = 0;
};

}  // namespace

bool varies(const SoundDefinition& sound) {
  const auto has_range = [](const auto&... each) {
    return ((!each.curve && each.least != each.most) || ...);
  };
  return has_range(sound.volume, sound.pitch, sound.cutoff) ||
         std::ranges::any_of(sound.layers, [&](const LayerDefinition& layer) {
           return has_range(layer.volume, layer.pitch, layer.cutoff, layer.delay) ||
                  std::ranges::any_of(layer.choices,
                                      [](const auto& choice) { return choice.files.size() > 1; });
         });
}

Draw next_draw(const SoundDefinition& sound, std::optional<Draw> previous, std::uint64_t entropy) {
  if (!varies(sound)) return {};
  const unsigned period = period_of(sound);
  const unsigned turn = previous ? (static_cast<unsigned>(*previous) + 1) % period : 0;
  const std::uint64_t seed = scramble(entropy);
  // Eight layers of two variants each need 256 tries on average.
  constexpr unsigned most_tries = 4096;
  const Repeats repeats{sound, previous};
  Draw best{};
  int fewest = INT32_MAX;
  for (unsigned tries = 0; tries < most_tries && fewest > 0; ++tries) {
    const auto random = static_cast<std::uint32_t>(scramble(seed + tries));
    const auto draw = static_cast<Draw>(turn + period * (random % (draw_count / period)));
    if (const int count = repeats.count(draw, fewest); count < fewest) {
      fewest = count;
      best = draw;
    }
  }
  return best;
}

DrawnLayer draw_layer(const SoundDefinition& sound, std::size_t layer, Draw draw) {
  const auto number = [draw](const Varying& value, std::size_t owner, Use use, float neutral) {
    if (value.curve) return neutral;
    if (value.least == value.most) return value.least;
    return value.least + (value.most - value.least) * fraction(draw, owner, use);
  };
  constexpr std::size_t whole = SoundDefinition::most_layers;
  constexpr float open = DrawnLayer{}.cutoff;
  const LayerDefinition& own = sound.layers[layer];
  return {number(own.volume, layer, Use::volume, 1) * number(sound.volume, whole, Use::volume, 1),
          number(own.pitch, layer, Use::pitch, 1) * number(sound.pitch, whole, Use::pitch, 1),
          std::min(number(own.cutoff, layer, Use::cutoff, open),
                   number(sound.cutoff, whole, Use::cutoff, open)),
          std::chrono::round<Time>(Seconds{number(own.delay, layer, Use::delay, 0)})};
}

const LayerDefinition::Choice& choose(const LayerDefinition& layer, std::optional<float> value) {
  auto choice = layer.choices.begin();
  while (value && choice + 1 != layer.choices.end() && choice[1].from <= *value) ++choice;
  return *choice;
}

std::size_t draw_variant(const SoundDefinition& sound, std::size_t layer,
                         const LayerDefinition::Choice& choice, Draw draw) {
  const std::size_t count = choice.files.size();
  if (count == 1) return 0;
  if (sound.layers[layer].order == Order::in_turn) return static_cast<std::size_t>(draw) % count;
  return variant_at(choice, fraction(draw, layer, Use::variant)).first;
}

}  // namespace earshot
