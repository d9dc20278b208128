#include "mixer/spatial/speaker_layout.hpp"

#include <numbers>

namespace earshot {
namespace {

struct Speaker {
  std::uint8_t channel;
  float degrees;
};

// Where ITU-R BS.775 and BS.2051 put the speakers.
constexpr auto ring_of_five = std::to_array<Speaker>({{channels::centre, 0},
                                                      {channels::right, 30},
                                                      {channels::back_right, 110},
                                                      {channels::back_left, 250},
                                                      {channels::left, 330}});
constexpr auto ring_of_seven = std::to_array<Speaker>({{channels::centre, 0},
                                                       {channels::right, 30},
                                                       {channels::side_right, 90},
                                                       {channels::back_right, 150},
                                                       {channels::back_left, 210},
                                                       {channels::side_left, 270},
                                                       {channels::left, 330}});

}  // namespace

SpeakerLayout::SpeakerLayout(Speakers speakers, PanLaw law) : speakers_{speakers}, law_{law} {
  std::span<const Speaker> ring;
  if (speakers == Speakers::surround_5_1) ring = ring_of_five;
  if (speakers == Speakers::surround_7_1) ring = ring_of_seven;
  constexpr float degree = std::numbers::pi_v<float> / 180;
  for (const Speaker& first : ring) {
    const Speaker& second = ring[(sector_count_ + 1) % ring.size()];
    sectors_[sector_count_++] = {first.channel,
                                 second.channel,
                                 std::sin(first.degrees * degree),
                                 std::cos(first.degrees * degree),
                                 std::sin(second.degrees * degree),
                                 std::cos(second.degrees * degree)};
  }
}

Panning SpeakerLayout::pan_around(Vec3 direction) const {
  const auto [x, y, z] = direction;
  // The ring is symmetrical, so counting the speakers passed on the right finds the sector.
  int index = 0;
  for (int i = 1; i <= sector_count_ / 2; ++i)
    index += std::abs(x) * sectors_[i].first_y > y * sectors_[i].first_x ? 1 : 0;
  const Sector& sector = sectors_[x < 0 ? sector_count_ - 1 - index : index];

  // The two gains weight the speakers' directions so that they add up to this one.
  const float first = std::max(y * sector.second_x - x * sector.second_y, 0.0F);
  const float second = std::max(x * sector.first_y - y * sector.first_x, 0.0F);
  const float scale = level() / std::sqrt(first * first + second * second + 1e-20F);
  // The spread begins 60 degrees above or below the horizon.
  return {{first * scale, second * scale},
          sector.first,
          sector.second,
          std::min(4 * (x * x + y * y), 1.0F)};
}

SpeakerGains SpeakerLayout::gains(const Panning& panning, float mid, float side) const {
  SpeakerGains gains{};
  gains[panning.first] = panning.gain.left * mid - panning.gain.right * side;
  gains[panning.second] = panning.gain.right * mid + panning.gain.left * side;
  if (panning.focus == 1 || sector_count_ == 0) return gains;

  const float spread = (1 - panning.focus) * level() * level() / static_cast<float>(sector_count_);
  for (const Sector& sector : std::span{sectors_}.first(sector_count_)) {
    const float own = sector.first == panning.first    ? panning.gain.left
                      : sector.first == panning.second ? panning.gain.right
                                                       : 0;
    gains[sector.first] = std::sqrt(own * own * panning.focus + spread) *
                          (mid + side * std::numbers::sqrt2_v<float> * sector.first_x);
  }
  return gains;
}

}  // namespace earshot
