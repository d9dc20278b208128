#include "mixer/voices/voice_picker.hpp"

#include <algorithm>

namespace earshot {

void VoicePicker::pick(std::span<Voice* const> holders,
                       std::span<Voice* const> challengers) noexcept {
  if (rule_ == Stealing::quietest) {
    pick_by_rank(holders, challengers);
  } else {
    pick_by_time_left(holders, challengers);
  }
}

void VoicePicker::pick_by_time_left(std::span<Voice* const> holders,
                                    std::span<Voice* const> challengers) noexcept {
  constexpr std::uint64_t loop = UINT64_MAX - 1;
  constexpr std::uint64_t protected_voice = UINT64_MAX;
  const auto entry = [](Voice* voice) {
    const double left = voice->frames_left();
    return Entry{left < 0x1p62 ? static_cast<std::uint64_t>(left) : loop, voice};
  };
  contest_.clear();
  for (Voice* holder : holders) contest_.push_back(entry(holder));

  for (Voice* challenger : challengers) {
    const Entry newcomer = entry(challenger);
    if (std::ssize(contest_) < cap_) {
      contest_.push_back(newcomer);
      challenger->admit();
      continue;
    }
    const auto cost = [&](const Entry& each) {
      return each.voice->is_own() && !challenger->is_own() ? protected_voice : each.rank;
    };
    Entry& victim = *std::ranges::min_element(contest_, {}, cost);
    // A voice that has waited steals only from one that ends sooner, or two loops would alternate.
    if (cost(victim) < (challenger->is_fresh() ? protected_voice : newcomer.rank)) {
      std::exchange(victim, newcomer).voice->evict();
      challenger->admit();
    } else {
      challenger->evict();
    }
  }
}

void VoicePicker::pick_by_rank(std::span<Voice* const> holders,
                               std::span<Voice* const> challengers) noexcept {
  for (Voice* voice : holders) voice->update_rank();
  for (Voice* voice : challengers) voice->update_rank();
  start_round();
  for (const Voice* holder : holders) count(*holder);

  // Most challengers are virtual voices that lost before. Turning them away here spares the sort.
  contest_.clear();
  bool contested = false;
  for (Voice* challenger : challengers) {
    if (could_win(*challenger)) {
      contest_.push_back({challenger->rank(), challenger});
    } else {
      challenger->refuse();
    }
  }
  for (const Entry& entry : contest_) {
    contested = contested || !has_room(*entry.voice);
    count(*entry.voice);
  }

  if (contested) {
    for (Voice* holder : holders) contest_.push_back({holder->rank(), holder});
    std::ranges::sort(contest_, [](const Entry& a, const Entry& b) {
      return a.rank != b.rank ? a.rank > b.rank : a.voice < b.voice;
    });
    start_round();
  }
  for (const Entry& entry : contest_) {
    if (contested && !has_room(*entry.voice)) {
      entry.voice->refuse();
    } else {
      count(*entry.voice);
      entry.voice->admit();
    }
  }
}

void VoicePicker::start_round() noexcept {
  ++round_;
  count_ = 0;
  weakest_ = UINT64_MAX;
}

VoiceGroup* VoicePicker::group_of(const Voice& voice) const noexcept {
  VoiceGroup* const group = voice.group();
  if (group != nullptr && group->round != round_) {
    group->round = round_;
    group->count = 0;
    group->weakest = UINT64_MAX;
  }
  return group;
}

bool VoicePicker::has_room(const Voice& voice) const noexcept {
  const VoiceGroup* const group = group_of(voice);
  return count_ < cap_ && (group == nullptr || group->count < group->cap);
}

bool VoicePicker::could_win(const Voice& voice) const noexcept {
  const VoiceGroup* const group = group_of(voice);
  if (group != nullptr && group->count >= group->cap) return voice.rank() > group->weakest;
  return count_ < cap_ || voice.rank() > weakest_;
}

void VoicePicker::count(const Voice& voice) noexcept {
  ++count_;
  weakest_ = std::min(weakest_, voice.rank());
  if (VoiceGroup* const group = group_of(voice)) {
    ++group->count;
    group->weakest = std::min(group->weakest, voice.rank());
  }
}

}  // namespace earshot
