#include "warcraft3/data/sound_files.hpp"

#include "earshot/audio_info.hpp"
#include "earshot/song_file.hpp"
#include "earshot/warcraft3/archive.hpp"
#include "warcraft3/data/named_files.hpp"

namespace earshot::warcraft3 {
namespace {

Result<SoundFile> measure(File& file, const std::string& name) {
  std::array<std::uint8_t, 12> head{};
  if (file.read(0, head) && song_format_of(head) == SongFormat::midi) {
    return read_whole(file, max_song_bytes)
        .map_error(
            [&](const Error& error) { return Error{error.code, name + ": " + error.message}; })
        .and_then([&](const auto& bytes) {
          return read_song(bytes, {.name = name, .on_problem = nullptr});
        })
        .map([&](const Song& song) {
          return SoundFile{name, std::chrono::round<Time>(song.span().to)};
        });
  }
  return read_audio_info(file, name).map([&](const AudioInfo& info) {
    return SoundFile{name, info.duration()};
  });
}

struct OpenFile {
  std::string name;
  std::unique_ptr<File> file;
};

Result<OpenFile> open_sound_file(const Mounts& mounts, std::string_view name) {
  for (const std::string& each : swapped_names(mountable_name(name))) {
    auto file = open_named(mounts, each);
    if (file) return OpenFile{each, std::move(*file)};
    if (file.error().code != Errc::not_found) return fail(file.error());
  }
  return fail(Errc::not_found, mountable_name(name) + ": no such file in any mount");
}

}  // namespace

Result<SoundFile> find_sound_file(const Mounts& mounts, std::string_view name) {
  return open_sound_file(mounts, name).and_then([](const OpenFile& opened) {
    return measure(*opened.file, opened.name);
  });
}

const std::string& SoundFiles::mounted_name(const std::string& name) {
  const auto [known, is_new] = names_.try_emplace(name, name);
  if (!is_new) return known->second;
  if (const Result<OpenFile> opened = open_sound_file(mounts_, name)) known->second = opened->name;
  return known->second;
}

const Result<SoundFile>& SoundFiles::find(std::string_view name) {
  auto found = files_.find(name);
  if (found != files_.end()) return found->second;
  std::optional<SoundFile> known = ahead_->take(name);
  return files_.emplace(name, known ? std::move(*known) : find_sound_file(mounts_, name))
      .first->second;
}

const SoundFile* SoundFiles::to_play(std::string_view name) {
  const Result<SoundFile>& file = find(name);
  if (!file) report(file.error());
  return file ? &*file : nullptr;
}

void SoundFiles::report(const Error& problem) {
  if (told_.insert(problem.message).second && on_problem_) on_problem_(problem);
}

}  // namespace earshot::warcraft3
