#include "server/performers.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;
using Cause = protocol::Halt::Cause;

/// A song's opening is sent all at once, and someone who tries songs out sends several.
constexpr int burst_seconds = 12;
/// However small a chunk is, checking it and passing it on costs this much.
constexpr std::size_t least_chunk_bytes = 16;
constexpr Time farthest_ahead = 8s, farthest_stamp = 10s, longest_overtaking = 1s;
/// A client that holds notes speaks several times a second.
constexpr Time longest_silence = 3s;
constexpr Time live_pause = 10s;

Time round_trip_of(const Attendee& attendee) {
  // A slower member must not keep the band waiting, and comes in late instead.
  return std::min<Time>(attendee.player->connection().round_trip(), 2s);
}

}  // namespace

Performers::Performer::Performer(Attendee& own, const PerformanceRules& rules)
    : attendee{&own},
      allowed{rules.allowed},
      bytes{1.0 * rules.budget.bytes_per_second,
            1.0 * burst_seconds * rules.budget.bytes_per_second},
      starts{1, 16},
      questions{20, 200} {}

Performers::Performer& Performers::performer(Attendee& attendee) {
  return performers_.try_emplace(attendee.id, attendee, rules_).first->second;
}

std::vector<Performers::Performer*> Performers::members(BandId band) {
  std::vector<Performer*> found;
  for (const PlayerId id : roster_.members(band)) {
    if (const auto member = performers_.find(id); member != performers_.end())
      found.push_back(&member->second);
  }
  return found;
}

void Performers::take(Attendee& sender, const protocol::Request& request, Time now) {
  std::visit([&](const auto& each) { take(performer(sender), each, now); }, request);
}

void Performers::take(Performer& performer, const protocol::Hello& hello, Time /*now*/) {
  if (!performer.version)
    performer.notices.emplace_back(protocol::Terms{performer.allowed, rules_.budget});
  (performer.version ? performer.next_version : performer.version) = {printable(hello.version.text),
                                                                      hello.version.protocol};
}

void Performers::take(Performer& performer, const protocol::Query& query, Time now) {
  if (performer.questions.take(1, now)) roster_.answer(performer.attendee->id, query.player);
}

void Performers::take(Performer& performer, const protocol::Offer& offer, Time now) {
  if (performer.plays_song()) close_act(performer, now);
  performer.offer = offer;
  performer.offer->title = printable(offer.title);
  performer.starter.reset();
  if (!performer.allowed || !performer.version) {
    halt(performer, Cause::forbidden, now);
  } else if (!performer.starts.take(1, now)) {
    halt(performer, Cause::too_often, now);
  } else if (!offer.checksum) {
    cue(performer, now + lead_time(performer) - offer.from, offer.from, now);
  }
}

void Performers::take(Performer& performer, const protocol::Gesture& gesture, Time now) {
  using Kind = protocol::Gesture::Kind;
  const Attendee& attendee = *performer.attendee;
  if (gesture.kind == Kind::start_band) {
    std::vector<Performer*> band = members(attendee.band);
    if (band.empty()) band = {&performer};
    if (performer.is_ready()) start_together(performer, band, attendee.id, now);
    return;
  }
  if (gesture.kind == Kind::stop_band) {
    for (Performer* member : members(attendee.band)) {
      if (member->plays_song() && member->starter == attendee.id)
        halt(*member, Cause::stopped, now);
    }
  }
  if (performer.plays_song()) close_act(performer, now);
  performer.offer.reset();
}

Time Performers::lead_time(const Performer& performer) const {
  return round_trip_of(*performer.attendee) + rules_.start_delay;
}

void Performers::start_band(BandId band, Time now) {
  const std::vector<Performer*> all = members(band);
  for (Performer* member : all) {
    if (member->is_ready()) start_together(*member, all, std::nullopt, now);
  }
}

void Performers::start_together(Performer& lead, std::span<Performer* const> band,
                                std::optional<PlayerId> starter, Time now) {
  const auto checksum_of = [](const Performer& each) {
    return each.offer ? each.offer->checksum : std::nullopt;
  };
  std::vector<Performer*> ready;
  Time start = now;
  for (Performer* member : band) {
    if (checksum_of(*member) != checksum_of(lead)) continue;
    if (member->plays_song()) {
      const Time origin = member->act->billing.origin;
      lead.starter = member->starter;
      cue(lead, origin, std::max(now + lead_time(lead) - origin, member->act->billing.from), now);
      return;
    }
    ready.push_back(member);
    start = std::max(start, now + lead_time(*member));
  }
  const Time from = lead.offer ? lead.offer->from : Time{0};
  for (Performer* member : ready) {
    member->starter = starter;
    cue(*member, start - from, from, now);
  }
}

void Performers::cue(Performer& performer, Time origin, Time from, Time now) {
  if (!performer.offer) return;
  const protocol::Offer offer = *performer.offer;
  from = std::clamp(from, offer.from, offer.to);
  origin = protocol::to_moment(origin);
  close_act(performer, now);
  open_act(performer, origin, from, now);
  performer.attendee->channel.post(offer.ticket,
                                   protocol::Packed{protocol::Cue{origin, from, rules_.budget}});
  auditorium_.wake(*performer.attendee);
}

void Performers::open_act(Performer& performer, Time origin, std::optional<Time> from, Time now) {
  protocol::Billing billing;
  billing.origin = origin;
  billing.live = !from;
  if (from && performer.offer)
    std::tie(billing.title, billing.from, billing.to) =
        std::tie(performer.offer->title, *from, performer.offer->to);
  const Attendee& attendee = *performer.attendee;
  billing.performer = attendee.id;
  billing.entity = attendee.player->effects().entity();
  billing.band = attendee.band;
  billing.version = performer.version.value_or(MusicianVersion{});
  billing.upstream = billing.band_upstream = round_trip_of(attendee) / 2;
  for (const Performer* member : members(attendee.band))
    billing.band_upstream = std::max(billing.band_upstream, round_trip_of(*member->attendee) / 2);
  performer.act = &auditorium_.open(std::move(billing), attendee.at(), attendee.instance());
  publish(performer, now);
}

void Performers::close_act(Performer& performer, Time time) {
  if (Act* act = std::exchange(performer.act, nullptr)) auditorium_.close(*act, time);
}

void Performers::halt(Performer& performer, Cause cause, Time now) {
  if (cause != Cause::too_often) close_act(performer, now);
  if (const auto offer = std::exchange(performer.offer, std::nullopt))
    performer.notices.emplace_back(protocol::Halt{offer->ticket, cause});
}

Result<void> Performers::take(Attendee& sender, const protocol::ParcelPacket& packet, Time now) {
  Result<void> outcome;
  sender.channel.take(packet, [&](const protocol::Parcel& parcel) {
    const auto* const chunk = std::get_if<protocol::ChunkBytes>(&parcel.piece);
    const auto* const note = std::get_if<protocol::LiveNote>(&parcel.piece);
    if (chunk == nullptr && note == nullptr) {
      outcome = fail(Errc::bad_packet, "a client sent what only a server may");
      return true;
    }
    Performer& own = performer(sender);  // A first note can overtake the hello.
    if (note != nullptr) return take(own, *note, now);
    const auto taken = take(own, parcel.ticket, *chunk, now);
    if (!taken) outcome = fail(taken.error());
    return taken.value_or(true);
  });
  auditorium_.wake(sender);
  if (const auto found = performers_.find(sender.id); found != performers_.end()) {
    found->second.heard = now;
    // Even a repeat is passed on: it is the moment for this server's own early repeats.
    if (const Act* act = found->second.act; act != nullptr && !packet.parcels.empty())
      auditorium_.flush_audience(*act, now);
  }
  return outcome;
}

Result<bool> Performers::take(Performer& performer, protocol::Ticket ticket,
                              const protocol::ChunkBytes& bytes, Time now) {
  if (!performer.plays_song() || !performer.offer || performer.offer->ticket != ticket) return true;
  const std::size_t size = bytes.bytes.size();
  if (size > song::chunk_bytes_for(rules_.budget))
    return fail(Errc::over_limit, "a chunk of notes is over the performer's budget");
  if (!performer.bytes.take(static_cast<double>(std::max(size, least_chunk_bytes)), now))
    return false;
  const auto chunk = song::decode_chunk(Bytes{bytes.bytes});
  if (!chunk) return fail(chunk.error());
  Act& act = *performer.act;
  if (chunk->span != song::span_for(rules_.budget))
    return fail(Errc::bad_packet, "a chunk of notes is not of the length that was asked for");
  if (chunk->start() > now + farthest_ahead - act.billing.origin) return false;
  if (auditorium_.add_chunk(act, *chunk, bytes, now)) relay_.pass_on(act, bytes, now);
  return true;
}

bool Performers::take(Performer& performer, protocol::LiveNote note, Time now) {
  // It may have overtaken the song's stop.
  if (performer.plays_song() && std::chrono::abs(note.start - now) < longest_overtaking)
    return false;
  note.recalled = false;
  const Act* const act = performer.act;
  if (const auto* held = act != nullptr ? act->notes.find(note.serial) : nullptr) {
    protocol::LiveNote whole = *held;
    whole.length = note.length;
    if (note.length) pass_on(*performer.act, whole, now);
    return true;
  }
  if (!performer.begun.is_new(note.serial)) return true;
  performer.begun.close(note.serial);
  if (!performer.allowed || performer.plays_song() ||
      std::chrono::abs(note.start - now) > farthest_stamp ||
      !performer.bytes.take(protocol::live_note_bytes, now))
    return true;
  if (act == nullptr) open_act(performer, now, std::nullopt, now);

  // An honest client gets here too, when a note overtakes the end of the one that made room for it.
  const auto& held = performer.act->notes.held();
  if (!note.length && std::ssize(held) >= rules_.budget.voices) {
    protocol::LiveNote quietest = std::ranges::min_element(held, {}, [](const auto& each) {
                                    return each.second.velocity;
                                  })->second;
    quietest.length = std::clamp(note.start - quietest.start, Time{0}, protocol::longest_song);
    pass_on(*performer.act, quietest, now);
  }
  pass_on(*performer.act, note, now);
  return true;
}

void Performers::pass_on(Act& act, const protocol::LiveNote& note, Time now) {
  auditorium_.add_note(act, note, now);
  relay_.pass_on(act, note, now);
}

void Performers::set_allowed(Attendee& attendee, bool allowed, Time now) {
  Performer& own = performer(attendee);
  if (std::exchange(own.allowed, allowed) != allowed && own.version)
    own.notices.emplace_back(protocol::Terms{allowed, rules_.budget});
  if (!allowed) halt(own, Cause::forbidden, now);
}

void Performers::stop(PlayerId player, Time now) {
  if (const auto found = performers_.find(player); found != performers_.end())
    halt(found->second, Cause::stopped, now);
}

void Performers::disconnect(PlayerId player, Time now) {
  stop(player, now);
  if (performers_.erase(player) == 0) return;
  roster_.strike_off(player);
  relay_.report_gone(player, now);
}

void Performers::watch(Performer& performer, Time now) {
  Act& act = *performer.act;
  auditorium_.move(act, performer.attendee->at(), performer.attendee->instance());
  if (!act.billing.live) {
    if (now < act.end()) return;
    close_act(performer, now + ring_out);
    performer.offer.reset();
    return;
  }
  while (now > performer.heard + longest_silence && !act.notes.held().empty()) {
    protocol::LiveNote note = act.notes.held().begin()->second;
    note.length = std::clamp(now - note.start, Time{0}, protocol::longest_song);
    note.recalled = true;
    pass_on(act, note, now);
  }
  if (act.notes.held().empty() && now > act.last_note + live_pause) close_act(performer, now);
}

void Performers::publish(const Performer& performer, Time now) {
  const PlayerId id = performer.attendee->id;
  if (!performer.allowed || (!performer.version && performer.act == nullptr)) {
    roster_.strike_off(id);
    relay_.report_gone(id, now);
    return;
  }
  const Musician musician{
      .player = id,
      .version = performer.version.value_or(MusicianVersion{}),
      .band = performer.attendee->band,
      .ready = performer.offer && performer.is_ready() ? performer.offer->checksum : std::nullopt};
  roster_.list(musician, performer.act, now);
  relay_.report(musician, performer.act, now);
}

void Performers::update(Time now) {
  for (auto& [id, performer] : performers_) {
    if (performer.act != nullptr) watch(performer, now);
    if (performer.next_version && performer.starts.take(1, now))
      performer.version = std::exchange(performer.next_version, std::nullopt);
    publish(performer, now);
    for (const protocol::Notice& notice : std::exchange(performer.notices, {})) {
      WireWriter wire;
      performer.attendee->player->connection().send_reliably(protocol::write_packet(wire, notice));
    }
  }
}

}  // namespace earshot
