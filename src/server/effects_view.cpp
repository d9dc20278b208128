#include "server/effects_view.hpp"

namespace earshot {
namespace {

using Phase = EffectStatus::Phase;

// One client is told of no more effects than this at once. Twice as many may have a priority.
constexpr std::size_t most_heard = 16'384;
// This margin keeps a player on the edge of a range from entering and leaving on every tick.
constexpr float leaving_margin = 1.05F;
// Only a sound this young could be taken by a client for a new one. No slot is reused sooner.
constexpr Time youth = std::chrono::seconds{1};
// A door that shuts on a sound takes about this long.
constexpr Time blocking_fade = std::chrono::milliseconds{100};

bool is_within(const EffectStatus& status, Vec3 at, float margin) {
  const Vec3 offset = status.at - at;
  const float reach = status.range * margin;
  return (status.range == 0 && !status.awaits_place) || dot(offset, offset) < reach * reach;
}

bool is_unchanged(const Heard& heard, const EffectStatus& status, Vec3 at) {
  return heard.state_revision == status.state_revision &&
         heard.motion_revision == status.motion_revision &&
         heard.stop_revision == status.stop_revision && status.phase == Phase::playing &&
         is_within(status, at, leaving_margin);
}

}  // namespace

EffectsView::EffectsView(PlayerId player, Realm& realm)
    : player_{player}, realm_{&realm}, news_{player, realm.options.on_verdict != nullptr} {
  if (realm.options.on_verdict) tracer_ = std::make_unique<Tracer>(player, realm);
}

void EffectsView::refresh(Time now) {
  WorldEffects& world = realm_->world;
  const std::uint64_t mark = world.new_mark();
  std::erase_if(left_, [now](const auto& entry) { return now - entry.second >= youth; });
  const bool listens = realm_->options.hearing && now >= next_listen_;
  if (listens) {
    // Each player's first wait differs, which spreads the host's work over the ticks.
    const auto share = static_cast<int>(is_new_ ? 1 + static_cast<std::uint64_t>(player_) % 8 : 8);
    next_listen_ = now + protocol::to_duration(realm_->options.hearing_interval) * share / 8;
  }

  for (const Heard& heard : heard_) earshot::prefetch(&world.status(heard.slot), 1);
  auto kept = heard_.begin();
  for (Heard& heard : heard_) {
    EffectStatus& status = world.status(heard.slot);
    if (!is_unchanged(heard, status, at_) || player_changed_) {
      if (!follow(heard, status, now)) continue;
    }
    if (listens && !heard.left_out) listen_again(heard, now);
    status.seen_by = mark;
    if (&*kept != &heard) *kept = heard;
    ++kept;
  }
  heard_.erase(kept, heard_.end());

  if (const Entities::Entity* body = entity_ ? world.entities().find(*entity_) : nullptr) {
    for (const std::uint32_t slot : body->effects) consider(slot, mark, is_own(world.effect(slot)));
  }
  world.finder().for_each_candidate(player_, at_, instance_, [&](std::uint32_t slot) {
    const EffectStatus& status = world.status(slot);
    if (status.seen_by != mark) consider(slot, mark, is_within(status, at_, 1));
  });
  if (!overflow_.empty()) displace_faintest(mark, now);
  if (tracer_) trace_the_rest(mark);
  player_changed_ = is_new_ = false;
}

void EffectsView::send(Connection& connection, Time now) {
  auto given_up = news_.send(realm_->world, realm_->table, connection, at_, now);
  if (given_up.empty()) return;
  left_out_ += given_up.size();
  if (tracer_) {
    for (const auto& sound : given_up) tracer_->note_left_out(sound.ticket);
  }
  // One that may have arrived keeps its ticket, so that it gets its stop.
  std::erase_if(given_up, [](const auto& sound) { return sound.was_sent; });
  std::ranges::sort(given_up, {}, &EffectsNews::LeftOut::ticket);
  for (Heard& heard : heard_) {
    if (!std::ranges::binary_search(given_up, heard.ticket, {}, &EffectsNews::LeftOut::ticket))
      continue;
    if (tracer_) tracer_->note_gone(heard.ticket, now);
    heard.ticket = 0;
    heard.left_out = true;
  }
}

void EffectsView::take(const protocol::LengthReport& report) {
  // The limits keep a client that lies from filling the server with sounds that are over.
  constexpr std::size_t most_claims = 256;
  constexpr Time longest_claim = std::chrono::hours{24};
  WorldEffects& world = realm_->world;
  const auto heard = std::ranges::find(heard_, report.ticket, &Heard::ticket);
  if (report.ticket == 0 || heard == heard_.end()) return;
  const SoundId sound = world.id_at(heard->slot);
  std::erase_if(claimed_, [&](SoundId id) { return id == sound || world.find(id) == nullptr; });
  if (claimed_.size() == most_claims) return;
  claimed_.push_back(sound);
  world.claim_length(heard->slot, std::min(report.length, longest_claim));
}

void EffectsView::clear(Time now) {
  for (Heard& heard : heard_) withdraw(heard, {now, Time{0}});
  heard_.clear();
  left_.clear();
  news_.forget_sounds();
}

bool EffectsView::follow(Heard& heard, const EffectStatus& status, Time now) {
  const WorldEffects& world = realm_->world;
  const bool playing = status.phase == Phase::playing;
  const bool too_far =
      playing && !heard.own &&
      (!is_within(status, at_, leaving_margin) || !world.effect(heard.slot).is_in(instance_));
  if (too_far || status.phase == Phase::held ||
      (playing && player_changed_ && heard.own != is_own(world.effect(heard.slot)))) {
    withdraw(heard, {now, Time{0}});
    if (playing && (!too_far || now - world.effect(heard.slot).began < youth))
      left_[heard.slot] = now;
    if (too_far && tracer_) tracer_->note(heard.slot, why_not_sent(heard.slot));
    return false;
  }
  if (heard.ticket == 0) return playing;

  const auto catches_up = [](std::uint16_t& seen, std::uint16_t latest) {
    return std::exchange(seen, latest) != latest;
  };
  if (catches_up(heard.state_revision, status.state_revision)) news_.add_state(heard, world);
  if (catches_up(heard.motion_revision, status.motion_revision) && !heard.own)
    news_.add_motion(heard, world);
  if (catches_up(heard.stop_revision, status.stop_revision)) {
    news_.add_stop(heard.ticket, world.effect(heard.slot).stop.value_or(protocol::Stop{}));
  }
  if (!playing && tracer_) tracer_->note_gone(heard.ticket, now);
  return playing;
}

void EffectsView::consider(std::uint32_t slot, std::uint64_t mark, bool in_range) {
  const EffectStatus& status = realm_->world.status(slot);
  if (!in_range || status.seen_by == mark || status.phase != Phase::playing) return;
  const Effect& effect = realm_->world.effect(slot);
  const bool own = is_own(effect);
  if (!effect.is_for(player_) || (!own && !effect.is_in(instance_))) return;
  if (heard_.size() < most_heard * (own || effect.traits.priority > 0 ? 2 : 1)) {
    admit(slot, mark);
  } else if (!own) {
    overflow_.push_back(slot);
  }
}

void EffectsView::displace_faintest(std::uint64_t mark, Time now) {
  WorldEffects& world = realm_->world;
  using Rank = std::pair<int, float>;
  const auto rank = [&](std::uint32_t slot, float factor) {
    const Effect& effect = world.effect(slot);
    return Rank{effect.traits.priority, factor * audibility(effect, world.status(slot), at_)};
  };
  // Those that are there already count double, so that two near equals do not take turns.
  std::vector<std::pair<Rank, std::size_t>> holders;
  for (std::size_t i = 0; i < heard_.size(); ++i) {
    if (!heard_[i].own) holders.emplace_back(rank(heard_[i].slot, 2), i);
  }
  const Rank faintest = holders.empty() ? Rank{INT32_MAX, 0} : std::ranges::min(holders).first;
  std::vector<std::pair<Rank, std::uint32_t>> challengers;
  for (const std::uint32_t slot : std::exchange(overflow_, {})) {
    if (const Rank own = rank(slot, 1); own > faintest) challengers.emplace_back(own, slot);
  }
  const auto pairs = std::min(std::ssize(holders), std::ssize(challengers));
  std::ranges::partial_sort(holders, holders.begin() + pairs);
  std::ranges::partial_sort(challengers, challengers.begin() + pairs, std::greater{});
  for (std::ptrdiff_t i = 0; i < pairs && challengers[i].first > holders[i].first; ++i) {
    Heard& loser = heard_[holders[i].second];
    withdraw(loser, {now, Time{0}});
    left_[loser.slot] = now;
    if (tracer_) tracer_->note(loser.slot, Fate::over_a_cap);
    admit(challengers[i].second, mark);
    heard_[holders[i].second] = heard_.back();
    heard_.pop_back();
  }
}

void EffectsView::admit(std::uint32_t slot, std::uint64_t mark) {
  realm_->world.status(slot).seen_by = mark;
  Heard& heard = heard_.emplace_back(Heard{
      .slot = slot, .own = is_own(realm_->world.effect(slot)), .again = left_.contains(slot)});
  if (const auto muffle = listen(heard)) {
    heard.muffle = *muffle;
    introduce(heard);
  } else if (tracer_) {
    tracer_->note(slot, Fate::blocked);
  }
}

std::optional<protocol::Muffle> EffectsView::listen(const Heard& heard) const {
  const EffectStatus& status = realm_->world.status(heard.slot);
  if (!realm_->options.hearing || heard.own || status.range == 0 ||
      realm_->world.effect(heard.slot).through_walls) {
    return protocol::Muffle{};
  }
  const Hearing hearing = realm_->options.hearing(player_, realm_->space.host_place(at_),
                                                  realm_->space.host_place(status.at));
  if (!hearing.audible) return std::nullopt;
  if (std::isnan(hearing.volume) || std::isnan(hearing.cutoff)) return heard.muffle;
  return protocol::Muffle::from(hearing.volume, hearing.cutoff);
}

void EffectsView::listen_again(Heard& heard, Time now) {
  const std::optional<protocol::Muffle> muffle = listen(heard);
  if (!muffle) {
    if (heard.ticket != 0 && tracer_) tracer_->note(heard.slot, Fate::blocked);
    withdraw(heard, {now, blocking_fade});
    return;
  }
  const bool changed = std::exchange(heard.muffle, *muffle) != *muffle;
  if (heard.ticket == 0) {
    introduce(heard);
  } else if (changed) {
    news_.add_muffle(heard, realm_->world);
  }
}

void EffectsView::introduce(Heard& heard) {
  const EffectStatus& status = realm_->world.status(heard.slot);
  heard = {.ticket = ++last_ticket_,
           .slot = heard.slot,
           .state_revision = status.state_revision,
           .motion_revision = status.motion_revision,
           .stop_revision = status.stop_revision,
           .muffle = heard.muffle,
           .own = heard.own,
           .again = heard.again};
  if (const auto stop = realm_->world.effect(heard.slot).stop) news_.add_stop(heard.ticket, *stop);
  news_.add_start(heard, realm_->world);
  if (tracer_) tracer_->note_sent(heard.slot, heard.ticket);
}

void EffectsView::withdraw(Heard& heard, protocol::Stop stop) {
  if (heard.ticket == 0) return;
  news_.add_exit(heard.ticket, stop);
  if (tracer_) tracer_->note_gone(heard.ticket, stop.time);
  heard.ticket = 0;
  heard.again = true;
}

Fate EffectsView::why_not_sent(std::uint32_t slot) const {
  const Effect& effect = realm_->world.effect(slot);
  const EffectStatus& status = realm_->world.status(slot);
  if (!effect.is_for(player_)) return Fate::not_in_audience;
  if (!effect.is_in(instance_)) return Fate::other_instance;
  if (status.awaits_place) return Fate::no_place;
  if (!is_within(status, at_, 1)) return Fate::out_of_range;
  return status.phase == Phase::over ? Fate::stopped : Fate::over_a_cap;
}

void EffectsView::trace_the_rest(std::uint64_t mark) {
  WorldEffects& world = realm_->world;
  const auto trace = [&](std::uint32_t slot) {
    const EffectStatus& status = world.status(slot);
    if (status.seen_by != mark && status.phase != Phase::held)
      tracer_->note(slot, why_not_sent(slot));
  };
  if (is_new_) {
    world.for_each_slot([&](std::uint32_t slot) {
      if (world.status(slot).phase != Phase::over) trace(slot);
    });
  } else {
    std::ranges::for_each(world.just_begun(), trace);
  }
}

}  // namespace earshot
