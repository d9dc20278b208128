#pragma once

#include <algorithm>
#include <vector>

#include "mixer/voices/voice_picker.hpp"

namespace earshot {

/// The audio thread's lists of voices: waiting to start, mixed, and virtual.
class VoicePool {
 public:
  VoicePool(int most_mixed, Stealing rule, std::size_t most_voices);

  void add(Voice& voice, std::int64_t start) noexcept {
    waiting_.push_back({start, &voice, voice.keeps_output_clock()});
  }

  /// Makes every voice that waits on the timeline due at once.
  void stop_waiting() noexcept {
    for (Waiting& waiting : waiting_) {
      if (!waiting.keeps_output_clock) waiting.start = long_ago;
    }
  }

  /// Mixes one block. With `review_all`, no virtual voice waits for its turn to be looked at.
  void mix(const BlockContext& context, bool review_all, MixTarget& target) noexcept;

  /// The voices that ended in the last block mixed.
  [[nodiscard]] std::span<Voice* const> finished() const { return finished_; }
  [[nodiscard]] int mixed_count() const { return static_cast<int>(mixed_.size()); }
  [[nodiscard]] int virtual_count() const { return static_cast<int>(virtual_.size()); }

 private:
  struct Waiting {
    std::int64_t start;
    Voice* voice;
    bool keeps_output_clock;
  };

  void review_mixed(const BlockContext& context) noexcept;
  void review_virtual(const BlockContext& context, bool review_all) noexcept;
  void start_due(const BlockContext& context) noexcept;
  void hold_contest(const BlockContext& context) noexcept;
  void place_challengers() noexcept;
  void mix_voices(const BlockContext& context, MixTarget& target) noexcept;

  VoicePicker picker_;
  // Each list has room for every voice, so none ever allocates.
  std::vector<Waiting> waiting_;
  std::vector<Voice*> mixed_, virtual_, holders_, challengers_, contenders_, finished_;
  std::size_t next_virtual_ = 0;
};

}  // namespace earshot
