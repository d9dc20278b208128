#pragma once

#include <set>

#include "earshot/warcraft3/data.hpp"
#include "warcraft3/data/read_ahead.hpp"

namespace earshot::warcraft3 {

/// Reads headers, or a MIDI file's notes. The error names the file.
[[nodiscard]] Result<SoundFile> find_sound_file(const Mounts& mounts, std::string_view name);

[[nodiscard]] inline int milliseconds_in(Time length) {
  return static_cast<int>(std::min<std::int64_t>(
      std::chrono::round<std::chrono::milliseconds>(length).count(), INT32_MAX));
}

/// Looks each file up once, and reports each problem once.
class SoundFiles {
 public:
  SoundFiles(Mounts mounts, std::function<void(const Error&)> on_problem)
      : mounts_{std::move(mounts)}, on_problem_{std::move(on_problem)} {}

  [[nodiscard]] const Result<SoundFile>& find(std::string_view name);
  /// Starts to measure the file on another thread, so that a later `find` need not read it.
  void read_ahead(const std::string& name) {
    if (!files_.contains(name)) ahead_->add(name);
  }
  /// Returns the name that `find` would give, or else this one. It reads nothing of the file.
  [[nodiscard]] const std::string& mounted_name(const std::string& name);
  /// Reports a problem and returns null if the file cannot be played.
  [[nodiscard]] const SoundFile* to_play(std::string_view name);
  void report(const Error& problem);

 private:
  Mounts mounts_;
  std::function<void(const Error&)> on_problem_;
  FoldedMap<Result<SoundFile>> files_;
  FoldedMap<std::string> names_;
  std::set<std::string> told_;
  std::unique_ptr<ReadAhead> ahead_ = std::make_unique<ReadAhead>(mounts_);
};

}  // namespace earshot::warcraft3
