#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mixer/voices/voice.hpp"

namespace earshot {

/// Decides which voices are mixed when more want to be than the caps allow.
class VoicePicker {
 public:
  VoicePicker(int cap, Stealing rule, std::size_t most_voices) : cap_{cap}, rule_{rule} {
    contest_.reserve(most_voices);
  }

  [[nodiscard]] int cap() const { return cap_; }
  /// `holders` are the voices already admitted. Admits or refuses each challenger (a voice that
  /// wants to be mixed), and refuses the holders that are displaced.
  void pick(std::span<Voice* const> holders, std::span<Voice* const> challengers) noexcept;

 private:
  struct Entry {
    std::uint64_t rank;
    Voice* voice;
  };

  void pick_by_rank(std::span<Voice* const> holders, std::span<Voice* const> challengers) noexcept;
  void pick_by_time_left(std::span<Voice* const> holders,
                         std::span<Voice* const> challengers) noexcept;
  void start_round() noexcept;
  [[nodiscard]] VoiceGroup* group_of(const Voice& voice) const noexcept;
  [[nodiscard]] bool has_room(const Voice& voice) const noexcept;
  [[nodiscard]] bool could_win(const Voice& voice) const noexcept;
  void count(const Voice& voice) noexcept;

  int cap_;
  Stealing rule_;
  std::uint64_t round_ = 0;
  int count_ = 0;
  std::uint64_t weakest_ = 0;
  std::vector<Entry> contest_;
};

}  // namespace earshot
