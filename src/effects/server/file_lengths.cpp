#include "effects/server/file_lengths.hpp"

#include "earshot/song_audio.hpp"
#include "net/fields.hpp"

namespace earshot {

void FileLengths::reload(const std::optional<AssetName>& only) {
  for (auto& [key, file] : files_) {
    if ((!only || only->key() == key) && !file.is_given && (file.length || file.complained))
      read(file);
  }
}

void FileLengths::read(FileLength& file) const {
  if (mounts_.empty()) return;
  const std::string& name = file.name.text();
  const auto info = mounts_.open(file.name).and_then(
      [&](const std::unique_ptr<File>& opened) { return read_sound_info(*opened, name); });
  if (info) file.length = std::min(info->duration(), protocol::longest_duration);
  const bool is_bad = !info || info->cut_short;
  if (!std::exchange(file.complained, is_bad) && is_bad && on_problem_)
    on_problem_(info ? cut_short_notice(name, *info) : info.error());
}

}  // namespace earshot
