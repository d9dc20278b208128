#include "server/effects_view.hpp"

#include <algorithm>

namespace earshot {
namespace {

using Phase = EffectStatus::Phase;

// One client is told of no more effects than this at once. Twice as many may have a priority.
constexpr std::size_t most_heard = 16'384;
// With more news than this, a tick may run out of packets, and what matters should go first.
constexpr std::size_t crowded = 1024;

bool is_within(const EffectStatus& status, Vec3 at, float margin) {
  const Vec3 offset = status.at - at;
  const float reach = status.range * margin;
  return status.range == 0 || dot(offset, offset) < reach * reach;
}

/// A step from one tick to the next needs no starting point, if the client knows the sound.
protocol::Motion to_motion(const Glide& path, Time now, bool known) {
  protocol::Motion motion{protocol::Point::nearest(path.to)};
  if (path.arrive < now || path.from == path.to || (!known && path.arrive == now)) return motion;
  motion.journey = {.arrive = path.arrive,
                    .travel = std::min(path.arrive - path.depart, longest_request)};
  if (path.arrive > now) motion.journey->from = protocol::Point::nearest(path.from);
  return motion;
}

}  // namespace

void EffectsView::refresh(WorldEffects& world, PlayerId player, Vec3 at, Time now) {
  const std::uint64_t mark = world.new_mark();
  just_left_.clear();
  std::size_t kept = 0;
  for (Heard& heard : heard_) {
    world.status(heard.slot).seen_by = mark;
    if (follow(heard, world, at, now)) heard_[kept++] = heard;
  }
  heard_.resize(kept);

  world.finder().for_each_candidate(player, at, [&](std::uint32_t slot) {
    const EffectStatus& status = world.status(slot);
    if (status.seen_by != mark && status.phase == Phase::playing && is_within(status, at, 1)) {
      enter(slot, world);
    }
  });
}

bool EffectsView::follow(Heard& heard, WorldEffects& world, Vec3 at, Time now) {
  const EffectStatus& status = world.status(heard.slot);
  // The margin keeps a player on the edge from entering and leaving on every tick.
  if (status.phase == Phase::held ||
      (status.phase == Phase::playing && !is_within(status, at, 1.05F))) {
    news_.push_back({.kind = News::Kind::stop, .ticket = heard.ticket, .stop = {now, Time{0}}});
    just_left_.push_back(heard.ticket);
    return false;
  }
  const bool changed =
      std::exchange(heard.state_revision, status.state_revision) != status.state_revision;
  const bool moved =
      std::exchange(heard.motion_revision, status.motion_revision) != status.motion_revision;
  const bool stopped =
      std::exchange(heard.stop_revision, status.stop_revision) != status.stop_revision;
  if (changed) tell(News::Kind::state, heard, world);
  if (moved) tell(News::Kind::motion, heard, world);
  if (stopped) tell(News::Kind::stop, heard, world);
  return status.phase == Phase::playing;
}

void EffectsView::enter(std::uint32_t slot, WorldEffects& world) {
  const Effect& effect = world.effect(slot);
  if (heard_.size() >= most_heard * (effect.traits.priority > 0 ? 2 : 1)) return;
  const EffectStatus& status = world.status(slot);
  heard_.push_back(
      {++last_ticket_, slot, status.state_revision, status.motion_revision, status.stop_revision});
  if (effect.stop) tell(News::Kind::stop, heard_.back(), world);
  tell(News::Kind::state, heard_.back(), world);
}

void EffectsView::tell(News::Kind kind, const Heard& heard, const WorldEffects& world) {
  const Effect& effect = world.effect(heard.slot);
  news_.push_back(
      {.kind = kind,
       .revision = kind == News::Kind::state ? heard.state_revision : heard.motion_revision,
       .priority = effect.traits.priority,
       .index = effect.index,
       .ticket = heard.ticket,
       .sound = world.id_at(heard.slot),
       .stop = effect.stop.value_or(protocol::Stop{})});
}

void EffectsView::send(WorldEffects& world, const SoundTable& table, Connection& connection,
                       Time now) {
  const auto urgency = [](const News& news) {
    return news.kind == News::Kind::stop ? INT32_MAX : int{news.priority};
  };
  if (news_.size() > crowded) std::ranges::stable_sort(news_, std::greater{}, urgency);
  std::size_t kept = 0;
  for (News& news : news_) {
    if (pass_on(news, world, table, connection, now)) news_[kept++] = news;
  }
  news_.erase(news_.begin() + static_cast<std::ptrdiff_t>(kept), news_.end());
}

bool EffectsView::is_outdated(const News& news, WorldEffects& world) const {
  if (news.kind == News::Kind::stop) return false;
  if (world.find(news.sound) == nullptr || std::ranges::binary_search(just_left_, news.ticket)) {
    return true;
  }
  const EffectStatus& status = world.status(news.sound.slot);
  return news.revision !=
         (news.kind == News::Kind::state ? status.state_revision : status.motion_revision);
}

bool EffectsView::pass_on(News& news, WorldEffects& world, const SoundTable& table,
                          Connection& connection, Time now) {
  if (news.attempts.arrived(connection)) {
    const auto name = static_cast<std::size_t>(news.index);
    if (news.kind == News::Kind::state) {
      if (name >= has_name_.size()) has_name_.resize(name + 1);
      has_name_[name] = true;
    }
    return false;
  }
  if (is_outdated(news, world)) return false;
  if (!news.attempts.is_due(connection, now)) return true;

  std::optional<protocol::Sequence> carrier;
  if (news.kind == News::Kind::stop) {
    carrier = connection.add(protocol::SoundStopped{news.ticket, news.stop});
  } else if (const Effect& effect = world.effect(news.sound.slot); news.kind == News::Kind::state) {
    carrier = send_state(news, effect, table, connection, now);
  } else if (effect.path) {
    carrier = connection.add(protocol::SoundMoved{news.ticket, to_motion(*effect.path, now, true)});
  }
  if (carrier) news.attempts.sent(*carrier, now);
  return true;
}

std::optional<protocol::Sequence> EffectsView::send_state(const News& news, const Effect& effect,
                                                          const SoundTable& table,
                                                          Connection& connection, Time now) {
  const SoundTable::Entry& entry = table[effect.index];
  const protocol::Traits usual = entry.usual.value_or(effect.traits);
  protocol::Message message{protocol::SoundState{
      .ticket = news.ticket,
      .index = effect.index,
      .traits = protocol::TraitChanges::between(usual, effect.traits),
      .anchor = effect.anchor,
      .entity = effect.entity,
      .motion = effect.path ? std::optional{to_motion(*effect.path, now, false)} : std::nullopt}};

  const auto name = static_cast<std::size_t>(effect.index);
  if (name < has_name_.size() && has_name_[name]) return connection.add(message);
  if (named_in_ == connection.open_sequence() && std::ranges::count(named_, effect.index) > 0 &&
      connection.add_to_open_packet(message)) {
    return named_in_;
  }
  std::get<protocol::SoundState>(message).name = {entry.name.text(),
                                                  protocol::TraitChanges::between({}, usual)};
  const auto carrier = connection.add(message);
  if (carrier) {
    if (std::exchange(named_in_, *carrier) != *carrier) named_.clear();
    named_.push_back(effect.index);
  }
  return carrier;
}

}  // namespace earshot
