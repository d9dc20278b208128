// What the server has said of each effect. effect_player_voices.cpp acts on it.

#include "client/effect_player.hpp"

#include <fmt/format.h>

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_records = 262'144;
// A new sound that is older than this was walked into, not delayed by a lost packet.
constexpr Time oldest_repeat = 120ms;

}  // namespace

Result<void> EffectPlayer::check(const protocol::StatePacket& packet) const {
  if (std::max(records_.size(), changes_.size()) + packet.messages.size() > most_records) {
    return fail(Errc::over_limit,
                fmt::format("the server sent more than {} sounds at once", most_records));
  }
  std::vector<SoundIndex> named_here;
  for (const protocol::Message& message : packet.messages) {
    const auto* state = std::get_if<protocol::SoundState>(&message);
    if (state == nullptr || names_.contains(state->index)) continue;
    if (state->name) {
      if (const auto name = AssetName::parse(state->name->text); !name) return fail(name.error());
      named_here.push_back(state->index);
    } else if (std::ranges::count(named_here, state->index) == 0) {
      return fail(Errc::bad_packet, "the server played a sound that it never named");
    }
  }
  return {};
}

Time EffectPlayer::take(const protocol::StatePacket& packet) {
  Time oldest{0};
  for (const protocol::Message& message : packet.messages) {
    if (const auto* state = std::get_if<protocol::SoundState>(&message)) {
      oldest = std::max(oldest, take(*state, packet));
    } else if (const auto* moved = std::get_if<protocol::SoundMoved>(&message)) {
      move(record(moved->ticket, packet.context.time), moved->motion, packet);
    } else if (const auto* stopped = std::get_if<protocol::SoundStopped>(&message)) {
      stop(record(stopped->ticket, packet.context.time), stopped->stop);
    }
  }
  return oldest;
}

Result<void> EffectPlayer::precache(const protocol::PrecachePacket& packet) {
  std::vector<AssetName> names;
  for (const auto& entry : packet.entries) {
    auto name = AssetName::parse(entry.name);
    if (!name) return fail(name.error());
    names.push_back(std::move(*name));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    // An index names one file for good, which bounds what a server can make a client register.
    SoundLibrary::Asset*& asset = precached_[packet.entries[i].index];
    if (asset == nullptr) library_.preload(*(asset = &library_.find(names[i])));
  }
  return {};
}

void EffectPlayer::clear() {
  for (auto& [ticket, sound] : records_) {
    if (sound.phase == Phase::waiting || sound.phase == Phase::playing) finish(sound, Time{0});
  }
  std::ranges::fill(by_voice_, nullptr);
  waiting_.clear();
  moving_.clear();
  changes_.clear();
  forgettable_.clear();
  records_.clear();
  names_.clear();
  precached_.clear();
}

EffectPlayer::Record& EffectPlayer::record(protocol::Ticket ticket, Time now) {
  const auto [found, is_new] = records_.try_emplace(ticket);
  if (is_new) {
    found->second.ticket = ticket;
    forget_later(found->second, now);
  }
  return found->second;
}

EffectPlayer::Record* EffectPlayer::find(protocol::Ticket ticket) {
  const auto found = records_.find(ticket);
  return found == records_.end() ? nullptr : &found->second;
}

void EffectPlayer::forget_later(Record& record, Time from) {
  record.forget_at = from + 2 * oldest_packet;
  forgettable_.emplace_hint(forgettable_.end(), record.forget_at, record.ticket);
}

Time EffectPlayer::take(const protocol::SoundState& state, const protocol::StatePacket& packet) {
  Name& name = names_[state.index];
  if (name.asset == nullptr && state.name) {
    name = {&library_.find(AssetName::parse(state.name->text).value()),
            state.name->usual.applied_to({})};
  }

  Record& sound = record(state.ticket, packet.context.time);
  if (sound.phase == Phase::over || packet.sequence < sound.state_sequence) return Time{0};
  sound.state_sequence = packet.sequence;
  const bool is_new = sound.phase == Phase::undescribed;
  if (is_new) {
    sound.phase = Phase::waiting;
    sound.asset = name.asset;
    library_.acquire(*sound.asset);
    waiting_.push_back(&sound);
    ++live_count_;
  }

  const protocol::Traits traits = state.traits.applied_to(name.usual);
  if (sound.phase == Phase::playing && traits != sound.traits) {
    changes_.emplace(packet.context.time, Change{sound.ticket, traits});
  }
  sound.traits = traits;
  sound.anchor = state.anchor;
  set_entity(sound, state.entity);
  if (state.motion) move(sound, *state.motion, packet);

  const Time age = packet.context.time - state.anchor.time;
  return is_new && age <= oldest_repeat ? age : Time{0};
}

void EffectPlayer::move(Record& record, const protocol::Motion& motion,
                        const protocol::StatePacket& packet) {
  if (record.phase == Phase::over || packet.sequence < record.motion_sequence) return;
  record.motion_sequence = packet.sequence;
  record.track.add(motion, packet.context.time);
  if (record.phase == Phase::playing && !std::exchange(record.moving, true))
    moving_.push_back(&record);
}

void EffectPlayer::stop(Record& record, protocol::Stop stop) {
  if (record.stop && record.stop->end() <= stop.end()) return;
  record.stop = stop;
  if (record.phase == Phase::playing) release(record);
}

void EffectPlayer::set_entity(Record& record, std::optional<EntityId> id) {
  if (record.entity == id) return;
  const auto position = [](Record* each) -> std::size_t& { return each->place_on_entity; };
  if (record.entity) {
    Entity& old = entities_[*record.entity];
    old.records.remove(&record, position);
    if (old.records.empty() && !old.at) entities_.erase(*record.entity);
  }
  record.entity = id;
  if (id) entities_[*id].records.add(&record, position);
  record.placed_by_host = host_place(record).has_value();
}

void EffectPlayer::place_entity(EntityId id, Vec3 at) {
  Entity& entity = entities_[id];
  entity.at = at;
  for (Record* record : entity.records) {
    record->placed_by_host = true;
    mixer_.set_position(record->voice, at);
  }
}

void EffectPlayer::remove_entity(EntityId id) {
  const auto found = entities_.find(id);
  if (found == entities_.end()) return;
  const std::optional<Vec3> last = found->second.at;
  for (Record* record : found->second.records) {
    record->entity.reset();
    record->placed_by_host = false;
    if (last) {
      record->track = {};
      record->track.add({protocol::Point::nearest(*last)}, Time{0});
    } else if (record->track.empty()) {
      stop(*record, {record->anchor.time, Time{0}});  // It was waiting for a place, and gets none.
    }
  }
  entities_.erase(found);
}

}  // namespace earshot
