#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "earshot/warcraft3/data.hpp"
#include "warcraft3/data/text.hpp"

namespace earshot::warcraft3 {

struct SoundFile {
  std::string name;  ///< As it is in the mounts, whose extension may be another.
  Time length{0};
};

/// Measures sound files on a thread of its own, before they are needed.
class ReadAhead {
 public:
  explicit ReadAhead(Mounts mounts) : mounts_{std::move(mounts)} {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  void add(const std::string& name);
  /// Waits if that file is being read. Empty if the file is bad, or its turn has not come.
  [[nodiscard]] std::optional<SoundFile> take(std::string_view name);

 private:
  void run();

  Mounts mounts_;
  std::mutex mutex_;
  std::condition_variable changed_;
  FoldedMap<std::optional<SoundFile>> wanted_;
  std::deque<std::string> queue_;
  std::optional<std::string> reading_;
  bool stopping_ = false;
  std::thread thread_;  // Started by the first name.
};

}  // namespace earshot::warcraft3
