#include "server/sound_table.hpp"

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

void SoundTable::set_length(SoundIndex index, Time length) {
  entry(index).length = length;
  entry(index).measured = true;
}

bool SoundTable::set_precached(SoundIndex index, bool precached) {
  if (!precached) return precached_.erase(index) > 0;
  entry(index).measured = entry(index).length.has_value();  // The file may have arrived since.
  measure(entry(index));
  return precached_.insert(index).second;
}

void SoundTable::note_play(SoundIndex index, const protocol::Traits& traits) {
  measure(entry(index));
  if (!entry(index).usual) entry(index).usual = traits;
}

void SoundTable::measure(Entry& entry) {
  if (std::exchange(entry.measured, true) || mounts_.empty()) return;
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
