#include "server/effects_news.hpp"

#include <algorithm>

namespace earshot {
namespace {

// With more news than this, a tick may run out of packets, and what matters should go first.
constexpr std::size_t crowded = 1024;

/// A step from one tick to the next needs no starting point, if the client knows the sound.
protocol::Motion to_motion(const Glide& path, Time now, bool known) {
  protocol::Motion motion{protocol::Point::nearest(path.to)};
  if (path.arrive < now || path.from == path.to || (!known && path.arrive == now)) return motion;
  motion.journey = {.arrive = path.arrive,
                    .travel = std::min(path.arrive - path.depart, protocol::longest_request),
                    .from = path.arrive > now ? std::optional{protocol::Point::nearest(path.from)}
                                              : std::nullopt};
  return motion;
}

}  // namespace

void EffectsNews::add(Kind kind, const Heard& heard, const WorldEffects& world) {
  const Effect& effect = world.effect(heard.slot);
  earshot::prefetch(&effect, sizeof(effect));  // For `send`.
  news_.push_back({.kind = kind,
                   .priority = heard.own ? std::int16_t{INT16_MAX} : effect.traits.priority,
                   .index = effect.index,
                   .sound = world.id_at(heard.slot),
                   .heard = heard});
}

void EffectsNews::add_stop(protocol::Ticket ticket, protocol::Stop stop) {
  news_.push_back({.kind = Kind::stop, .priority = INT16_MAX, .heard = {ticket}, .stop = stop});
}

void EffectsNews::add_exit(protocol::Ticket ticket, protocol::Stop stop) {
  add_stop(ticket, stop);
  exits_.push_back(ticket);
}

void EffectsNews::add_cancellation(protocol::PredictionCancelled cancellation) {
  news_.push_back({.kind = Kind::cancellation,
                   .has_ended = cancellation.has_ended,
                   .priority = INT16_MAX,
                   .number = static_cast<std::uint64_t>(cancellation.key)});
}

void EffectsNews::add_name(SoundIndex index) {
  if (name_state(index) != NameState::unsent) return;
  name_state(index) = NameState::on_its_way;
  news_.push_back({.kind = Kind::name, .index = index});
}

EffectsNews::NameState& EffectsNews::name_state(SoundIndex index) {
  const auto at = static_cast<std::size_t>(index);
  if (at >= names_.size()) names_.resize(at + 1);
  return names_[at];
}

std::vector<EffectsNews::LeftOut> EffectsNews::send(WorldEffects& world, const SoundTable& table,
                                                    Connection& connection, Vec3 listener,
                                                    Time now) {
  drop_settled(world, connection, now);
  if (news_.size() > crowded) std::ranges::stable_sort(news_, std::greater{}, &News::priority);
  const bool is_rationed = connection.rate().limit() > 0;
  const float most_fullness = is_rationed ? ration(world, connection, listener) : 0;

  std::vector<LeftOut> left_out;
  for (News& news : news_) {
    if (news.due == Attempts::Due::no || !connection.has_room()) continue;
    if (is_rationed) {
      // Sizes were only guessed, so what was chosen may run a little over.
      constexpr float overdraft = 0.25;
      const bool has_room = news.least_fullness <= most_fullness &&
                            connection.fullness() > news.least_fullness - overdraft;
      if (is_given_up(news, world, has_room, now)) {
        left_out.push_back({news.heard.ticket, news.attempts.was_sent()});
        news.sound = {};  // It is dropped on the next tick.
        continue;
      }
      if (!has_room) continue;
    }
    if (const auto carrier = write(news, world, table, connection, now))
      news.attempts.sent(*carrier, now);
  }
  return left_out;
}

/// Drops what has arrived or is out of date, and finds what is due of the rest.
void EffectsNews::drop_settled(WorldEffects& world, const Connection& connection, Time now) {
  std::ranges::sort(exits_);
  const bool has_packet = !news_.empty() && !news_.back().attempts.was_sent();
  auto kept = news_.begin();
  for (News& news : news_) {
    if (news.attempts.arrived(connection)) {
      if (news.kind == Kind::state || news.kind == Kind::name)
        name_state(news.index) = NameState::known;
      continue;
    }
    if (is_outdated(news, world)) continue;
    news.due = news.attempts.due(connection, now, news.is_start, has_packet);
    if (&*kept != &news) *kept = news;
    ++kept;
  }
  news_.erase(kept, news_.end());
  exits_.clear();
}

bool EffectsNews::is_outdated(const News& news, WorldEffects& world) const {
  if (news.kind > Kind::muffle) return false;
  if (world.find(news.sound) == nullptr || std::ranges::binary_search(exits_, news.heard.ticket))
    return true;
  const EffectStatus& status = world.status(news.sound.slot);
  return (news.kind == Kind::state && news.heard.state_revision != status.state_revision) ||
         (news.kind == Kind::motion && news.heard.motion_revision != status.motion_revision);
}

std::optional<protocol::Sequence> EffectsNews::write(const News& news, const WorldEffects& world,
                                                     const SoundTable& table,
                                                     Connection& connection, Time now) {
  const Heard& heard = news.heard;
  switch (news.kind) {
    case Kind::state:
      return write_state(describe(heard, world.effect(heard.slot), table, now), table, connection);
    case Kind::motion:
      return connection.add(protocol::SoundMoved{
          heard.ticket, to_motion(world.effect(heard.slot).path.value_or(Glide{}), now, true)});
    case Kind::muffle:
      return connection.add(protocol::SoundMuffled{heard.ticket, news.number, heard.muffle});
    case Kind::stop:
      return connection.add(protocol::SoundStopped{heard.ticket, news.stop});
    case Kind::cancellation:
      return connection.add(
          protocol::PredictionCancelled{PredictionKey{news.number}, news.has_ended});
    case Kind::name:
      return connection.add(protocol::SoundNamed{news.index, table.wire_name(news.index)});
  }
  return std::nullopt;
}

protocol::SoundState EffectsNews::describe(const Heard& heard, const Effect& effect,
                                           const SoundTable& table, Time now) const {
  protocol::SoundState state{
      .ticket = heard.ticket,
      .index = effect.index,
      .traits = protocol::TraitChanges::between(table[effect.index].usual.value_or(effect.traits),
                                                effect.traits),
      .anchor = effect.anchor,
      .extras = {.own = heard.own, .traced = traced_, .muffle = heard.muffle}};
  if (heard.again) state.anchor = effect.anchor_moved_to(now);
  if (effect.predicted && effect.predicted->player == player_)
    state.extras.prediction = effect.predicted->key;
  if (heard.own) return state;
  if (effect.follows_entity) state.entity = effect.entity;
  if (effect.path) state.motion = to_motion(*effect.path, now, false);
  state.extras.cone = effect.cone;
  return state;
}

std::optional<protocol::Sequence> EffectsNews::write_state(protocol::SoundState state,
                                                           const SoundTable& table,
                                                           Connection& connection) {
  const SoundIndex index = state.index;
  if (name_state(index) == NameState::known) return connection.add(std::move(state));
  if (named_in_ == connection.open_sequence() && std::ranges::count(named_, index) > 0 &&
      connection.add_to_open_packet(state)) {
    return named_in_;
  }
  state.name = table.wire_name(index);
  const auto carrier = connection.add(std::move(state));
  if (carrier) {
    if (std::exchange(named_in_, *carrier) != *carrier) named_.clear();
    named_.push_back(index);
  }
  return carrier;
}

}  // namespace earshot
