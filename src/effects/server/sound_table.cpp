#include "effects/server/sound_table.hpp"

#include <fmt/format.h>

#include "earshot/audio_info.hpp"

namespace earshot {

Result<SoundIndex> SoundTable::index(std::string_view name) {
  std::string spelling{name.substr(0, AssetName::max_bytes + 1)};
  if (const auto known = indices_.find(spelling); known != indices_.end()) return known->second;
  auto parsed = AssetName::parse(name);
  if (!parsed) return fail(parsed.error());
  if (const auto known = indices_.find(parsed->key()); known != indices_.end())
    return known->second;
  if (entries_.size() == max_sound_names) {
    return fail(Errc::over_limit,
                fmt::format("{}: the sound table is full, at {} names", name, max_sound_names));
  }
  const auto index = static_cast<SoundIndex>(entries_.size());
  indices_.emplace(parsed->key(), index);
  indices_.emplace(std::move(spelling), index);
  entries_.push_back({std::move(*parsed)});
  return index;
}

void SoundTable::set_length(SoundIndex index, Time length) { entry(index).length = length; }

bool SoundTable::set_precached(SoundIndex index, bool precached) {
  if (!precached) return precached_.erase(index) > 0;
  measure(entry(index));
  return precached_.insert(index).second;
}

void SoundTable::note_play(SoundIndex index, const protocol::Traits& traits) {
  Entry& played = entry(index);
  if (!played.length && played.tries.try_consume(1, now_)) measure(played);
  if (!played.usual) played.usual = traits;
}

void SoundTable::note_no_position(SoundIndex index, EntityId entity) {
  if (std::exchange(entry(index).waited_for_place, true) || !on_problem_) return;
  on_problem_(fail(Errc::bad_argument,
                   fmt::format("{}: entity {} has no place, so the sound waits for one; call "
                               "place_entity, or set only_clients_know_places",
                               entry(index).name.text(), static_cast<std::uint64_t>(entity)))
                  .value());
}

void SoundTable::measure(Entry& entry) {
  if (entry.length || mounts_.empty()) return;
  const std::string& name = entry.name.text();
  const auto info = mounts_.open(entry.name).and_then([&](const std::unique_ptr<File>& file) {
    return read_audio_info(*file, name);
  });
  if (info) entry.length = std::min(info->duration(), protocol::longest_duration);
  if (on_problem_ && (!info || info->cut_short) && !std::exchange(entry.complained, true)) {
    on_problem_(info ? cut_short_notice(name, *info) : info.error());
  }
}

}  // namespace earshot
