// What the host tells the client directly: entities' positions, its own sounds, predictions and
// snapshot events.

#include <fmt/format.h>

#include "effects/client/effect_player.hpp"
#include "effects/defined_options.hpp"

namespace earshot {
namespace {

constexpr protocol::Stop at_once{-protocol::latest_time, Time{0}};
// A predicted loop that the server has not confirmed by then would never be stopped.
constexpr Time longest_unconfirmed = std::chrono::seconds{3};

}  // namespace

void EffectPlayer::place_entity(EntityId id, Vec3 at, bool jumped) {
  Entity& entity = entities_[id];
  entity.at = at;
  for (Record* record : entity.records) {
    // The change from the server's position to the host's is not a movement either.
    const bool was_placed = std::exchange(record->placed_by_host, true);
    for (const EffectLayer& layer : record->layers())
      mixer_.set_position(layer.voice, at, jumped || !was_placed);
  }
}

std::optional<Vec3> EffectPlayer::host_position(EntityId id) const {
  const auto found = entities_.find(id);
  return found != entities_.end() ? found->second.at : std::nullopt;
}

void EffectPlayer::remove_entity(EntityId id) {
  const auto found = entities_.find(id);
  if (found == entities_.end()) return;
  const std::optional<Vec3> last = std::exchange(found->second.at, std::nullopt);
  const std::vector<Record*> records{found->second.records.begin(), found->second.records.end()};
  found->second.parameters.clear();
  if (records.empty()) entities_.erase(found);
  for (Record* record : records) {
    record->placed_by_host = false;
    if (last) record->track = Trajectory::resting(*last);
    if (record->is_local() && !record->prediction && record->state.traits.loops()) {
      stop_here(*record, Time{0});
      continue;
    }
    // The server ends a removed entity's loops, so this entity has only left the snapshots.
    if (record->state.traits.loops()) continue;
    record->maker = id;
    set_entity(*record, std::nullopt);
    if (record->track.empty()) stop(*record, at_once);  // It was waiting for a position.
  }
}

Time EffectPlayer::now() {
  // A host that stops calling `update` must not be left with a moment that is long past.
  constexpr Time longest_hold = std::chrono::milliseconds{100};
  const Time next = next_output_time();
  if (!held_now_ || next - *held_now_ > longest_hold) held_now_ = next;
  return *held_now_;
}

/// `start` is on the server's timeline, and leaves out the delay.
Result<EffectRecord*> EffectPlayer::add_local(const SoundOptions& options,
                                              const SoundDefinition* definition, Time start) {
  const auto request = protocol::SoundRequest::from(options, space_, definition);
  if (!request) return fail(request.error());
  if (records_.size() >= most_records) {
    return fail(Errc::over_limit, fmt::format("the client has {} sounds already", most_records));
  }
  Record& sound = records_[next_local_id_];
  sound.net_id = next_local_id_++;
  sound.state.traits = request->traits;
  sound.state.anchor = request->anchor;
  sound.state.anchor.time += start;
  sound.state.cone = request->cone;
  sound.fixed_at = request->at;
  sound.relative = options.relative && request->at;
  sound.maker = options.on;
  if (definition != nullptr) sound.make_defined().served = first_parameters(options, *definition);
  if (options.on && options.channel != 0) {
    const NetSoundId before =
        std::exchange(local_channels_[{*options.on, options.channel}], sound.net_id);
    // A prediction may yet be cancelled, so the server's loop waits for the server to end it.
    if (Record* replaced = find(before); replaced != nullptr && before != 0 &&
                                         (!replaced->state.traits.loops() || !replaced->prediction))
      stop(*replaced, {sound.state.anchor.time, Time{0}});
  }
  return &sound;
}

void EffectPlayer::place_local(Record& record, const SoundOptions& options, bool is_predicted) {
  const auto& own = facts_.own_entities;
  if (options.on && !options.at && !options.unplaced && std::ranges::count(own, *options.on) == 0) {
    // If the server has named no entity as the player's, a prediction's entity is taken to be it.
    if (!is_predicted || !own.empty() || host_position(*options.on)) set_entity(record, options.on);
  }
  // A flood of sounds in the world must not take a menu's voice.
  record.own = is_predicted || record.relative || (!record.fixed_at && !record.entity);
}

ClientSoundId EffectPlayer::begin_local(Record& record, NamedSound* named,
                                        const SoundOptions& options) {
  const Time delay = protocol::to_duration(options.delay);
  record.due = delay > Time{0} ? now() + delay : next_output_time();
  record.own_position = record.state.anchor.position;
  place_local(record, options, record.prediction.has_value());
  if (record.defined) record.defined->options = options;
  describe(record, named);
  const ClientSoundId handle = record.handle;
  const Time next = mixer_.next_frame().time(mixer_.rate());
  if (rules_.travel_time > 0) prepare(record, next);
  if (occlusion_.has_test()) {
    add_query(record);
    ask_queries();
  }
  if (start(record, next)) waiting_.pop_back();
  return handle;
}

Result<ClientSoundId> EffectPlayer::play(std::string_view name, const SoundOptions& options,
                                         std::optional<PredictionKey> key) {
  // Games that roll back run the same input again.
  if (const auto known = key ? predictions_.find(*key) : predictions_.end();
      known != predictions_.end()) {
    const Record* const earlier = find(known->second);
    return earlier != nullptr ? earlier->handle : ClientSoundId{};
  }
  const Result<NamedSound*> found = catalog_.find(name);
  if (!found) return fail(found.error());
  NamedSound& named = **found;
  const SoundDefinition* const definition = named.definition.get();
  if (definition != nullptr &&
      !named.cooldowns.try_play(options.on, now() + protocol::to_duration(options.delay),
                                definition->cooldown))
    return ClientSoundId{};
  const auto added = add_local(options, definition, mixer_.next_frame().time(mixer_.rate()));
  if (!added) return fail(added.error().code, fmt::format("{}: {}", name, added.error().message));

  Record& sound = **added;
  if (key) {
    sound.prediction = key;
    predictions_[*key] = sound.net_id;
    if (sound.state.traits.loops()) unconfirmed_loops_.push_back(sound.net_id);
  }
  if (definition != nullptr && key) {
    if (!named.predicted) named.predicted = std::make_unique<PredictedDraws>();
    sound.draw = named.predicted->predict(*definition, *key);
  } else if (definition != nullptr) {
    sound.draw = named.last_draw = next_draw(*definition, named.last_draw, ++draws_);
  }
  if (definition != nullptr && !key) sound.defined->own = std::exchange(sound.defined->served, {});
  return begin_local(sound, &named, options);
}

Result<ClientSoundId> EffectPlayer::play(std::shared_ptr<Source> stream,
                                         const SoundOptions& options) {
  return add_local(options, nullptr, mixer_.next_frame().time(mixer_.rate()))
      .map([&](Record* sound) {
        sound->stream = std::move(stream);
        sound->state.traits.repeat = protocol::Repeat::once;
        sound->state.anchor.position = Time{0};
        return begin_local(*sound, nullptr, options);
      });
}

void EffectPlayer::cancel(PredictionKey key, bool unless_confirmed) {
  const auto predicted = predictions_.find(key);
  Record* const sound = predicted != predictions_.end() ? find(predicted->second) : nullptr;
  if (sound == nullptr || (unless_confirmed && sound->net_id < protocol::first_local_id)) return;
  stop(*sound, at_once);
  // A sound that the server has played and ended was drawn there too.
  if (const NamedSound* named = sound->named;
      named != nullptr && named->definition && named->predicted && !unless_confirmed)
    named->predicted->cancel(*named->definition, key);
}

/// Gives the predicted sound the server's id, so that the server controls the sound from now on.
void EffectPlayer::confirm(PredictionKey key, const protocol::SoundState& state, Time now) {
  const NetSoundId net_id = state.net_id;
  const auto [predicted, is_unknown] = predictions_.try_emplace(key, net_id);
  if (NamedSound& named = *sound_of(state.index); named.definition && !finished_.contains(net_id)) {
    if (!named.predicted) named.predicted = std::make_unique<PredictedDraws>();
    named.predicted->confirm(*named.definition, key, state.draw, /*was_predicted=*/!is_unknown);
  }
  // A loop that this client gave up on starts again as the server's.
  Record* const earlier = is_unknown ? nullptr : find(predicted->second);
  const bool was_given_up = earlier != nullptr && std::exchange(earlier->given_up, false);
  if (was_given_up) {
    earlier->prediction.reset();
    predicted->second = net_id;
  }
  if (is_unknown || was_given_up) {
    Record* const sound = provisional_record(net_id, now);
    if (sound == nullptr || sound->prediction || sound->phase == Phase::over)
      predictions_.erase(predicted);
    else
      sound->prediction = key;
    return;
  }
  const Record* const known = find(net_id);
  if (predicted->second < protocol::first_local_id ||
      (known != nullptr && known->phase != Phase::undescribed))
    return;

  const std::optional<protocol::Stop> early_stop = known != nullptr ? known->stop : std::nullopt;
  records_.erase(net_id);
  auto node = records_.extract(predicted->second);
  for (auto& [channel, holder] : local_channels_) {
    if (holder == predicted->second) holder = net_id;
  }
  Record& sound = node.mapped();
  node.key() = sound.net_id = predicted->second = net_id;
  records_.insert(std::move(node));
  forget_later(sound, now);
  if (early_stop) stop(sound, *early_stop);
  // If the two sides have drawn differently, a loop changes over to what everyone else hears.
  if (std::exchange(sound.draw, state.draw).value_or(state.draw) != state.draw &&
      sound.state.traits.loops())
    restart(sound);
}

void EffectPlayer::end_unconfirmed_loops() {
  for (; !unconfirmed_loops_.empty(); unconfirmed_loops_.pop_front()) {
    Record* const sound = find(unconfirmed_loops_.front());
    if (sound == nullptr) continue;
    if (output_time() < sound->due.value_or(Time{0}) + longest_unconfirmed) return;
    sound->given_up = sound->is_live() && !sound->stop;
    stop(*sound, at_once);
  }
}

Result<void> EffectPlayer::play_event(EntityId entity, SoundIndex index, Time time,
                                      const SoundOptions& options) {
  if (time < newest_.value_or(time) - protocol::oldest_packet || events_.contains({time, entity}))
    return protocol::SoundRequest::from(options, space_).map([](const auto& /*request*/) {});
  NamedSound* const named = sound_of(index);
  return add_local(options, named != nullptr ? named->definition.get() : nullptr, time)
      .map([&](Record* sound) {
        events_.emplace(time, entity);
        sound->state.traits.repeat = protocol::Repeat::once;
        sound->state.traits.speed = facts_.time_scale;
        sound->index = index;
        sound->own = options.unplaced;
        if (named == nullptr) sound->make_defined().options = options;
        if (!options.at && !options.unplaced) set_entity(*sound, entity);
        describe(*sound, named);
      });
}

NamedSound* EffectPlayer::sound_of(SoundIndex index) const {
  if (const auto named = names_.find(index); named != names_.end()) return named->second.sound;
  const auto precached = precached_.find(index);
  return precached != precached_.end() ? precached->second : nullptr;
}

}  // namespace earshot
