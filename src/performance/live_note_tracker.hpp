#pragma once

#include <algorithm>
#include <deque>
#include <map>

#include "performance/messages.hpp"

namespace earshot::protocol {

/// One performer's live notes, whose two messages may come in either order, or only one of them.
class LiveNoteTracker {
 public:
  /// The note as it began, if it is held.
  [[nodiscard]] const LiveNote* find(std::uint32_t serial) const {
    const auto found = held_.find(serial);
    return found != held_.end() ? &found->second : nullptr;
  }
  [[nodiscard]] bool is_new(std::uint32_t serial) const {
    return !held_.contains(serial) && std::ranges::find(closed_, serial) == closed_.end();
  }
  [[nodiscard]] const std::map<std::uint32_t, LiveNote>& held() const { return held_; }

  void hold(const LiveNote& note) { held_[note.serial] = note; }
  /// The note has ended or was left out, and later messages about it are ignored.
  void close(std::uint32_t serial) {
    held_.erase(serial);
    closed_.push_back(serial);
    if (closed_.size() > remembered) closed_.pop_front();
  }

 private:
  static constexpr std::size_t remembered = 256;

  std::map<std::uint32_t, LiveNote> held_;
  std::deque<std::uint32_t> closed_;
};

}  // namespace earshot::protocol
