#include "server/auditorium.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;
using protocol::Packed;

constexpr Time look_interval = 200ms;
/// An act that is being shown counts as this much nearer, so that none flickers at an edge.
constexpr float loyalty = 0.9F;
constexpr std::size_t most_kept_chunks = 32;
/// A chunk that ended longer ago than this is ignored.
constexpr Time chunk_memory = 30s;

}  // namespace

Result<PerformanceRanges> PerformanceRanges::of(const PerformanceRules& rules,
                                                const SpaceConverter& space) {
  const auto metres = [&](std::optional<float> units, float usual) {
    return units ? space.distance(*units) : usual;
  };
  PerformanceRanges ranges{.hearing = metres(rules.range, 40)};
  ranges.loading = metres(rules.loading_range, std::max(100.0F, ranges.hearing));
  ranges.min_distance = metres(rules.min_distance, std::min(5.0F, ranges.hearing / 2));
  if (!(ranges.min_distance > 0 && ranges.min_distance < ranges.hearing &&
        ranges.hearing <= ranges.loading && ranges.loading <= world_radius)) {
    return fail(Errc::bad_argument,
                "PerformanceRules needs 0 < min_distance < range <= loading_range <= 10,000 km");
  }
  if (!song::is_valid(rules.budget)) return fail(performance_cost({}, rules.budget).error());
  if (rules.nearest < 1 || rules.nearest > PerformanceRules::most_nearest)
    return fail(Errc::bad_argument, "PerformanceRules::nearest must be from 1 to 256");
  if (rules.start_delay < 0s || rules.start_delay > 3s)
    return fail(Errc::bad_argument, "PerformanceRules::start_delay must be from 0 to 3 s");
  return ranges;
}

void Auditorium::connect(PlayerId id, RemotePlayer& player) {
  attendees_.emplace(id, Attendee{id, &player});
}

void Auditorium::disconnect(PlayerId id) {
  Attendee* const attendee = find(id);
  if (attendee == nullptr) return;
  for (const Attendee::Shown& shown : attendee->shown) shown.act->audience.erase(id);
  if (attendee->is_busy) std::erase(busy_, attendee);
  attendees_.erase(id);
}

Attendee* Auditorium::find(PlayerId id) {
  const auto found = attendees_.find(id);
  return found != attendees_.end() ? &found->second : nullptr;
}

Act& Auditorium::open(protocol::Billing billing, Vec3 at, InstanceId instance) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(acts_.size()));
    acts_.emplace_back();
    shown_by_slot_.emplace_back();
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  acts_[slot] = std::make_unique<Act>(Act{++opened_, slot, std::move(billing), at, instance});
  return *acts_[slot];
}

void Auditorium::close(Act& act, Time time) {
  broadcast(act, Packed{protocol::ShowEnded{time}});
  for (const auto& [id, seat] : act.audience)
    std::erase_if(seat.attendee->shown, [&](const auto& shown) { return shown.act == &act; });
  index_.remove(act.slot);
  free_slots_.push_back(act.slot);
  acts_[act.slot].reset();
}

void Auditorium::move(Act& act, Vec3 at, InstanceId instance) {
  act.instance = instance;
  if (std::exchange(act.at, at) != at && act.is_shown)
    index_.place(act.slot, at, ranges_.loading / loyalty);
}

bool Auditorium::add_chunk(Act& act, const song::Chunk& chunk, protocol::ChunkBytes bytes,
                           Time now) {
  const Seconds forgotten = now - chunk_memory - act.billing.origin;
  const double oldest = std::max(forgotten / song::Chunk::length_of(chunk.span) - 1, 0.0);
  if (chunk.index < oldest || !act.seen_chunks.insert(chunk.index).second) return false;
  while (*act.seen_chunks.begin() < oldest) act.seen_chunks.erase(act.seen_chunks.begin());

  unveil(act);
  Packed packed{bytes, chunk.start() < now + protocol::pressing - act.billing.origin};
  broadcast(act, packed);
  packed.urgent = false;
  // Listeners are behind, and hear a note's release after its end.
  constexpr Time spare = 1s;
  const Time until = act.billing.origin + std::chrono::ceil<Time>(chunk.notes_end()) + spare;
  act.chunks.emplace(chunk.index, Act::KeptChunk{packed, std::move(bytes), until});
  std::erase_if(act.chunks, [now](const auto& kept) { return kept.second.until < now; });
  if (act.chunks.size() > most_kept_chunks) act.chunks.erase(act.chunks.begin());
  return true;
}

void Auditorium::add_note(Act& act, const protocol::LiveNote& note, Time now) {
  unveil(act);
  broadcast(act, Packed{note});
  act.last_note = now;
  if (note.length) {
    act.notes.close(note.serial);
  } else {
    act.notes.hold(note);
  }
}

/// A live note cannot wait for the listeners' next look around.
void Auditorium::unveil(Act& act) {
  if (std::exchange(act.is_shown, true)) return;
  index_.place(act.slot, act.at, ranges_.loading / loyalty);
  for (auto& [id, attendee] : attendees_) {
    if (attendee.instance() != act.instance || length(attendee.at() - act.at) >= ranges_.loading)
      continue;
    if (act.billing.live && id == act.billing.performer) continue;
    if (std::ssize(attendee.shown) >= realm_.options.performances.nearest) {
      attendee.next_look = Time::min();
    } else if (const auto muffle = listen(attendee, act)) {
      attendee.shown.push_back(show(attendee, act, *muffle));
    }
  }
}

std::optional<protocol::Muffle> Auditorium::listen(const Attendee& attendee, const Act& act) const {
  if (!realm_.options.hearing || attendee.id == act.billing.performer) return protocol::Muffle{};
  const Hearing hearing = realm_.options.hearing(
      attendee.id, realm_.space.host_place(attendee.at()), realm_.space.host_place(act.at));
  if (!hearing.audible) return std::nullopt;
  if (std::isnan(hearing.volume) || std::isnan(hearing.cutoff)) return protocol::Muffle{};
  return protocol::Muffle::from(hearing.volume, hearing.cutoff);
}

Attendee::Shown Auditorium::show(Attendee& attendee, Act& act, protocol::Muffle muffle) {
  const protocol::Ticket ticket = ++attendee.last_ticket;
  act.audience[attendee.id] = {&attendee, ticket};
  post(attendee, ticket,
       Packed{protocol::ShowBegun{
           .billing = act.billing,
           .spot = {protocol::Point::nearest(act.at), muffle},
           .instance = act.instance,
           .own = attendee.id == act.billing.performer,
           .aligned = act.billing.band != BandId{} && act.billing.band != attendee.band,
           .min_distance = protocol::Decimal{ranges_.min_distance},
           .range = protocol::Decimal{ranges_.hearing},
           .budget = realm_.options.performances.budget}});
  for (const auto& [index, kept] : act.chunks) post(attendee, ticket, kept.packed);
  for (auto [serial, note] : act.notes.held()) {
    note.recalled = true;
    post(attendee, ticket, Packed{note});
  }
  return {&act, ticket, act.at, muffle};
}

void Auditorium::follow(Attendee& attendee, Attendee::Shown& shown, protocol::Muffle muffle) {
  const Vec3 at = shown.act->at;
  if (muffle == shown.muffle && at == shown.at) return;
  // Within hearing, the error is about a degree. Far beyond it, the place hardly matters.
  const float distance = length(at - attendee.at());
  const float slack = std::max(distance / 50, (distance - ranges_.hearing) / 2);
  if (muffle == shown.muffle && length(at - shown.at) <= slack) return;
  if (attendee.id == shown.act->billing.performer) return;
  shown.at = at;
  shown.muffle = muffle;
  post(attendee, shown.ticket, Packed{protocol::Spot{protocol::Point::nearest(at), muffle}});
}

void Auditorium::find_candidates(Attendee& attendee) {
  const Vec3 at = attendee.at();
  candidates_.clear();
  for (Attendee::Shown& shown : attendee.shown) shown_by_slot_[shown.act->slot] = &shown;
  for (const std::uint32_t slot : index_.holding(at)) {
    Act& act = *acts_[slot];
    const bool own = act.billing.performer == attendee.id;
    if (act.instance != attendee.instance() || (own && act.billing.live)) continue;
    Attendee::Shown* const shown = shown_by_slot_[slot];
    const float rank = own ? -1 : length(act.at - at) * (shown != nullptr ? loyalty : 1);
    if (rank < ranges_.loading) candidates_.push_back({rank, &act, shown});
  }
  if (const int most = realm_.options.performances.nearest; std::ssize(candidates_) > most) {
    std::ranges::nth_element(candidates_, candidates_.begin() + most, {}, &Candidate::rank);
    candidates_.resize(most);
  }
}

void Auditorium::look_around(Attendee& attendee, Time now) {
  find_candidates(attendee);
  std::vector<Attendee::Shown> kept;
  kept.reserve(candidates_.size());
  for (const auto& [rank, act, shown] : candidates_) {
    const auto muffle = listen(attendee, *act);
    if (!muffle) continue;
    if (shown != nullptr) follow(attendee, *shown, *muffle);
    kept.push_back(shown != nullptr ? *shown : show(attendee, *act, *muffle));
    shown_by_slot_[act->slot] = nullptr;
  }
  for (const Attendee::Shown& shown : attendee.shown) {
    if (std::exchange(shown_by_slot_[shown.act->slot], nullptr) == nullptr) continue;
    post(attendee, shown.ticket, Packed{protocol::ShowEnded{now}});
    shown.act->audience.erase(attendee.id);
  }
  attendee.shown = std::move(kept);
}

void Auditorium::wake(Attendee& attendee) {
  if (!std::exchange(attendee.is_busy, true)) busy_.push_back(&attendee);
}

void Auditorium::post(Attendee& attendee, protocol::Ticket ticket, const Packed& packed) {
  attendee.channel.post(ticket, packed);
  wake(attendee);
}

void Auditorium::broadcast(Act& act, const Packed& packed) {
  for (const auto& [id, seat] : act.audience) post(*seat.attendee, seat.ticket, packed);
}

void Auditorium::flush(Attendee& attendee, Time now) {
  Connection& connection = attendee.player->connection();
  protocol::ParcelChannel::Pace pace{connection.resend_after()};
  // Flushes come only with ticks and the performer's packets, so a lossy link repeats at each.
  const double limit = connection.rate().limit();
  const bool has_plenty = connection.fullness() > 0.5;
  if (connection.was_lossy_lately() && has_plenty) pace.repeat_after = Time{0};
  if (limit > 0) pace.most_packets = has_plenty || now >= attendee.next_share ? 1 : 0;
  attendee.channel.flush(now, pace, wire_, [&](Packet packet) {
    connection.send(Delivery::unreliable, packet);
    if (limit == 0) return;
    const Seconds at_half_rate{2 * static_cast<double>(packet.size()) / limit};
    attendee.next_share = now + std::chrono::round<Time>(at_half_rate);
  });
}

void Auditorium::flush_audience(const Act& act, Time now) {
  for (const auto& [id, seat] : act.audience) {
    if (id != act.billing.performer) flush(*seat.attendee, now);
  }
}

void Auditorium::update(Time now) {
  if (free_slots_.size() < acts_.size()) {
    for (auto& [id, attendee] : attendees_) {
      if (now < attendee.next_look) continue;
      // Each player's first wait differs, which spreads the work over the ticks.
      const bool is_first = attendee.next_look < now - look_interval;
      const auto share = static_cast<int>(is_first ? 1 + static_cast<std::uint64_t>(id) % 8 : 8);
      attendee.next_look = now + look_interval * share / 8;
      look_around(attendee, now);
    }
  }
  std::erase_if(busy_, [&](Attendee* attendee) {
    flush(*attendee, now);
    attendee->player->note_backlog(attendee->channel.unanswered());
    attendee->is_busy = !attendee->channel.is_idle();
    return !attendee->is_busy;
  });
}

}  // namespace earshot
