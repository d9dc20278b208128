#include "effects/server/effects_outbox.hpp"

#include <algorithm>

namespace earshot {
namespace {

// With more items than this, a tick may run out of packets, and what matters should go first.
constexpr std::size_t crowded = 1024;

/// A step from one tick to the next needs no starting point, if the client knows the sound.
void set_motion(protocol::Motion& motion, const Effect& effect, Time now, bool known) {
  const Glide path = effect.path.value_or(Glide{});
  motion.to = protocol::Point::nearest(path.to);
  const bool has_jumped = effect.jumped_at > now - protocol::oldest_packet;
  if (!has_jumped && (path.arrive < now || path.from == path.to || (!known && path.arrive == now)))
    return;
  motion.transit = {
      .arrive = path.arrive,
      .travel = std::min(path.arrive - path.depart, protocol::longest_request),
      .from = path.arrive > now ? std::optional{protocol::Point::nearest(path.from)} : std::nullopt,
      .jumped_at = has_jumped ? std::optional{effect.jumped_at} : std::nullopt};
}

}  // namespace

void EffectsOutbox::add(Kind kind, const HeardEffect& heard, const EffectStore& store) {
  const Effect& effect = store.effect(heard.slot);
  earshot::prefetch(&effect, sizeof(effect));  // For `send`.
  Item& item = items_.emplace_back();
  item.kind = kind;
  item.priority = heard.own ? std::int16_t{INT16_MAX} : effect.traits.priority;
  item.index = effect.index;
  item.sound = store.id_at(heard.slot);
  item.heard = heard;
}

void EffectsOutbox::add_stop(protocol::NetSoundId net_id, protocol::Stop stop) {
  items_.push_back({.kind = Kind::stop, .priority = INT16_MAX, .heard = {net_id}, .stop = stop});
}

void EffectsOutbox::add_exit(protocol::NetSoundId net_id, protocol::Stop stop) {
  add_stop(net_id, stop);
  exits_.push_back(net_id);
}

void EffectsOutbox::add_cancellation(protocol::PredictionCancelled cancellation) {
  items_.push_back({.kind = Kind::cancellation,
                    .has_ended = cancellation.has_ended,
                    .priority = INT16_MAX,
                    .number = static_cast<std::uint64_t>(cancellation.key)});
}

void EffectsOutbox::add_name(SoundIndex index) {
  if (name_state(index) != NameState::unsent) return;
  name_state(index) = NameState::on_its_way;
  items_.push_back({.kind = Kind::name, .index = index});
}

EffectsOutbox::NameState& EffectsOutbox::name_state(SoundIndex index) {
  const auto at = static_cast<std::size_t>(index);
  if (at >= names_.size()) names_.resize(at + 1);
  return names_[at];
}

std::vector<EffectsOutbox::LeftOut> EffectsOutbox::send(EffectStore& store, const SoundTable& table,
                                                        Connection& connection,
                                                        const Places& listener, Time now) {
  std::vector<LeftOut> left_out;
  drop_settled(store, connection, now, left_out);
  pace_backlog(store, listener, now);
  if (items_.size() > crowded) std::ranges::stable_sort(items_, std::greater{}, &Item::priority);
  const bool is_rationed = connection.rate().limit() > 0;
  const float most_fullness = is_rationed ? ration(store, connection, listener, now) : 0;

  for (Item& item : items_) {
    if (item.due == ResendState::Due::no || !connection.has_room()) continue;
    if (is_rationed) {
      // Sizes were only guessed, so what was chosen may run a little over.
      constexpr float overdraft = 0.25;
      const bool has_room = item.least_fullness <= most_fullness &&
                            connection.fullness() > item.least_fullness - overdraft;
      if (const auto fate = reason_to_give_up(item, store, has_room, now)) {
        left_out.push_back({item.heard.net_id, item.resends.was_sent(), *fate});
        item.sound = {};  // It is dropped on the next tick.
        continue;
      }
      if (!has_room) continue;
    }
    if (const auto packet = write(item, store, table, connection, now))
      item.resends.sent(*packet, now);
  }
  return left_out;
}

/// Drops what has arrived or is out of date, and finds what is due of the rest.
void EffectsOutbox::drop_settled(EffectStore& store, const Connection& connection, Time now,
                                 std::vector<LeftOut>& left_out) {
  std::ranges::sort(exits_);
  const bool has_packet = !items_.empty() && !items_.back().resends.was_sent();
  auto kept = items_.begin();
  for (Item& item : items_) {
    if (item.resends.arrived(connection)) {
      if (item.kind == Kind::state || item.kind == Kind::name)
        name_state(item.index) = NameState::known;
      backlog_window_ += item.is_paced ? 1 : 0;
      continue;
    }
    if (traced_ && item.kind == Kind::state && item.sound != SoundId{} &&
        store.find(item.sound) == nullptr)
      left_out.push_back({item.heard.net_id, /*was_sent=*/true, Fate::too_late});
    if (is_outdated(item, store)) continue;
    item.due = item.resends.due_on(connection, now, item.is_start, has_packet);
    if (&*kept != &item) *kept = item;
    ++kept;
  }
  items_.erase(kept, items_.end());
  exits_.clear();
}

bool EffectsOutbox::is_outdated(const Item& item, EffectStore& store) const {
  if (item.kind > Kind::muffle) return false;
  if (store.find(item.sound) == nullptr || std::ranges::binary_search(exits_, item.heard.net_id))
    return true;
  const EffectStatus& status = store.status(item.sound.slot);
  return (item.kind == Kind::state && item.heard.state_revision != status.state_revision) ||
         (item.kind == Kind::motion && item.heard.motion_revision != status.motion_revision) ||
         (item.kind == Kind::parameters &&
          item.heard.parameter_revision != status.parameter_revision);
}

std::optional<protocol::Sequence> EffectsOutbox::write(const Item& item, const EffectStore& store,
                                                       const SoundTable& table,
                                                       Connection& connection, Time now) {
  const HeardEffect& heard = item.heard;
  switch (item.kind) {
    case Kind::state:
      return write_state(describe(item, store.effect(heard.slot), table, now), table, connection);
    case Kind::motion: {
      protocol::SoundMoved moved{heard.net_id};
      set_motion(moved.motion, store.effect(heard.slot), now, /*known=*/true);
      return connection.add(moved);
    }
    case Kind::parameters:
      return connection.add(
          protocol::SoundParameters{heard.net_id, store.effect(heard.slot).parameters});
    case Kind::muffle:
      return connection.add(protocol::SoundMuffled{heard.net_id, item.number, heard.muffle});
    case Kind::stop:
      return connection.add(protocol::SoundStopped{heard.net_id, item.stop});
    case Kind::cancellation:
      return connection.add(
          protocol::PredictionCancelled{PredictionKey{item.number}, item.has_ended});
    case Kind::name:
      return connection.add(protocol::SoundNamed{item.index, table.wire_name(item.index)});
  }
  return std::nullopt;
}

protocol::SoundState EffectsOutbox::describe(const Item& item, const Effect& effect,
                                             const SoundTable& table, Time now) const {
  const HeardEffect& heard = item.heard;
  protocol::SoundState state;
  state.net_id = heard.net_id;
  state.index = effect.index;
  if (const auto& usual = table[effect.index].usual)
    state.traits.note_changes(*usual, effect.traits);
  state.anchor = effect.anchor;
  state.draw = effect.draw;
  if (!effect.parameters.empty()) state.extras.parameters = effect.parameters;
  state.extras.own = heard.own;
  state.extras.traced = traced_;
  state.extras.muffle = heard.muffle;
  if (heard.again) state.anchor = effect.timeline().anchor_moved_to(now);
  if (effect.predicted && effect.predicted->player == player_)
    state.extras.prediction = effect.predicted->key;
  if (heard.own && names_own_entities_) state.entity = effect.entity;
  if (heard.own) return state;
  if (effect.follows_entity) state.entity = effect.entity;
  if (effect.path) set_motion(state.motion.emplace(), effect, now, /*known=*/!item.is_start);
  state.extras.cone = effect.cone;
  return state;
}

std::optional<protocol::Sequence> EffectsOutbox::write_state(protocol::SoundState&& state,
                                                             const SoundTable& table,
                                                             Connection& connection) {
  const SoundIndex index = state.index;
  if (name_state(index) == NameState::known) return connection.add(state);
  if (named_in_ == connection.open_sequence() && std::ranges::count(named_, index) > 0 &&
      connection.add_to_open_packet(state)) {
    return named_in_;
  }
  state.name = table.wire_name(index);
  const auto packet = connection.add(state);
  if (packet) {
    if (std::exchange(named_in_, *packet) != *packet) named_.clear();
    named_.push_back(index);
  }
  return packet;
}

}  // namespace earshot
