// Keeps the records of what the server has said.

#include "effects/client/effect_player.hpp"

#include <fmt/format.h>

namespace earshot {
namespace {

// A new sound older than this has come into range, and was not delayed by a lost packet.
constexpr Time oldest_repeat = std::chrono::milliseconds{120};

}  // namespace

Result<void> EffectPlayer::check(Messages messages) const {
  if (std::max(records_.size() + finished_.group_count(),
               changes_.size() + far_changes_.size() + parameter_changes_.size()) +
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
    } else if (const auto* set = std::get_if<protocol::SoundParameters>(&message)) {
      if (Record* sound = provisional_record(set->net_id, sent))
        serve_parameters(*sound, set->values, packet);
    } else if (const auto* facts = std::get_if<protocol::PlayerFacts>(&message)) {
      handle(*facts, packet);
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
    NamedSound* sound = sound_of(entry.index);
    if (entry.name.empty()) {
      if (sound != nullptr) catalog_.end_precache(*sound, /*unloads=*/true);
      continue;
    }
    // An index names one sound permanently, which bounds what a server can make a client register.
    if (sound == nullptr) sound = catalog_.find(entry.name).value();
    catalog_.precache(*(precached_[entry.index] = sound));
  }
  return {};
}

void EffectPlayer::handle(const protocol::PlayerFacts& facts, const protocol::StateHeader& packet) {
  if (packet.sequence <= facts_sequence_) return;
  facts_sequence_ = packet.sequence;
  const protocol::PlayerFacts before = std::exchange(facts_, facts);
  if (before.definitions != facts.definitions) compare_at_ = output_time() + reload_time;
  if (before.time_scale != facts.time_scale) set_time_scale(time_scale_);
}

void EffectPlayer::compare_definitions() {
  if (!compare_at_ || output_time() < *compare_at_) return;
  compare_at_.reset();
  const std::uint32_t own = catalog_.definitions().digest();
  // A server with no definitions plays no defined sound, so the client's are its own business.
  if (facts_.definitions == 0 || facts_.definitions == own) return;
  problems_.post(
      fmt::format("/definitions/{}/{}", own, facts_.definitions),
      Error{Errc::bad_argument, own == 0 ? "the server has a definitions file, and this client has "
                                           "none; set ClientOptions::definitions"
                                         : "this client's definitions differ from the server's, so "
                                           "its sounds may too; give both the same file"});
}

void EffectPlayer::clear() {
  const auto is_kept = [](const Record& sound) {
    return sound.is_live() && sound.is_local() && !sound.prediction;
  };
  for (auto& [net_id, sound] : records_) {
    if (!sound.is_live() || is_kept(sound)) continue;
    retire_voices(sound);
    finish(sound, Fate::stopped);
  }
  prune_lists();
  std::erase_if(records_, [&](const auto& each) { return !is_kept(each.second); });
  merged_loops_.clear();
  newest_.reset();
  server_mix_.clear();
  names_.clear();
  for (const auto& [index, sound] : precached_) catalog_.end_precache(*sound, /*unloads=*/false);
  precached_.clear();
  catalog_.forget_predictions();
  watched_.clear();
  just_finished_.clear();
  finished_ = {};
  changes_ = far_changes_ = {};
  parameter_changes_ = {};
  forgettable_.clear();
  fates_.clear();
  lengths_.clear();
  predictions_.clear();
  unconfirmed_loops_.clear();
  events_.clear();
  std::erase_if(local_channels_,
                [this](const auto& entry) { return find(entry.second) == nullptr; });
  facts_ = {};
  facts_sequence_ = 0;
  set_time_scale(time_scale_);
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
  prune_lists();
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
  if (known.sound == nullptr && name) {
    known = {.sound = catalog_.find(name->text).value(), .assumed_length = name->assumed_length};
    name->usual.apply_to(known.usual);
  }
  return known;
}

Time EffectPlayer::handle(const protocol::SoundState& state, const protocol::StateHeader& packet) {
  const Time sent = packet.context.time;
  const Name& name = learn_name(state.index, state.name);
  if (state.extras.prediction) confirm(*state.extras.prediction, state, sent);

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
  // The client's own sounds follow the server's time scale by themselves.
  if (sound.is_local()) next->traits.speed = protocol::Traits{}.speed;
  next->anchor = state.anchor;
  next->cone = state.extras.cone;
  sound.own = sound.own || state.extras.own;
  muffle(sound, 0, state.extras.muffle);
  // A prediction that was placed before its entity was known to be the player's keeps following it.
  if (!state.extras.own) set_entity(sound, state.entity);
  if (state.extras.own && state.entity) sound.maker = state.entity;
  if (state.motion) move(sound, *state.motion, packet);
  if (!state.extras.parameters.entries().empty())
    serve_parameters(sound, state.extras.parameters, packet);
  if (is_first) sound.assumed_length = name.assumed_length;
  if (sound.phase == Phase::playing) report_length(sound);
  if (sound.phase != Phase::undescribed) return Time{0};

  sound.draw = state.draw;
  describe(sound, name.sound);
  const Time age = sent - state.anchor.time;
  return age <= oldest_repeat ? age : Time{0};
}

void EffectPlayer::describe(Record& record, NamedSound* named) {
  record.phase = Phase::waiting;
  waiting_.push_back(&record);
  if (!record.is_local()) ++live_count_;
  if (record.is_local() || on_sound_ || on_caption_) record.handle = handles_.insert(&record);
  record.named = named;
  (void)acquire(record);
}

void EffectPlayer::move(Record& record, const protocol::Motion& motion,
                        const protocol::StateHeader& packet) {
  if (record.phase == Phase::over || packet.sequence < record.motion_sequence) return;
  record.motion_sequence = packet.sequence;
  record.fixed_at.reset();
  if (record.track.add(motion, packet.context.time, step_delay_) &&
      record.phase == Phase::playing && !std::exchange(record.moving, true))
    moving_.push_back(&record);
}

void EffectPlayer::muffle(Record& record, std::uint64_t serial, protocol::Muffle muffle) {
  if (serial < record.muffle_serial || (serial == record.muffle_serial && muffle == record.muffle))
    return;
  record.muffle_serial = serial;
  record.muffle = muffle;
  shape_voices(record);
}

void EffectPlayer::stop(Record& record, protocol::Stop stop) {
  if (record.stopped_here || (record.stop && record.stop->end() <= stop.end())) return;
  record.stop = stop;
  if (record.phase == Phase::playing) release(record);
}

void EffectPlayer::stop_here(Record& record, Time fade) {
  const Time now = mixer_.next_frame().time(mixer_.rate()) - record.travel;
  const bool has_begun =
      record.phase == Phase::playing && record.begins < mixer_.next_output_frame();
  if (record.phase == Phase::waiting) return finish(record, Fate::stopped);
  if (!has_begun) fade = Time{0};
  if (record.stop) fade = std::clamp(record.stop->end() - now, Time{0}, fade);
  record.stop = {now, fade};
  record.stopped_here = true;
  for (const EffectLayer& layer : record.layers()) {
    const bool waits =
        layer.drawn.delay > Time{0} && mixer_.progress(layer.voice).state == VoiceState::waiting;
    mixer_.release(layer.voice, VoiceFrame::at_once(), waits ? 0 : to_frames(fade, mixer_.rate()));
  }
}

void EffectPlayer::set_entity(Record& record, std::optional<EntityId> id) {
  if (record.entity == id) return;
  const auto position = [](Record* each) -> std::size_t& { return each->place_on_entity; };
  if (const std::optional<EntityId> old_id = record.entity) {
    Entity& old = entities_[*old_id];
    old.records.remove(&record, position);
    if (old.is_unused()) entities_.erase(*old_id);
  }
  record.entity = id;
  if (id) entities_[*id].records.add(&record, position);
  record.placed_by_host = host_position(record).has_value();
}

}  // namespace earshot
