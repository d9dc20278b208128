#include <fmt/format.h>

#include <algorithm>
#include <bitset>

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

/// Only a WAV file can have a cue, and to measure a long file of another kind would hold the tick.
bool has_cue(File& file, const std::string& name) {
  constexpr std::string_view wave = "WAVE";
  std::array<std::uint8_t, wave.size()> kind{};
  if (!file.read(8, kind) || !std::ranges::equal(kind, wave)) return false;
  return read_audio_info(file, name).map(&AudioInfo::has_cue).value_or(false);
}

}  // namespace

void SoundSystem::begin_registration() {
  for (const auto& [file, asset] : assets_) last_level_.insert(asset.index);
  for (const auto& [entity, loop] : loops_) stop(loop.voice);
  for (const Voice id : std::exchange(cued_, {})) stop(id);
  assets_.clear();
  loops_.clear();
  model_has_file_.clear();
  names_.fill({});
  registering_ = true;
}

Result<int> SoundSystem::index(std::string_view name) {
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

Result<void> SoundSystem::set_name(int index, std::string_view name) {
  if (index < 1 || index > max_sounds)
    return fail(Errc::bad_argument, "a sound's number must be from 1 to 255");
  return precache(name).map([&] { names_[index] = name; });
}

Result<void> SoundSystem::precache(std::string_view name) {
  if (name.size() > longest_name) {
    return fail(Errc::bad_name, fmt::format("{}...: a name may be only {} bytes",
                                            name.substr(0, longest_name), longest_name));
  }
  // Which file a `*` name means depends on who plays it.
  if (name.empty() || name.starts_with('*')) return {};
  return asset(file_of(name, 0))
      .and_then([this](const Asset* found) { return add_file(found->file, !registering_); })
      .map([](SoundIndex /*index*/) {});
}

void SoundSystem::end_registration() {
  registering_ = false;
  for (const auto& [file, asset] : assets_) last_level_.erase(asset.index);
  for (const SoundIndex index : std::exchange(last_level_, {})) drop_file(index);
  for (const auto& [file, asset] : assets_) (void)add_file(asset.file, true);
}

void SoundSystem::set_skin(int entity, std::string_view skin) {
  const std::size_t begin = skin.find('\\');
  const std::string_view rest = begin == std::string_view::npos ? "" : skin.substr(begin + 1);
  if (entity >= 0 && entity < max_entities)
    models_[entity] = rest.substr(0, std::min(rest.find('/'), longest_name));
}

std::string SoundSystem::file_of(std::string_view name, int entity) {
  if (name.starts_with('#')) return std::string{name.substr(1)};
  if (!name.starts_with('*')) return std::string{"sound/"}.append(name);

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
                        .and_then([this](const AssetName& file) { return mounts_.open(file); })
                        .has_value();
  }
  return known->second ? own : std::string{"sound/player/male/"}.append(name.substr(1));
}

Result<const SoundSystem::Asset*> SoundSystem::asset(const std::string& file) {
  if (const auto known = assets_.find(file); known != assets_.end()) return &known->second;
  const auto name = AssetName::parse(file);
  if (!name) return fail(name.error());
  const auto index = add_file(file, false);
  if (!index) return fail(index.error());
  const auto opened = mounts_.open(*name);
  return &(assets_[file] = {file, *index, opened && has_cue(**opened, file)});
}

Result<SoundSystem::Voice> SoundSystem::start_voice(std::string_view name,
                                                    const SoundMessage& message, Bus bus) {
  if (auto checked = check(message); !checked) return fail(checked.error());
  if (name.size() > longest_name) return fail(precache(name).error());
  if (name.empty()) name = names_[message.sound];
  if (name.empty()) return Voice{};
  return asset(file_of(name, message.entity)).and_then([&](const Asset* found) {
    SoundOptions options{
        .at = message.at,
        .on = static_cast<EntityId>(message.entity),
        .channel = static_cast<std::uint8_t>(message.channel % channel_no_phs),
        .volume = message.volume,
        .loop = found->cued,
        .delay = std::chrono::round<Time>(std::chrono::duration<double>{message.offset_seconds}),
        .through_walls = (message.channel & channel_no_phs) != 0,
        .bus = bus};
    attenuate(options, message.attenuation);
    auto played = play(*found, std::move(options));
    if (!played || !found->cued) return played;
    std::erase_if(cued_, [this](Voice id) { return !is_playing(id); });
    if (cued_.size() == most_cued) stop(cued_.front());
    cued_.push_back(*played);
    return played;
  });
}

Result<void> SoundSystem::set_loop(int entity, int sound) {
  if (auto checked = check({.sound = sound, .entity = entity}); !checked) return checked;
  Loop& loop = loops_[entity];
  if (loop.sound == sound && !paused_ && is_playing(loop.voice)) return {};
  stop(std::exchange(loop, {sound}).voice);
  if (paused_ || names_[sound].empty()) return {};
  SoundOptions options{.on = static_cast<EntityId>(entity), .merged_loop = true};
  attenuate(options, attenuation_static);
  return asset(file_of(names_[sound], entity))
      .and_then([&](const Asset* found) { return play(*found, options); })
      .map([&](Voice voice) { loop.voice = voice; });
}

Result<void> SoundSystem::set_loops(std::span<const EntityLoop> loops) {
  Result<void> outcome;
  std::bitset<max_entities> is_listed;
  for (const auto& [entity, sound] : loops) {
    const Result<void> set = set_loop(entity, sound);
    if (set) is_listed.set(entity);
    if (outcome) outcome = set;
  }
  std::erase_if(loops_, [&](const auto& each) {
    if (!is_listed[each.first]) stop(each.second.voice);
    return !is_listed[each.first];
  });
  return outcome;
}

void SoundSystem::set_paused(bool paused) {
  if (std::exchange(paused_, paused) == paused) return;
  for (const auto& [entity, loop] : loops_) (void)set_loop(entity, loop.sound);
}

void SoundSystem::stop_all() {
  loops_.clear();
  cued_.clear();
  stop_effects();
}

Result<void> SoundSystem::play_track(int track) {
  if (std::exchange(track_, track) == track) return {};
  if (track == 0) return play_music({});
  for (const char* extension : {"ogg", "flac", "opus", "mp3", "wav"}) {
    for (const char* prefix : {"", "track"}) {
      const std::string file = fmt::format("music/{}{:02}.{}", prefix, track, extension);
      if (mounts_.open(AssetName::parse(file).value())) return play_music({file});
    }
  }
  track_ = 0;
  (void)play_music({});
  return fail(Errc::not_found,
              fmt::format("there is no music/{0:02}.ogg or music/track{0:02}.ogg", track));
}

}  // namespace earshot::quake2
