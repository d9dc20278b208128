// What the host tells the client directly: entities' positions, predictions and snapshot events.

#include <fmt/format.h>

#include "effects/client/effect_player.hpp"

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
    mixer_.set_position(record->voice, at, jumped || !was_placed);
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
  if (records.empty()) entities_.erase(found);
  for (Record* record : records) {
    record->placed_by_host = false;
    if (last) record->track = Trajectory::resting(*last);
    // The server ends a removed entity's loops, so this entity has only left the snapshots.
    if (record->state.traits.loops()) continue;
    set_entity(*record, std::nullopt);
    if (record->track.empty()) stop(*record, at_once);  // It was waiting for a position.
  }
}

Result<EffectRecord*> EffectPlayer::add_local(const SoundOptions& options,
                                              const protocol::SoundRequest& request, Time start) {
  if (records_.size() >= most_records) {
    return fail(Errc::over_limit, fmt::format("the client has {} sounds already", most_records));
  }
  Record& sound = records_[next_local_id_];
  sound.net_id = next_local_id_++;
  sound.state = {request.traits, request.anchor, request.cone};
  sound.state.anchor.time = start;
  if (request.at) sound.track = Trajectory::resting(*request.at);
  if (options.on && options.channel != 0) {
    const NetSoundId before =
        std::exchange(local_channels_[{*options.on, options.channel}], sound.net_id);
    // The new sound may yet be cancelled, so a loop waits for the server to end it.
    if (Record* replaced = find(before);
        replaced != nullptr && before != 0 && !replaced->state.traits.loops())
      stop(*replaced, {start, Time{0}});
  }
  return &sound;
}

Result<void> EffectPlayer::predict(PredictionKey key, const AssetName& name,
                                   const SoundOptions& options,
                                   const protocol::SoundRequest& request, Vec3 listener) {
  // Games that roll back run the same input again.
  if (predictions_.contains(key)) return {};
  const Time now = mixer_.next_frame().time(mixer_.rate());
  return add_local(options, request, now).map([&](Record* sound) {
    sound->own = true;
    sound->prediction = key;
    sound->predicted_at = output_time();
    predictions_[key] = sound->net_id;
    if (sound->state.traits.loops()) unconfirmed_loops_.push_back(sound->net_id);
    describe(*sound, &library_.find(name));
    if (occlusion_.has_test()) {
      add_query(*sound, listener);
      ask_queries();
    }
    if (start(*sound, now)) waiting_.pop_back();
  });
}

void EffectPlayer::cancel(PredictionKey key, bool unless_confirmed) {
  const auto predicted = predictions_.find(key);
  Record* const sound = predicted != predictions_.end() ? find(predicted->second) : nullptr;
  if (sound != nullptr && (!unless_confirmed || sound->net_id >= protocol::first_local_id))
    stop(*sound, at_once);
}

/// Gives the predicted sound the server's id, so that the server controls the sound from now on.
void EffectPlayer::confirm(PredictionKey key, NetSoundId net_id, Time now) {
  const auto [predicted, is_unknown] = predictions_.try_emplace(key, net_id);
  if (is_unknown) {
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
}

void EffectPlayer::end_unconfirmed_loops() {
  for (; !unconfirmed_loops_.empty(); unconfirmed_loops_.pop_front()) {
    Record* const sound = find(unconfirmed_loops_.front());
    if (sound == nullptr) continue;
    if (output_time() < sound->predicted_at.value_or(Time{0}) + longest_unconfirmed) return;
    stop(*sound, at_once);
  }
}

Result<void> EffectPlayer::play_event(EntityId entity, SoundIndex index, Time time,
                                      const SoundOptions& options,
                                      const protocol::SoundRequest& request) {
  if (time < newest_.value_or(time) - protocol::oldest_packet ||
      !events_.emplace(time, entity).second)
    return {};
  return add_local(options, request, time + request.anchor.time).map([&](Record* sound) {
    sound->index = index;
    sound->own = options.unplaced;
    if (!options.at && !options.unplaced) set_entity(*sound, entity);
    describe(*sound, asset_of(index));
  });
}

SoundLibrary::Asset* EffectPlayer::asset_of(SoundIndex index) const {
  if (const auto named = names_.find(index); named != names_.end()) return named->second.asset;
  const auto precached = precached_.find(index);
  return precached != precached_.end() ? precached->second : nullptr;
}

}  // namespace earshot
