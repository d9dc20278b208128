#include "effects/client/sound_catalog.hpp"

namespace earshot {

Draw PredictedDraws::predict(const SoundDefinition& sound, PredictionKey key) {
  // A server does not answer a prediction that ended out of this player's earshot.
  constexpr std::size_t most_pending = 256;
  if (pending_.size() == most_pending) {
    confirmed_ = pending_.front().second;
    pending_.pop_front();
  }
  const std::optional<Draw> previous = pending_.empty() ? confirmed_ : pending_.back().second;
  return pending_.emplace_back(key, predicted_draw(sound, previous, key)).second;
}

void PredictedDraws::confirm(const SoundDefinition& sound, PredictionKey key, Draw draw,
                             bool was_predicted) {
  const auto found = std::ranges::find(pending_, key, &decltype(pending_)::value_type::first);
  if (found == pending_.end() && was_predicted) return;  // A later key was confirmed first.
  const bool agrees = found != pending_.end() && found->second == draw;
  if (found != pending_.end()) pending_.erase(pending_.begin(), found + 1);
  confirmed_ = draw;
  if (!agrees) draw_again(sound);
}

void PredictedDraws::cancel(const SoundDefinition& sound, PredictionKey key) {
  if (std::erase_if(pending_, [key](const auto& each) { return each.first == key; }) > 0)
    draw_again(sound);
}

void PredictedDraws::draw_again(const SoundDefinition& sound) {
  std::optional<Draw> previous = confirmed_;
  for (auto& [key, draw] : pending_) previous = draw = predicted_draw(sound, previous, key);
}

SoundCatalog::SoundCatalog(SoundLibrary& library, Definitions definitions)
    : library_{library}, definitions_{std::make_shared<Definitions>(std::move(definitions))} {}

void SoundCatalog::set_definitions(Definitions definitions) {
  definitions_ = std::make_shared<Definitions>(std::move(definitions));
  for (NamedSound& sound : sounds_) {
    const bool was_precached = sound.is_precached;
    if (was_precached) end_precache(sound, /*unloads=*/false);
    resolve(sound);
    if (was_precached) precache(sound);
  }
}

Result<NamedSound*> SoundCatalog::find(std::string_view name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
  return AssetName::parse(name).map([&](const AssetName& parsed) {
    if (const auto known = by_name_.find(parsed.key()); known != by_name_.end())
      return known->second;
    NamedSound& sound = sounds_.emplace_back(NamedSound{parsed});
    resolve(sound);
    by_name_.emplace(parsed.key(), &sound);
    by_name_.emplace(name, &sound);
    return &sound;
  });
}

void SoundCatalog::resolve(NamedSound& sound) {
  const SoundDefinition* const definition = definitions_->find(sound.name);
  sound.file = definition == nullptr ? &library_.find(sound.name) : nullptr;
  sound.definition = {definition != nullptr ? definitions_ : nullptr, definition};
  sound.variants.clear();
  sound.capped_layers.clear();
  if (definition == nullptr || !definition->cap) return;
  // The player steals one-shots itself, and those that are fading need voices too.
  for (const LayerDefinition& layer : definition->layers) {
    const bool loops = definition->loop && !layer.plays_once;
    sound.capped_layers.push_back(
        std::make_shared<VoiceGroup>(VoiceGroup{*definition->cap * (loops ? 1 : 2)}));
  }
}

std::span<SoundLibrary::Asset* const> SoundCatalog::files_of(NamedSound& sound) {
  if (!sound.definition) return {&sound.file, 1};
  if (!sound.variants.empty()) return sound.variants;
  for (const LayerDefinition& layer : sound.definition->layers) {
    for (const LayerDefinition::Choice& choice : layer.choices) {
      for (const AssetName& file : choice.files) sound.variants.push_back(&library_.find(file));
    }
  }
  return sound.variants;
}

SoundLibrary::Asset& SoundCatalog::variant(NamedSound& sound, std::size_t layer, Draw draw,
                                           std::optional<float> chooser) {
  // With the first play, all variants begin to load, or each would be late in its turn.
  if (sound.variants.empty()) {
    for (SoundLibrary::Asset* file : files_of(sound)) library_.load_ahead(*file);
  }
  const SoundDefinition& definition = *sound.definition;
  const LayerDefinition::Choice& chosen = choose(definition.layers[layer], chooser);
  std::size_t index = draw_variant(definition, layer, chosen, draw);
  for (const LayerDefinition& each : std::span{definition.layers}.first(layer + 1)) {
    for (auto choice = each.choices.begin(); choice != each.choices.end() && &*choice != &chosen;
         ++choice)
      index += choice->files.size();
  }
  return *sound.variants[index];
}

void SoundCatalog::precache(NamedSound& sound) {
  sound.is_precached = true;
  for (SoundLibrary::Asset* file : files_of(sound)) library_.precache(*file);
}

void SoundCatalog::end_precache(NamedSound& sound, bool unloads) {
  sound.is_precached = false;
  for (SoundLibrary::Asset* file : files_of(sound)) {
    if (unloads) {
      library_.unload(*file);
    } else {
      library_.end_precache(*file);
    }
  }
}

void SoundCatalog::forget_predictions() {
  for (NamedSound& sound : sounds_) sound.predicted.reset();
}

}  // namespace earshot
