// Keeps the records of what the server has said.

#include "effects/client/effect_player.hpp"

#include <fmt/format.h>

namespace earshot {
namespace {

// A new sound older than this has come into range, and was not delayed by a lost packet.
constexpr Time oldest_repeat = std::chrono::milliseconds{120};

}  // namespace

Result<void> EffectPlayer::check(Messages messages) const {
  if (std::max(records_.size(), changes_.size()) + messages.size() > most_records) {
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
      move(record(moved->net_id, sent), moved->motion, packet);
    } else if (const auto* stopped = std::get_if<protocol::SoundStopped>(&message)) {
      stop(record(stopped->net_id, sent), stopped->stop);
    } else if (const auto* muffled = std::get_if<protocol::SoundMuffled>(&message)) {
      muffle(record(muffled->net_id, sent), muffled->serial, muffled->muffle);
    } else if (const auto* named = std::get_if<protocol::SoundNamed>(&message)) {
      learn_name(named->index, named->name);
    } else if (const auto* cancelled = std::get_if<protocol::PredictionCancelled>(&message)) {
      cancel(cancelled->key, /*unless_confirmed=*/cancelled->has_ended);
    } else {
      set_environment(std::get<protocol::EnvironmentSet>(message), packet);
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
  for (auto* list : {&waiting_, &moving_, &merged_, &by_voice_}) list->clear();
  merged_loops_.clear();
  newest_.reset();
  environment_sequence_ = 0;
  next_environment_.reset();
  names_.clear();
  for (const auto& [index, asset] : precached_) library_.end_precache(*asset);
  precached_.clear();
  records_.clear();
  watched_.clear();
  changes_.clear();
  forgettable_.clear();
  fates_.clear();
  lengths_.clear();
  predictions_.clear();
  unconfirmed_loops_.clear();
  local_channels_.clear();
  events_.clear();
}

EffectRecord& EffectPlayer::record(NetSoundId net_id, Time now) {
  const auto [found, is_new] = records_.try_emplace(net_id);
  if (is_new) {
    found->second.net_id = net_id;
    forget_later(found->second, now);
  }
  return found->second;
}

EffectRecord* EffectPlayer::find(NetSoundId net_id) {
  const auto found = records_.find(net_id);
  return found == records_.end() ? nullptr : &found->second;
}

void EffectPlayer::forget_later(Record& record, Time from) {
  record.forget_at = from + 2 * protocol::oldest_packet;
  forgettable_.emplace_hint(forgettable_.end(), record.forget_at, record.net_id);
}

void EffectPlayer::forget(Time newest) {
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
    known = {&library_.find(AssetName::parse(name->text).value()), name->usual.applied_to({}),
             name->assumed_length};
  }
  return known;
}

Time EffectPlayer::handle(const protocol::SoundState& state, const protocol::StateHeader& packet) {
  const Time sent = packet.context.time;
  const Name& name = learn_name(state.index, state.name);
  if (state.extras.prediction) confirm(*state.extras.prediction, state.net_id, sent);

  Record& sound = record(state.net_id, sent);
  if (state.extras.traced && !std::exchange(sound.traced, true)) {
    watched_.push_back(sound.net_id);
    if (sound.fate) fates_.push_back({sound.net_id, *sound.fate});
  }
  if (sound.phase == Phase::over || packet.sequence < sound.state_sequence) return Time{0};
  const bool is_first = std::exchange(sound.state_sequence, packet.sequence) == 0;

  const Record::State next{state.traits.applied_to(name.usual), state.anchor, state.extras.cone};
  if (sound.phase == Phase::playing && next != sound.latest)
    changes_.emplace(sent, Change{sound.net_id, next});
  sound.latest = next;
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
  const protocol::Repeat repeat = record.latest.traits.repeat;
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
  record.track.add(motion, packet.context.time, step_delay_);
  if (record.phase == Phase::playing && !std::exchange(record.moving, true))
    moving_.push_back(&record);
}

void EffectPlayer::muffle(Record& record, std::uint64_t serial, protocol::Muffle muffle) {
  if (serial < record.muffle_serial || (serial == record.muffle_serial && muffle == record.muffle))
    return;
  record.muffle_serial = serial;
  record.muffle = muffle;
  mixer_.set_muffle(record.voice, muffle.gain.value(), muffle.cutoff());
}

void EffectPlayer::stop(Record& record, protocol::Stop stop) {
  if (record.stop && record.stop->end() <= stop.end()) return;
  record.stop = stop;
  if (record.phase == Phase::playing) release(record);
}

void EffectPlayer::set_environment(const protocol::EnvironmentSet& environment,
                                   const protocol::StateHeader& packet) {
  if (packet.sequence <= environment_sequence_) return;
  environment_sequence_ = packet.sequence;
  // Later changes of environment must not keep postponing the first one.
  next_environment_ = {next_environment_ ? next_environment_->first : packet.context.time,
                       environment.clamped()};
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
