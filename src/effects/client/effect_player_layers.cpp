// Gives each effect its files, and new ones after a reload.

#include "buses/renumbering.hpp"
#include "effects/client/effect_player.hpp"

namespace earshot {
namespace {

bool has_curves(const SoundDefinition& sound) {
  const auto any = [](const auto& part) {
    return part.volume.curve || part.pitch.curve || part.cutoff.curve;
  };
  return sound.falloff || any(sound) || std::ranges::any_of(sound.layers, any);
}

Time to_position(double seconds) {
  return std::chrono::round<Time>(Seconds{std::clamp(seconds, 0.0, 1e9)});
}

}  // namespace

void EffectPlayer::choose_layers(Record& record) {
  record.has_layers = true;
  const std::shared_ptr<const SoundDefinition>& definition = record.named->definition;
  if (record.defined) {
    DefinedEffect& defined = *record.defined;
    // The options were read with another definition, or before the name was known.
    if (defined.options && (defined.definition || !record.is_local() || record.is_restarting) &&
        defined.definition != definition) {
      if (const auto request =
              protocol::SoundRequest::from(*defined.options, space_, definition.get())) {
        protocol::Traits& traits = record.state.traits;
        const protocol::Traits before = std::exchange(traits, request->traits);
        traits.volume = before.volume;
        traits.pitch = before.pitch;
        traits.speed = before.speed;
        // A loop outlives its definition, which a half-written file may lack for a moment.
        if (!record.is_local() || !definition) traits.repeat = before.repeat;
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

void EffectPlayer::set_definitions(Definitions definitions) {
  const MixSetup old_mix = catalog_.definitions().mix();
  catalog_.set_definitions(std::move(definitions));
  compare_at_ = output_time() + reload_time;
  const auto renumber = [&](Bus& bus) {
    return std::exchange(bus, renumbered(bus, old_mix, catalog_.definitions().mix())) != bus;
  };
  for (auto& [net_id, record] : records_) {
    if (record.defined && record.defined->options) renumber(record.defined->options->bus);
    take_caption_down(record);
    const bool is_defined =
        record.named != nullptr && (record.definition() != nullptr || record.named->definition);
    // A pushed stream cannot be read by two voices, so it stays on its bus's old number.
    if ((!record.stream && renumber(record.state.traits.bus)) || is_defined) restart(record);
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

std::optional<Time> EffectPlayer::mixed_position(Record& record) {
  if (record.phase != Phase::playing || record.begins >= mixer_.next_output_frame())
    return std::nullopt;
  std::optional<Seconds> furthest;
  for (const EffectLayer& layer : record.layers()) {
    const std::optional<Seconds> played = mixer_.position(layer.voice);
    if (played && mixer_.progress(layer.voice).state != VoiceState::waiting) {
      furthest = std::max(furthest.value_or(Seconds{0}),
                          Seconds{layer.drawn.delay} + *played / double{layer.drawn.pitch});
    }
  }
  return furthest ? std::optional{to_position(furthest->count())} : std::nullopt;
}

Time EffectPlayer::served_position(const Record& record) const {
  const Time now = mixer_.next_frame().time(mixer_.rate()) - record.travel;
  return to_position(record.state.timeline().position_at(std::max(now, record.state.anchor.time)));
}

Time EffectPlayer::position_of(Record& record) {
  if (const std::optional<Time> mixed = mixed_position(record)) return *mixed;
  if (!record.is_local()) return served_position(record);
  const bool runs = record.phase == Phase::playing && !record.paused;
  const Time passed = next_output_time() - record.begins.time(mixer_.rate());
  return record.own_position + (runs ? std::max(passed, Time{0}) : Time{0});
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
  if (!record.is_local() && has_begun) {
    // This client's slow motion, a pause or a pitch curve takes a sound off the server's timeline.
    constexpr Time tolerance = std::chrono::milliseconds{150};
    const Time lead = position_of(record) - served_position(record);
    // A looping voice's position wraps, so it says nothing of how far ahead the voice is.
    const bool wraps = std::ranges::any_of(record.layers(), &EffectLayer::loops);
    record.lead = !wraps && std::chrono::abs(lead) > tolerance ? lead : Time{0};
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
