#include "mixer/voices/voice_pool.hpp"

#include <algorithm>

namespace earshot {
namespace {

// A few virtual voices are all reviewed in every block. Larger numbers are reviewed in turn, so a
// voice is mixed again at most this many blocks late.
constexpr std::size_t always_reviewed = 64;
constexpr std::size_t blocks_per_turn = 16;
static_assert(blocks_per_turn < std::tuple_size_v<decltype(BlockContext::past_shifts)>);

}  // namespace

VoicePool::VoicePool(int most_mixed, Stealing rule, std::size_t most_voices)
    : picker_{most_mixed, rule, most_voices} {
  waiting_.reserve(most_voices);
  for (auto* list : {&mixed_, &virtual_, &holders_, &challengers_, &contenders_, &finished_}) {
    list->reserve(most_voices);
  }
}

void VoicePool::mix(const BlockContext& context, bool review_all, MixTarget& target) noexcept {
  challengers_.clear();
  finished_.clear();
  review_mixed(context);
  review_virtual(context, review_all);
  start_due(context);
  if (!challengers_.empty()) hold_contest(context);
  place_challengers();
  mix_voices(context, target);
  for (const Voice* voice : finished_) {
    if (voice->group() != nullptr) --voice->group()->begun;
  }
}

void VoicePool::review_mixed(const BlockContext& context) noexcept {
  for (Voice* voice : mixed_) {
    voice->review(context);
    if (!voice->wants_mixing()) voice->refuse();
  }
}

void VoicePool::review_virtual(const BlockContext& context, bool review_all) noexcept {
  std::size_t turns = virtual_.size();
  if (!review_all) turns = std::min(turns, std::max(always_reviewed, turns / blocks_per_turn + 1));
  if (turns == virtual_.size()) next_virtual_ = 0;
  for (; turns > 0; --turns) {
    if (next_virtual_ >= virtual_.size()) next_virtual_ = 0;
    Voice* const voice = virtual_[next_virtual_];
    voice->keep_time(context);
    if (!voice->finished()) {
      voice->review(context);
      // The voice stays in the list until it is admitted, so that every voice gets its turn.
      if (voice->wants_mixing()) challengers_.push_back(voice);
      ++next_virtual_;
    } else {
      finished_.push_back(voice);
      virtual_[next_virtual_++] = nullptr;
    }
  }
}

void VoicePool::start_due(const BlockContext& context) noexcept {
  const std::int64_t end = context.clock + block_frames;
  std::erase_if(waiting_, [&](const Waiting& waiting) {
    if (waiting.start >= end + (waiting.keeps_output_clock ? 0 : context.shift)) return false;
    Voice* const voice = waiting.voice;
    voice->begin(context, waiting.start);
    if (voice->group() != nullptr) ++voice->group()->begun;
    if (voice->finished()) {
      finished_.push_back(voice);
      return true;
    }
    voice->review(context);
    if (voice->wants_mixing()) {
      challengers_.push_back(voice);
    } else {
      voice->refuse();
    }
    virtual_.push_back(voice);
    return true;
  });
}

void VoicePool::hold_contest(const BlockContext& context) noexcept {
  // While no cap is within reach, no voice needs a rank.
  if (std::ssize(mixed_) + std::ssize(challengers_) <= picker_.cap() &&
      std::ranges::all_of(challengers_, [](const Voice* voice) {
        return voice->group() == nullptr || voice->group()->begun <= voice->group()->cap;
      })) {
    std::ranges::for_each(challengers_, &Voice::admit);
    return;
  }
  holders_.clear();
  for (Voice* voice : mixed_) {
    if (voice->admitted() && !voice->is_exempt() && voice->lasts(context))
      holders_.push_back(voice);
  }
  contenders_.clear();
  for (Voice* voice : challengers_) {
    if (voice->is_exempt()) {
      voice->admit();
    } else {
      contenders_.push_back(voice);
    }
  }

  picker_.pick(holders_, contenders_);
}

void VoicePool::place_challengers() noexcept {
  const std::size_t mixed_before = mixed_.size();
  for (Voice* voice : challengers_) {
    if (voice->admitted()) mixed_.push_back(voice);
  }
  if (mixed_.size() == mixed_before && finished_.empty()) return;

  std::size_t kept = 0;
  std::size_t next = next_virtual_;
  for (std::size_t i = 0; i < virtual_.size(); ++i) {
    if (i == next_virtual_) next = kept;
    if (virtual_[i] != nullptr && !virtual_[i]->admitted()) virtual_[kept++] = virtual_[i];
  }
  virtual_.resize(kept);
  next_virtual_ = next;
}

void VoicePool::mix_voices(const BlockContext& context, MixTarget& target) noexcept {
  std::size_t kept = 0;
  for (Voice* const voice : mixed_) {
    if (const bool stays = voice->mix(context, target); voice->finished()) {
      finished_.push_back(voice);
    } else if (stays) {
      mixed_[kept++] = voice;
    } else {
      virtual_.push_back(voice);
    }
  }
  mixed_.resize(kept);
  target.rows.finish();
}

}  // namespace earshot
