#pragma once

#include <deque>
#include <unordered_map>

#include "assets/loading/sound_library.hpp"
#include "effects/play_history.hpp"

namespace earshot {

struct EffectRecord;

/// Keeps this client's predicted draws of one sound in step with the server's.
class PredictedDraws {
 public:
  [[nodiscard]] Draw predict(const SoundDefinition& sound, PredictionKey key);
  /// The server has played the key, and so has dealt with all earlier ones.
  void confirm(const SoundDefinition& sound, PredictionKey key, Draw draw, bool was_predicted);
  void cancel(const SoundDefinition& sound, PredictionKey key);

 private:
  void draw_again(const SoundDefinition& sound);

  std::optional<Draw> confirmed_;
  std::deque<std::pair<PredictionKey, Draw>> pending_;
};

/// What a name means on this client: a file, or a defined sound.
struct NamedSound {
  AssetName name;
  SoundLibrary::Asset* file = nullptr;  ///< Null for a defined sound.
  std::shared_ptr<const SoundDefinition> definition{};
  bool is_precached = false;

  // The rest is for a defined sound.
  std::vector<SoundLibrary::Asset*> variants{};  ///< Of every choice of every layer, in order.
  std::vector<std::shared_ptr<VoiceGroup>> capped_layers{};
  std::vector<EffectRecord*> capped_plays{};  ///< Its one-shots that are playing, oldest first.
  Cooldowns cooldowns{};
  std::optional<Draw> last_draw{};  ///< Of this client's own plays.
  std::unique_ptr<PredictedDraws> predicted{};
};

/// Resolves names through the definitions. Its entries last as long as it does.
class SoundCatalog {
 public:
  SoundCatalog(SoundLibrary& library, Definitions definitions);

  [[nodiscard]] const Definitions& definitions() const { return *definitions_; }
  /// Every name takes its new meaning.
  void set_definitions(Definitions definitions);

  [[nodiscard]] Result<NamedSound*> find(std::string_view name);
  /// The first file of a defined sound, or else the name itself.
  [[nodiscard]] AssetName first_file(const AssetName& name) const {
    const SoundDefinition* const sound = definitions_->find(name);
    return sound != nullptr ? sound->layers[0].choices[0].files[0] : name;
  }
  /// The file that a play of a defined sound uses for a layer.
  [[nodiscard]] SoundLibrary::Asset& variant(NamedSound& sound, std::size_t layer, Draw draw,
                                             std::optional<float> chooser);

  void precache(NamedSound& sound);
  /// With `unloads`, the files also leave the cache.
  void end_precache(NamedSound& sound, bool unloads);
  void forget_predictions();

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  void resolve(NamedSound& sound);
  [[nodiscard]] std::span<SoundLibrary::Asset* const> files_of(NamedSound& sound);

  SoundLibrary& library_;
  std::shared_ptr<const Definitions> definitions_;
  std::deque<NamedSound> sounds_;
  // Keyed by case-folded name, and also by first spelling so that most plays skip the folding.
  std::unordered_map<std::string, NamedSound*, Hash, std::equal_to<>> by_name_;
};

}  // namespace earshot
