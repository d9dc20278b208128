#pragma once

#include <memory>
#include <string>
#include <vector>

#include "earshot/files.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// Notices edits to the files that servers and clients have asked for, so that the host can
/// `reload` them. It never lists a folder. Use it from one thread at a time.
///
///     FileWatcher watcher{mounts};
///     auto client = Client::create({.mounts = watcher.mounts()});
///     for (const std::string& name : watcher.poll(now))  // On every frame.
///       client->reload(name).or_else(print_problem);
class FileWatcher {
 public:
  static constexpr std::size_t most_files = 16'384;  ///< Further files are not watched.
  static constexpr std::size_t most_per_poll = 32;   ///< How many files one `poll` looks at.
  /// The pause between two rounds of looking at every file.
  static constexpr Time interval = std::chrono::milliseconds{150};

  /// Creates a watcher of the files in `mounts`.
  explicit FileWatcher(const Mounts& mounts);

  /// Returns the mounts to give to servers and clients. A name is watched from when it is first
  /// opened through them, even if the file is missing then. They may outlive the watcher.
  [[nodiscard]] Mounts mounts() const;
  /// Returns the names of the files that have changed, and have then stayed the same for a round.
  /// A file that is deleted is not reported until it is back. `now` may be on any steady clock.
  [[nodiscard]] std::vector<std::string> poll(Time now);

 private:
  class Watched;
  std::shared_ptr<Watched> watched_;
};

}  // namespace earshot
