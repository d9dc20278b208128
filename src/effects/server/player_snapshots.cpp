#include "effects/server/player_snapshots.hpp"

#include <fmt/format.h>

namespace earshot {

using protocol::Decimal;

Result<void> PlayerSnapshots::set(std::string_view name, float amount, Time fade) {
  if (name.empty() || name.size() > MixSnapshot::longest_name) {
    return fail(Errc::bad_argument, fmt::format("a snapshot's name must have 1 to {} bytes",
                                                MixSnapshot::longest_name));
  }
  if (!std::isfinite(amount)) {
    return fail(Errc::bad_argument,
                fmt::format("snapshot {}: its amount is not a finite number", name));
  }
  const Decimal rounded{std::clamp(amount, 0.0F, 1.0F)};
  auto entry = std::ranges::find_if(entries_, [&](const Entry& e) { return e.state.name == name; });
  if (entry == entries_.end()) {
    if (rounded == Decimal{}) return {};
    if (entries_.size() == max_player_snapshots) {
      return fail(Errc::over_limit,
                  fmt::format("snapshot {}: the player has {} snapshots already; fade one to 0",
                              name, max_player_snapshots));
    }
    entry = entries_.insert(entry, Entry{{std::string{name}}});
  }
  entry->request.set(rounded, protocol::to_duration(fade));
  return {};
}

void PlayerSnapshots::update(Connection& connection, Time now) {
  apply_requests(now);
  // A client takes a snapshot that is not listed as 0, so this needs no message.
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.state.amount == Decimal{} && entry.state.line(changed_at_).end <= now;
  });
  message_.send(connection, now);
}

void PlayerSnapshots::apply_requests(Time now) {
  bool changed = false;
  for (auto& [state, request] : entries_) {
    const auto asked = std::exchange(request, {});
    if (!asked.to) continue;
    // A host may state the same amount on every tick, which must not restart the fade.
    const ValueLine line = state.line(changed_at_);
    if (asked.to == state.amount && asked.from.value_or(state.amount) == state.amount &&
        line.end <= now + asked.over)
      continue;
    state.glide = asked.glide(line.at(now), now - changed_at_);
    state.amount = *asked.to;
    changed = true;
  }
  if (!changed) return;

  protocol::SnapshotsSet all{now};
  for (auto& [state, request] : entries_) {
    state.glide = state.glide.after(now - changed_at_);
    all.entries.push_back(state);
  }
  changed_at_ = now;
  message_.set(all);
}

}  // namespace earshot
