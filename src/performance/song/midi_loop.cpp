#include "performance/song/midi_loop.hpp"

#include <algorithm>

#include "performance/song/midi_messages.hpp"

namespace earshot::song {
namespace {

/// Ignores case, and the spaces and signs that editors put in and around the words.
bool says(std::string_view text, std::string_view marker) {
  const auto lower = [](char letter) { return letter | ' '; };
  std::string letters;
  for (const char letter : text) {
    if (lower(letter) >= 'a' && lower(letter) <= 'z') letters += letter;
  }
  return std::ranges::equal(letters, marker, {}, lower, lower);
}

}  // namespace

bool LoopMarks::take_marker(Seconds now, std::string_view text) {
  if (says(text, start_marker)) {
    start_ = start_.value_or(now);
    return true;
  }
  if (!says(text, end_marker)) return false;
  end_ = now;
  return true;
}

void LoopMarks::take_control(Seconds now, int controller) {
  if (controller == midi::loop_start) controller_start_ = controller_start_.value_or(now);
  has_controller_110_ = has_controller_110_ || controller == 110;
}

std::optional<Crop> LoopMarks::loop(Seconds song_end) const {
  // Files that use controller 110 follow other conventions, in which 111 does not start a loop.
  const auto start = start_ || has_controller_110_ ? start_ : controller_start_;
  if (!start && !end_) return std::nullopt;
  const Seconds from = start.value_or(Seconds{0});
  const Seconds to = end_ && *end_ > from ? *end_ : song_end;
  return from < to ? std::optional{Crop{from, to}} : std::nullopt;
}

}  // namespace earshot::song
