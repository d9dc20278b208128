#include "assets/codecs/downmix.hpp"

#include <array>
#include <bit>
#include <string_view>

namespace earshot {
namespace {

// A speaker is one letter: L and R in front, l and r elsewhere, C in the middle, and c for
// low-frequency and rear-centre channels.
ChannelGains gains_of(char speaker) {
  constexpr float half_power = 0.70710678F;
  switch (speaker) {
    case 'L':
      return {1, 0};
    case 'R':
      return {0, 1};
    case 'l':
      return {half_power, 0};
    case 'r':
      return {0, half_power};
    case 'C':
      return {half_power, half_power};
    default:
      return {0.5F, 0.5F};
  }
}

std::string speakers_of(const Layout& layout) {
  using Orders = std::array<std::string_view, 6>;  // For three to eight channels.
  static constexpr Orders wav{"LRC", "LRlr", "LRClr", "LRCclr", "LRCcclr", "LRCclrlr"};
  static constexpr Orders ogg{"LCR", "LRlr", "LCRlr", "LCRlrc", "LCRlrcc", "LCRlrlrc"};
  static constexpr std::string_view by_mask_bit = "LRCclrlrclrclclrlr";

  const int channels = layout.info.channels;
  std::string speakers;
  if (std::popcount(layout.speakers) >= channels) {
    for (std::size_t bit = 0; bit < by_mask_bit.size(); ++bit) {
      if ((layout.speakers >> bit & 1) != 0) speakers += by_mask_bit[bit];
    }
  } else {
    const bool is_ogg = layout.encoding == Encoding::vorbis || layout.encoding == Encoding::opus;
    speakers = (is_ogg ? ogg : wav)[std::min(channels, 8) - 3];
  }
  speakers.resize(channels, 'c');
  return speakers;
}

}  // namespace

std::vector<ChannelGains> downmix_gains(const Layout& layout) {
  if (layout.info.channels == 1) return {{1, 1}};
  if (layout.info.channels == 2) return {{1, 0}, {0, 1}};
  std::vector<ChannelGains> gains;
  for (const char speaker : speakers_of(layout)) gains.push_back(gains_of(speaker));
  return gains;
}

}  // namespace earshot
