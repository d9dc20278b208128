// Keeps the records of what the server has said.

#include "effects/client/effect_player.hpp"

#include <fmt/format.h>

namespace earshot {
namespace {

// A new sound older than this has come into range, and was not delayed by a lost packet.
constexpr Time oldest_repeat = std::chrono::milliseconds{120};

}  // namespace

Result<void> EffectPlayer::check(Messages messages) const {
  if (std::max(records_.size() + finished_.group_count(), changes_.size() + far_changes_.size()) +
          messages.size() >
      most_records) {
    return fail(Errc::over_limit,
                fmt::format("the server sent more than {} sounds at once", most_records));
  }
  std::vector<SoundIndex> named_here;
  for (const protocol::EffectMessage& message : messages) {
    const protocol::Name* name = nullptr;
    if (const auto* named = std::get_if<protocol::SoundNamed>(&message)) {
      name = &named->name;
      named_here.push_back(named->index);
    } else if (const auto* state = std::get_if<protocol::SoundState>(&message)) {
      if (state->name) {
        name = &*state->name;
        named_here.push_back(state->index);
      } else if (!names_.contains(state->index) &&
                 std::ranges::count(named_here, state->index) == 0) {
        return fail(Errc::bad_packet, "the server played a sound that it never named");
      }
    }
    if (name == nullptr) continue;
    if (const auto parsed = AssetName::parse(name->text); !parsed) return fail(parsed.error());
  }
  return {};
}

Time EffectPlayer::handle(const protocol::StateHeader& packet, Messages messages) {
  const Time sent = packet.context.time;
  Time oldest{0};
  for (const protocol::EffectMessage& message : messages) {
    if (const auto* state = std::get_if<protocol::SoundState>(&message)) {
      oldest = std::max(oldest, handle(*state, packet));
    } else if (const auto* moved = std::get_if<protocol::SoundMoved>(&message)) {
      if (Record* sound = provisional_record(moved->net_id, sent))
        move(*sound, moved->motion, packet);
    } else if (const auto* stopped = std::get_if<protocol::SoundStopped>(&message)) {
      if (Record* sound = provisional_record(stopped->net_id, sent)) stop(*sound, stopped->stop);
    } else if (const auto* muffled = std::get_if<protocol::SoundMuffled>(&message)) {
      if (Record* sound = provisional_record(muffled->net_id, sent))
        muffle(*sound, muffled->serial, muffled->muffle);
    } else if (const auto* named = std::get_if<protocol::SoundNamed>(&message)) {
      learn_name(named->index, named->name);
    } else if (const auto* cancelled = std::get_if<protocol::PredictionCancelled>(&message)) {
      cancel(cancelled->key, /*unless_confirmed=*/cancelled->has_ended);
    } else if (const auto* environment = std::get_if<protocol::EnvironmentSet>(&message)) {
      server_mix_.handle(*environment, packet);
    } else if (const auto* snapshots = std::get_if<protocol::SnapshotsSet>(&message)) {
      server_mix_.handle(*snapshots, packet);
    }
  }
  return oldest;
}

Result<void> EffectPlayer::precache(const protocol::PrecachePacket& packet) {
  for (const auto& entry : packet.entries) {
    if (const auto name = AssetName::parse(entry.name); !name && !entry.name.empty())
      return fail(name.error());
  }
  for (const auto& entry : packet.entries) {
    SoundLibrary::Asset* asset = asset_of(entry.index);
    if (entry.name.empty()) {
      if (asset != nullptr) library_.unload(*asset);
      continue;
    }
    // An index names one file permanently, which bounds what a server can make a client register.
    if (asset == nullptr) asset = &library_.find(AssetName::parse(entry.name).value());
    library_.precache(*(precached_[entry.index] = asset));
  }
  return {};
}

void EffectPlayer::clear() {
  for (auto& [net_id, sound] : records_) {
    if (sound.is_live()) finish(sound, Fate::stopped);
  }
  for (auto* list : {&waiting_, &moving_, &turning_, &merged_, &by_voice_}) list->clear();
  merged_loops_.clear();
  newest_.reset();
  server_mix_.clear();
  names_.clear();
  for (const auto& [index, asset] : precached_) library_.end_precache(*asset);
  precached_.clear();
  records_.clear();
  watched_.clear();
  just_finished_.clear();
  finished_ = {};
  changes_ = far_changes_ = {};
  forgettable_.clear();
  fates_.clear();
  lengths_.clear();
  predictions_.clear();
  unconfirmed_loops_.clear();
  local_channels_.clear();
  events_.clear();
}

EffectRecord* EffectPlayer::record(NetSoundId net_id) {
  if (Record* known = find(net_id)) return known;
  if (finished_.contains(net_id)) return nullptr;
  Record& added = records_[net_id];
  added.net_id = net_id;
  return &added;
}

EffectRecord* EffectPlayer::provisional_record(NetSoundId net_id, Time now) {
  const std::size_t count = records_.size();
  Record* const sound = record(net_id);
  if (sound != nullptr && records_.size() > count) forget_later(*sound, now);
  return sound;
}

EffectRecord* EffectPlayer::find(NetSoundId net_id) {
  const auto found = records_.find(net_id);
  return found == records_.end() ? nullptr : &found->second;
}

void EffectPlayer::forget_later(Record& record, Time from) {
  record.forget_at = from + memory;
  forgettable_.emplace_hint(forgettable_.end(), record.forget_at, record.net_id);
}

void EffectPlayer::forget(Time newest) {
  for (const NetSoundId net_id : just_finished_) {
    records_.erase(net_id);
    if (net_id < protocol::first_local_id) finished_.add(net_id, newest + memory);
  }
  just_finished_.clear();
  finished_.forget(newest);
  for (; !forgettable_.empty() && forgettable_.begin()->first <= newest;
       forgettable_.erase(forgettable_.begin())) {
    const Record* const old = find(forgettable_.begin()->second);
    if (old == nullptr || old->forget_at > newest || old->is_live()) continue;
    if (const auto key = old->prediction) predictions_.erase(*key);
    records_.erase(forgettable_.begin()->second);
  }
  events_.erase(events_.begin(),
                events_.lower_bound({newest - protocol::oldest_packet, EntityId{}}));
  std::erase_if(local_channels_,
                [this](const auto& entry) { return find(entry.second) == nullptr; });
}

const EffectPlayer::Name& EffectPlayer::learn_name(SoundIndex index,
                                                   const std::optional<protocol::Name>& name) {
  Name& known = names_[index];
  if (known.asset == nullptr && name) {
    known = {.asset = &library_.find(AssetName::parse(name->text).value()),
             .assumed_length = name->assumed_length};
    name->usual.apply_to(known.usual);
  }
  return known;
}

Time EffectPlayer::handle(const protocol::SoundState& state, const protocol::StateHeader& packet) {
  const Time sent = packet.context.time;
  const Name& name = learn_name(state.index, state.name);
  if (state.extras.prediction) confirm(*state.extras.prediction, state.net_id, sent);

  Record* const found = record(state.net_id);
  if (found == nullptr) return Time{0};
  Record& sound = *found;
  if (state.extras.traced && !std::exchange(sound.traced, true)) {
    watched_.push_back(sound.net_id);
    if (sound.fate) fates_.push_back({sound.net_id, *sound.fate});
  }
  if (sound.phase == Phase::over || packet.sequence < sound.state_sequence) return Time{0};
  const bool is_first = std::exchange(sound.state_sequence, packet.sequence) == 0;

  Record::State* next = &sound.state;
  if (sound.phase != Phase::undescribed) {
    Change& change = changes_.add(sent);
    change.net_id = sound.net_id;
    change.sequence = packet.sequence;
    next = &change.state;
  }
  next->traits = name.usual;
  state.traits.apply_to(next->traits);
  next->anchor = state.anchor;
  next->cone = state.extras.cone;
  sound.own = sound.own || state.extras.own;
  muffle(sound, 0, state.extras.muffle);
  set_entity(sound, state.entity);
  if (state.motion) move(sound, *state.motion, packet);
  if (is_first) sound.assumed_length = name.assumed_length;
  if (sound.phase == Phase::playing) report_length(sound);
  if (sound.phase != Phase::undescribed) return Time{0};

  describe(sound, name.asset);
  const Time age = sent - state.anchor.time;
  return age <= oldest_repeat ? age : Time{0};
}

void EffectPlayer::describe(Record& record, SoundLibrary::Asset* named) {
  record.phase = Phase::waiting;
  waiting_.push_back(&record);
  ++live_count_;
  record.named = named;
  acquire(record);
}

void EffectPlayer::acquire(Record& record) {
  if (record.named == nullptr) record.named = asset_of(record.index);
  if (record.named == nullptr) return;
  const protocol::Repeat repeat = record.state.traits.repeat;
  record.acquired_as_loop = repeat != protocol::Repeat::once;
  if (record.acquired_as_loop) {
    record.asset = library_.acquire_loop(record.named->name(), repeat == protocol::Repeat::merged);
  } else {
    library_.acquire(*(record.asset = record.named));
  }
}

void EffectPlayer::move(Record& record, const protocol::Motion& motion,
                        const protocol::StateHeader& packet) {
  if (record.phase == Phase::over || packet.sequence < record.motion_sequence) return;
  record.motion_sequence = packet.sequence;
  if (record.track.add(motion, packet.context.time, step_delay_) &&
      record.phase == Phase::playing && !std::exchange(record.moving, true))
    moving_.push_back(&record);
}

void EffectPlayer::muffle(Record& record, std::uint64_t serial, protocol::Muffle muffle) {
  if (serial < record.muffle_serial || (serial == record.muffle_serial && muffle == record.muffle))
    return;
  record.muffle_serial = serial;
  record.muffle = muffle;
  mixer_.set_muffle(record.voice, record.muffle_gain(), record.cutoff());
}

void EffectPlayer::stop(Record& record, protocol::Stop stop) {
  if (record.stop && record.stop->end() <= stop.end()) return;
  record.stop = stop;
  if (record.phase == Phase::playing) release(record);
}

void EffectPlayer::set_entity(Record& record, std::optional<EntityId> id) {
  if (record.entity == id) return;
  const auto position = [](Record* each) -> std::size_t& { return each->place_on_entity; };
  if (const std::optional<EntityId> old_id = record.entity) {
    Entity& old = entities_[*old_id];
    old.records.remove(&record, position);
    if (old.records.empty() && !old.at) entities_.erase(*old_id);
  }
  record.entity = id;
  if (id) entities_[*id].records.add(&record, position);
  record.placed_by_host = host_position(record).has_value();
}

}  // namespace earshot
