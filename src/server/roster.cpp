#include "server/roster.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Time digest_interval = 250ms, move_interval = 2s;
constexpr float notable_move = 10;

}  // namespace

void Roster::list(Musician musician, const Act* act, Time now) {
  const auto [place, is_new] = entries_.try_emplace(musician.player);
  Entry& entry = place->second;
  if (act != nullptr) {
    const protocol::Billing& billing = act->billing;
    const std::optional<Musician::Playing>& before = entry.musician.playing;
    const bool stays =
        before && before->instance == act->instance &&
        (now < entry.placed + move_interval || length(before->at - act->at) < notable_move);
    if (!stays) entry.placed = now;
    musician.playing = {.title = billing.title,
                        .live = billing.live,
                        .began = protocol::to_moment(billing.origin + billing.from),
                        .length = billing.to - billing.from,
                        .at = stays ? before->at : act->at,
                        .instance = act->instance};
  }
  if (!is_new && musician == entry.musician) return;
  changed_.insert(musician.player);
  entry.musician = std::move(musician);
}

void Roster::strike_off(PlayerId player) {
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

void Roster::set_band(Attendee& attendee, BandId band) {
  if (attendee.band == band) return;
  bands_.erase({attendee.band, attendee.id});
  if (!presence_) {
    for (const PlayerId left_behind : members(attendee.band)) changed_.insert(left_behind);
    changed_.insert(attendee.id);
  }
  attendee.band = band;
  if (band != BandId{}) bands_.emplace(band, attendee.id);
}

std::vector<PlayerId> Roster::members(BandId band) const {
  std::vector<PlayerId> found;
  for (auto at = bands_.lower_bound({band, {}}); at != bands_.end() && at->first == band; ++at)
    found.push_back(at->second);
  return found;
}

protocol::Listing Roster::listing(PlayerId player) const {
  const Musician* const musician = find(player);
  return {musician != nullptr ? *musician : Musician{player}, musician == nullptr};
}

void Roster::send(PlayerId player, const Packets& packets) {
  if (const Attendee* attendee = auditorium_.find(player)) {
    for (const auto& packet : packets) attendee->player->connection().send_reliably(packet);
  }
}

void Roster::tell_everyone(const std::set<PlayerId>& changed) {
  if (!changed.empty()) {
    protocol::Digest news;
    for (const PlayerId player : changed) news.listings.push_back(listing(player));
    const Packets packets = protocol::write_digests(news);
    for (const auto& [id, attendee] : auditorium_.attendees()) {
      if (newcomers_.contains(id)) continue;
      for (const auto& packet : packets) attendee.player->connection().send_reliably(packet);
    }
  }
  if (newcomers_.empty() || entries_.empty()) return;
  protocol::Digest whole;
  for (const auto& [id, entry] : entries_) whole.listings.push_back({entry.musician});
  const Packets packets = protocol::write_digests(whole);
  for (const PlayerId newcomer : newcomers_) send(newcomer, packets);
}

void Roster::tell_bands(const std::set<PlayerId>& changed) {
  std::set<std::vector<PlayerId>> circles;
  for (const PlayerId player : changed) {
    if (const Attendee* attendee = auditorium_.find(player))
      circles.insert(attendee->band == BandId{} ? std::vector{player} : members(attendee->band));
  }
  for (const std::vector<PlayerId>& circle : circles) {
    protocol::Digest whole{.afresh = true};
    for (const PlayerId player : circle) whole.listings.push_back(listing(player));
    const Packets packets = protocol::write_digests(whole);
    for (const PlayerId player : circle) send(player, packets);
  }
}

void Roster::answer_queries() {
  for (const auto& [asker, about] : std::exchange(queries_, {})) {
    const Attendee* const attendee = auditorium_.find(asker);
    protocol::Listing answer = listing(about);
    Musician& who = answer.musician;
    // With presence, and within a band, the asker knows already.
    if (presence_ || attendee == nullptr || asker == about ||
        (who.band != BandId{} && who.band == attendee->band))
      continue;
    who = {who.player, who.version};
    send(asker, protocol::write_digests({.is_answer = true, .listings = {answer}}));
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
