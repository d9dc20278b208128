// Gives each effect its files, and follows a defined sound's parameters and reloads.

#include "effects/client/effect_player.hpp"
#include "effects/defined_options.hpp"

namespace earshot {
namespace {

bool has_curves(const SoundDefinition& sound) {
  const auto any = [](const auto& part) {
    return part.volume.curve || part.pitch.curve || part.cutoff.curve;
  };
  return sound.falloff || any(sound) || std::ranges::any_of(sound.layers, any);
}

}  // namespace

void EffectPlayer::choose_layers(Record& record) {
  record.has_layers = true;
  const std::shared_ptr<const SoundDefinition>& definition = record.named->definition;
  if (record.defined) {
    DefinedEffect& defined = *record.defined;
    // The options were read with another definition, or before the name was known.
    if (defined.options && (defined.definition || !record.is_local()) &&
        defined.definition != definition) {
      if (const auto request =
              protocol::SoundRequest::from(*defined.options, space_, definition.get())) {
        protocol::Traits& traits = record.state.traits;
        const protocol::Traits before = std::exchange(traits, request->traits);
        traits.volume = before.volume;
        traits.pitch = before.pitch;
        traits.speed = before.speed;
        if (!record.is_local()) traits.repeat = before.repeat;
      }
    }
    defined.definition = definition;
  }
  const bool loops = record.state.traits.loops();
  if (!definition) {
    record.only_layer = {.file = record.named->file, .loops = loops};
    return;
  }

  DefinedEffect& defined = record.make_defined();
  defined.definition = definition;
  defined.has_curves = has_curves(*definition);
  // Every client gets a snapshot's event with the same time and entity, and so draws the same.
  if (!record.draw) {
    const auto entity = static_cast<std::uint64_t>(record.maker.value_or(EntityId{}));
    record.draw =
        next_draw(*definition, std::nullopt, record.state.anchor.time.count() ^ entity << 40);
  }
  defined.layers.clear();
  defined.layers.reserve(definition->layers.size());
  for (const LayerDefinition& layer : definition->layers) {
    const std::size_t index = defined.layers.size();
    const auto chooser =
        layer.chosen_by ? parameter(record, *layer.chosen_by, location_of(record)) : std::nullopt;
    const DrawnLayer drawn = draw_layer(*definition, index, *record.draw);
    defined.layers.push_back(
        {.file = &catalog_.variant(*record.named, index, *record.draw, chooser),
         .loops = loops && (record.is_merged() || !layer.plays_once),
         .drawn = drawn,
         .shaped = drawn});
  }
}

EffectPlayer::Readiness EffectPlayer::acquire(Record& record) {
  if (record.stream) {
    record.has_layers = true;
    record.length = protocol::longest_request;
    return Readiness::ready;
  }
  if (record.named == nullptr) record.named = sound_of(record.index);
  if (record.named == nullptr) return Readiness::loading;
  if (!record.has_layers) choose_layers(record);

  bool is_loading = false;
  std::optional<Time> length;
  for (EffectLayer& layer : record.layers()) {
    if (layer.asset == nullptr && layer.loops) {
      layer.asset = library_.acquire_loop(layer.file->name(), record.is_merged());
    } else if (layer.asset == nullptr) {
      library_.acquire(*(layer.asset = layer.file));
    }
    if (layer.asset != nullptr && layer.asset->is_loaded()) {
      const Time whole = layer.asset->info().duration();
      const Time played = layer.drawn.pitch == 1
                              ? whole
                              : std::chrono::round<Time>(whole / double{layer.drawn.pitch});
      length = std::max(length.value_or(Time{0}), layer.drawn.delay + played);
    } else if (layer.asset == nullptr || !layer.asset->has_failed()) {
      is_loading = true;
    }
  }
  if (is_loading) return Readiness::loading;
  record.length = length.value_or(Time{0});
  return length ? Readiness::ready : Readiness::failed;
}

void EffectPlayer::release_files(std::span<EffectLayer> layers) {
  for (EffectLayer& layer : layers) {
    SoundLibrary::Asset* const asset = std::exchange(layer.asset, nullptr);
    if (asset != nullptr && layer.loops) {
      library_.release_loop(*asset);
    } else if (asset != nullptr) {
      library_.release(*asset);
    }
  }
}

void EffectPlayer::set_parameter(ClientSoundId id, ParameterKey key, float value) {
  Record* const record = find(id);
  if (record != nullptr && record->definition() != nullptr &&
      uses_parameter(*record->definition(), key))
    record->defined->own.set(key, value);
}

void EffectPlayer::set_parameter(EntityId id, ParameterKey key, float value) {
  std::vector<ParameterValues::Entry>& values = entities_[id].parameters;
  const auto known = std::ranges::find(values, key, &ParameterValues::Entry::key);
  (known != values.end() ? *known : values.emplace_back()) = {key, value};
}

void EffectPlayer::serve_parameters(Record& record, const ParameterValues& values,
                                    const protocol::StateHeader& packet) {
  // Values that come further apart than this are steps, and not points on a line.
  constexpr Time longest_gap = std::chrono::milliseconds{125};
  DefinedEffect& defined = record.make_defined();
  if (record.phase == Phase::over || packet.sequence < defined.heard_sequence) return;
  defined.heard_sequence = packet.sequence;
  const Time sent = packet.context.time;
  const Time before = std::exchange(defined.served_at, sent);
  if (record.phase == Phase::undescribed) {
    defined.served = values;
    return;
  }
  const Time glide = before > sent - longest_gap ? std::max(sent - before, Time{0}) : Time{0};
  parameter_changes_.add(sent - glide + (glide > Time{0} ? step_delay_ : Time{0})) = {
      record.net_id, packet.sequence, glide, values};
}

void EffectPlayer::apply_parameters(Time now) {
  parameter_changes_.take_due(now, [&](Time /*due*/, const ParameterChange& change) {
    Record* const record = find(change.net_id);
    if (record == nullptr || !record->defined || change.sequence < record->defined->served_sequence)
      return;
    DefinedEffect& defined = *record->defined;
    defined.served_sequence = change.sequence;
    ParameterValues reached;
    for (const auto [key, value] : change.values.entries())
      reached.set(key, defined.served_value(key, now).value_or(value));
    defined.served_before = reached;
    defined.served = change.values;
    defined.served_share = {0, 1, now, now + change.glide};
  });
  for (Record* record : curved_) {
    if (record->phase != Phase::playing) continue;
    follow_curves(*record);
    shape_voices(*record);
  }
}

std::optional<float> EffectPlayer::parameter(const Record& record, ParameterKey key,
                                             const std::optional<Location>& location) const {
  if (key == distance_parameter) return location ? location->distance / space_.distance(1) : 0;
  if (const auto own = record.defined->own.find(key)) return own;
  if (const auto id = record.entity ? record.entity : record.maker; id || record.own) {
    // The server does not say which of the player's own entities a sound is on.
    const auto& own = facts_.own_entities;
    const auto entity = id            ? entities_.find(*id)
                        : own.empty() ? entities_.end()
                                      : entities_.find(own[0]);
    if (entity != entities_.end()) {
      const auto& values = entity->second.parameters;
      const auto found = std::ranges::find(values, key, &ParameterValues::Entry::key);
      if (found != values.end()) return found->value;
    }
  }
  if (const auto served = record.defined->served_value(key, steering_time())) return served;
  const auto shared = parameters_.find(key);
  return shared != parameters_.end() ? std::optional{shared->second} : std::nullopt;
}

void EffectPlayer::follow_curves(Record& record) {
  const SoundDefinition& sound = *record.definition();
  const std::optional<Location> location = location_of(record);
  const auto shaped = [&](DrawnLayer values, const auto& part) {
    const auto at = [&](const ParameterCurve& curve) {
      return curve.at(parameter(record, curve.by, location));
    };
    if (part.volume.curve) values.volume *= at(*part.volume.curve);
    if (part.pitch.curve) values.pitch *= at(*part.pitch.curve);
    if (part.cutoff.curve) values.cutoff = std::min(values.cutoff, at(*part.cutoff.curve));
    return values;
  };
  DrawnLayer whole = shaped({}, sound);
  if (sound.falloff && location) {
    const float gain = sound.falloff->at(location->distance / space_.distance(1));
    whole.volume *= gain;
    // The mixer sees no distance in such a sound, so it is made wetter here.
    constexpr float faintest = 1e-6F;
    record.defined->wetness = reverb_gain(std::max(gain, faintest)) / std::max(gain, faintest);
  }
  for (std::size_t index = 0; index < sound.layers.size(); ++index) {
    EffectLayer& layer = record.defined->layers[index];
    const DrawnLayer own = shaped(layer.drawn, sound.layers[index]);
    layer.shaped = {own.volume * whole.volume, own.pitch * whole.pitch,
                    std::min(own.cutoff, whole.cutoff)};
  }
}

float EffectPlayer::time_scale_of(const Record& record) const {
  // A pushed stream comes at the host's own pace.
  if (record.stream ||
      !mixer_.buses().tree().nodes[static_cast<int>(record.state.traits.bus)].in_world)
    return 1;
  return time_scale_ * (record.is_local() ? facts_.time_scale.value() : 1);
}

void EffectPlayer::shape_voices(Record& record) {
  if (!record.has_voice()) return;
  const float gain = record.muffle_gain();
  const float cutoff = record.cutoff();
  const float scale = time_scale_of(record);
  for (const EffectLayer& layer : record.layers()) {
    mixer_.set_muffle(layer.voice, gain * layer.shaped.volume,
                      std::min(cutoff, layer.shaped.cutoff));
    mixer_.set_speed(layer.voice, scale * layer.shaped.pitch);
    if (record.defined) mixer_.set_reverb(layer.voice, record.reverb());
  }
}

void EffectPlayer::set_time_scale(float scale) {
  time_scale_ = scale;
  for (Record* record : playing_) shape_voices(*record);
}

void EffectPlayer::set_definitions(Definitions definitions) {
  catalog_.set_definitions(std::move(definitions));
  compare_at_ = output_time() + reload_time;
  for (auto& [net_id, record] : records_) {
    if (record.named != nullptr && (record.definition() != nullptr || record.named->definition))
      restart(record);
  }
}

void EffectPlayer::restart_replaced() {
  const std::vector<SoundLibrary::Asset*> replaced = library_.drain_replaced();
  if (replaced.empty()) return;
  const auto is_replaced = [&](const EffectLayer& layer) {
    return std::ranges::count(replaced, layer.asset) > 0;
  };
  for (const SoundLibrary::Asset* asset : replaced) merged_loops_.restart(*asset);
  for (auto& [net_id, record] : records_) {
    if (record.has_voice() && std::ranges::any_of(record.layers(), is_replaced)) restart(record);
  }
}

Time EffectPlayer::position_of(Record& record) {
  const auto in_range = [](double seconds) {
    return std::chrono::round<Time>(Seconds{std::clamp(seconds, 0.0, 1e9)});
  };
  if (!record.is_local()) {
    const Time now = mixer_.next_frame().time(mixer_.rate()) - record.travel;
    return in_range(record.state.timeline().position_at(std::max(now, record.state.anchor.time)));
  }
  if (record.phase != Phase::playing || record.begins >= mixer_.next_output_frame())
    return record.own_position;
  std::optional<Seconds> furthest;
  for (const EffectLayer& layer : record.layers()) {
    if (const auto played = mixer_.position(layer.voice); played > Seconds{0})
      furthest = std::max(furthest.value_or(Seconds{0}),
                          Seconds{layer.drawn.delay} + *played / double{layer.drawn.pitch});
  }
  const Time passed = next_output_time() - record.begins.time(mixer_.rate());
  return furthest ? in_range(furthest->count())
                  : record.own_position + (record.paused ? Time{0} : passed);
}

void EffectPlayer::restart(Record& record, std::optional<Time> position) {
  if (!record.is_live() || record.stopped_here) return;
  const bool has_begun =
      record.phase == Phase::playing && record.begins < mixer_.next_output_frame();
  if (record.is_local() && (has_begun || position)) {
    record.own_position = position.value_or(position_of(record));
    record.keeps_pace = !position && !record.paused;
    if (has_begun || record.is_restarting) record.due = next_output_time() - record.travel;
  }
  record.is_restarting = record.is_restarting || has_begun;
  if (record.phase == Phase::playing) {
    retire_voices(record);
    if (!has_begun) release_old_voices(record, VoiceFrame::at_once(), 0);
    leave_playing(record);
    record.phase = Phase::waiting;
    waiting_.push_back(&record);
  }
  // The new files are acquired before the old ones go, so that none leaves the cache in between.
  if (record.named == nullptr || position) return;
  std::vector<EffectLayer> old_layers{record.layers().begin(), record.layers().end()};
  record.has_layers = false;
  (void)acquire(record);
  release_files(old_layers);
}

}  // namespace earshot
