#include "performance/live_control_tracker.hpp"

namespace earshot::protocol {

bool LiveControlTracker::try_record(const LiveControls::Change& change) {
  const std::pair<int, song::Control> key{change.layer, change.control};
  if (const auto known = latest_.find(key); known != latest_.end()) {
    if (known->second.serial >= change.serial) return false;
  } else if (latest_.size() == most_controls) {
    const auto rank = [](const auto& each) {
      const LiveControls::Change& old = each.second;
      return std::pair{old.level != song::resting_level(old.control), old.serial};
    };
    const auto longest_at_rest = std::ranges::min_element(latest_, {}, rank);
    if (rank(*longest_at_rest).first) return false;
    latest_.erase(longest_at_rest);
  }
  latest_[key] = change;
  return true;
}

LiveControls LiveControlTracker::accept(LiveControls message) {
  for (const LiveControls::Change& change : std::exchange(message.changes, {})) {
    if (try_record(change)) message.changes.push_back(change);
  }
  return message;
}

std::vector<LiveControls> LiveControlTracker::recall() const {
  std::vector<LiveControls> messages;
  for (const auto& [key, change] : latest_) {
    if (messages.empty() || messages.back().changes.size() == LiveControls::most_changes)
      messages.emplace_back();
    messages.back().changes.push_back(change);
  }
  return messages;
}

}  // namespace earshot::protocol
