#include <fmt/format.h>

#include <algorithm>

#include "earshot/audio_info.hpp"
#include "earshot/quake2.hpp"

namespace earshot::quake2 {
namespace {

constexpr std::size_t longest_name = 63;
constexpr std::size_t most_cued = 256;
constexpr float full_volume_distance = 80;

/// Sets the distances at which the level starts to fall, and reaches nothing.
void attenuate(SoundOptions& options, float attenuation) {
  options.unplaced = attenuation == attenuation_none;
  if (options.unplaced) return;
  const float slope = attenuation * (attenuation == attenuation_static ? 0.001F : 0.0005F);
  options.min_distance = full_volume_distance;
  options.range = full_volume_distance + 1 / slope;
}

}  // namespace

void Sounds::begin_registration() {
  for (const auto& [file, asset] : assets_) last_level_.insert(asset.index);
  for (const auto& [entity, loop] : loops_) server_->stop(loop.id);
  for (const SoundId id : std::exchange(cued_, {})) server_->stop(id);
  assets_.clear();
  loops_.clear();
  model_has_file_.clear();
  names_.fill({});
  registering_ = true;
}

Result<int> Sounds::index(std::string_view name) {
  if (name.empty()) return 0;
  auto* slot = std::find(names_.begin() + 1, names_.end(), name);
  if (slot != names_.end()) return static_cast<int>(slot - names_.begin());
  slot = std::find(names_.begin() + 1, names_.end(), "");
  if (slot == names_.end())
    return fail(Errc::over_limit,
                fmt::format("{}: a level may have only {} sounds", name, max_sounds));
  const auto number = static_cast<int>(slot - names_.begin());
  return set_name(number, name).map([number] { return number; });
}

Result<void> Sounds::set_name(int index, std::string_view name) {
  if (index < 1 || index > max_sounds)
    return fail(Errc::bad_argument, "a sound's number must be from 1 to 255");
  if (name.size() > longest_name) {
    return fail(Errc::bad_name, fmt::format("{}...: a name may be only {} bytes",
                                            name.substr(0, longest_name), longest_name));
  }
  // Which file a `*` name means depends on who plays it.
  if (!name.empty() && !name.starts_with('*')) {
    if (const auto found = asset(file_of(std::string{name}, 0)); !found) return fail(found.error());
  }
  names_[index] = name;
  return {};
}

void Sounds::end_registration() {
  registering_ = false;
  for (const auto& [file, asset] : assets_) last_level_.erase(asset.index);
  for (const SoundIndex index : std::exchange(last_level_, {})) server_->unload(index);
  for (const auto& [file, asset] : assets_) (void)server_->precache(file);
}

void Sounds::set_skin(int entity, std::string_view skin) {
  const std::size_t begin = skin.find('\\');
  const std::string_view rest = begin == std::string_view::npos ? "" : skin.substr(begin + 1);
  if (entity >= 0 && entity < max_entities)
    models_[entity] = rest.substr(0, std::min(rest.find('/'), longest_name));
}

std::string Sounds::file_of(const std::string& name, int entity) {
  if (name.starts_with('#')) return name.substr(1);
  if (!name.starts_with('*')) return "sound/" + name;

  const auto model = models_.find(entity);
  std::string own = fmt::format(
      "players/{}/{}", model == models_.end() || model->second.empty() ? "male" : model->second,
      name.substr(1));
  // Players choose their skins, so only so many answers are remembered.
  constexpr std::size_t most_remembered = 4096;
  if (model_has_file_.size() == most_remembered) model_has_file_.clear();
  const auto [known, is_new] = model_has_file_.try_emplace(own);
  if (is_new) {
    known->second = AssetName::parse(own)
                        .and_then([this](const AssetName& file) { return mounts_->open(file); })
                        .has_value();
  }
  return known->second ? own : "sound/player/male/" + name.substr(1);
}

Result<Sounds::Asset> Sounds::asset(const std::string& file) {
  const auto name = AssetName::parse(file);
  if (!name) return fail(name.error());
  if (const auto known = assets_.find(name->key()); known != assets_.end()) return known->second;
  const auto index = registering_ ? server_->index(file) : server_->precache(file);
  if (!index) return fail(index.error());
  const auto info = mounts_->open(*name).and_then(
      [&](const std::unique_ptr<File>& opened) { return read_audio_info(*opened, file); });
  return assets_[name->key()] = {*index, info && info->has_cue};
}

Result<SoundId> Sounds::start(const SoundMessage& message) {
  if (auto checked = check(message); !checked) return fail(checked.error());
  if (!has_name(message.sound)) return SoundId{};
  return asset(file_of(names_[message.sound], message.entity)).and_then([&](const Asset& found) {
    SoundOptions options{
        .at = message.at,
        .on = static_cast<EntityId>(message.entity),
        .channel = static_cast<std::uint8_t>(message.channel % channel_no_phs),
        .volume = message.volume,
        .loop = found.cued,
        .delay = std::chrono::round<Time>(std::chrono::duration<double>{message.offset_seconds}),
        .through_walls = (message.channel & channel_no_phs) != 0};
    attenuate(options, message.attenuation);
    auto played = server_->play(found.index, options);
    if (!played || !found.cued) return played;
    std::erase_if(cued_, [this](SoundId id) { return !server_->is_playing(id); });
    if (cued_.size() == most_cued) server_->stop(cued_.front());
    cued_.push_back(*played);
    return played;
  });
}

Result<void> Sounds::set_loop(int entity, int sound) {
  if (auto checked = check({.sound = sound, .entity = entity}); !checked) return checked;
  Loop& loop = loops_[entity];
  if (loop.sound == sound && server_->is_playing(loop.id)) return {};
  server_->stop(std::exchange(loop, {sound}).id);
  if (!has_name(sound)) return {};
  SoundOptions options{.on = static_cast<EntityId>(entity), .merged_loop = true};
  attenuate(options, attenuation_static);
  return asset(file_of(names_[sound], entity))
      .and_then([&](const Asset& found) { return server_->play(found.index, options); })
      .map([&](SoundId id) { loop.id = id; });
}

}  // namespace earshot::quake2
