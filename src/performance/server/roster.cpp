#include "performance/server/roster.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Time digest_interval = 250ms, move_interval = 2s;
constexpr float notable_move = 10;

}  // namespace

void Roster::list(Musician musician, const ServerPerformance* performance, Time now) {
  const auto [place, is_new] = entries_.try_emplace(musician.player);
  Entry& entry = place->second;
  if (performance != nullptr) {
    const protocol::PerformanceInfo& info = performance->info;
    const std::optional<Musician::Playing>& before = entry.musician.playing;
    const bool stays =
        before && before->instance == performance->instance &&
        (now < entry.placed + move_interval || length(before->at - performance->at) < notable_move);
    if (!stays) entry.placed = now;
    musician.playing = {.title = info.title,
                        .live = info.live,
                        .began = protocol::to_moment(info.origin + info.from),
                        .length = info.to - info.from,
                        .at = stays ? before->at : performance->at,
                        .instance = performance->instance};
  }
  if (!is_new && musician == entry.musician) return;
  changed_.insert(musician.player);
  entry.musician = std::move(musician);
}

void Roster::remove(PlayerId player) {
  if (entries_.erase(player) > 0) changed_.insert(player);
}

const Musician* Roster::find(PlayerId player) const {
  const auto found = entries_.find(player);
  return found != entries_.end() ? &found->second.musician : nullptr;
}

std::vector<Musician> Roster::all() const {
  std::vector<Musician> musicians;
  musicians.reserve(entries_.size());
  for (const auto& [id, entry] : entries_) musicians.push_back(entry.musician);
  return musicians;
}

void Roster::set_band(Subscriber& subscriber, BandId band) {
  if (subscriber.band == band) return;
  bands_.erase({subscriber.band, subscriber.id});
  if (!presence_) {
    for (const PlayerId left_behind : members(subscriber.band)) changed_.insert(left_behind);
    changed_.insert(subscriber.id);
  }
  subscriber.band = band;
  if (band != BandId{}) bands_.emplace(band, subscriber.id);
}

std::vector<PlayerId> Roster::members(BandId band) const {
  std::vector<PlayerId> found;
  for (auto at = bands_.lower_bound({band, {}}); at != bands_.end() && at->first == band; ++at)
    found.push_back(at->second);
  return found;
}

protocol::RegistryEntry Roster::listing(PlayerId player) const {
  const Musician* const musician = find(player);
  return {musician != nullptr ? *musician : Musician{player}, musician == nullptr};
}

void Roster::send(PlayerId player, const Packets& packets) {
  if (const Subscriber* subscriber = interest_.find(player)) {
    for (const auto& packet : packets)
      subscriber->player->connection.send(Delivery::reliable, packet);
  }
}

void Roster::tell_everyone(const std::set<PlayerId>& changed) {
  if (!changed.empty()) {
    protocol::RegistryUpdate content;
    for (const PlayerId player : changed) content.listings.push_back(listing(player));
    const Packets packets = protocol::write_registry_updates(content);
    for (const auto& [id, subscriber] : interest_.subscribers()) {
      if (newcomers_.contains(id)) continue;
      for (const auto& packet : packets)
        subscriber.player->connection.send(Delivery::reliable, packet);
    }
  }
  if (newcomers_.empty() || entries_.empty()) return;
  protocol::RegistryUpdate whole;
  for (const auto& [id, entry] : entries_) whole.listings.push_back({entry.musician});
  const Packets packets = protocol::write_registry_updates(whole);
  for (const PlayerId newcomer : newcomers_) send(newcomer, packets);
}

void Roster::tell_bands(const std::set<PlayerId>& changed) {
  std::set<std::vector<PlayerId>> groups;
  for (const PlayerId player : changed) {
    if (const Subscriber* subscriber = interest_.find(player))
      groups.insert(subscriber->band == BandId{} ? std::vector{player} : members(subscriber->band));
  }
  for (const std::vector<PlayerId>& group : groups) {
    protocol::RegistryUpdate whole{.afresh = true};
    for (const PlayerId player : group) whole.listings.push_back(listing(player));
    const Packets packets = protocol::write_registry_updates(whole);
    for (const PlayerId player : group) send(player, packets);
  }
}

void Roster::answer_queries() {
  for (const auto& [asker, about] : std::exchange(queries_, {})) {
    const Subscriber* const subscriber = interest_.find(asker);
    protocol::RegistryEntry answer = listing(about);
    Musician& who = answer.musician;
    // With presence on, or within a band, the asker has this listing already.
    if (presence_ || subscriber == nullptr || asker == about ||
        (who.band != BandId{} && who.band == subscriber->band))
      continue;
    who = {who.player, who.version};
    send(asker, protocol::write_registry_updates({.is_answer = true, .listings = {answer}}));
  }
}

void Roster::update(Time now) {
  if (now < next_digest_) return;
  next_digest_ = now + digest_interval;
  const std::set<PlayerId> changed = std::exchange(changed_, {});
  if (presence_) {
    tell_everyone(changed);
  } else {
    tell_bands(changed);
  }
  newcomers_.clear();
  answer_queries();
}

}  // namespace earshot
