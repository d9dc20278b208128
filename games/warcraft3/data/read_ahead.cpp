#include "warcraft3/data/read_ahead.hpp"

#include "warcraft3/data/sound_files.hpp"

namespace earshot::warcraft3 {

ReadAhead::~ReadAhead() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void ReadAhead::add(const std::string& name) {
  const std::scoped_lock lock{mutex_};
  if (!wanted_.try_emplace(name).second) return;
  queue_.push_back(name);
  if (!thread_.joinable()) thread_ = std::thread{&ReadAhead::run, this};
  changed_.notify_all();
}

std::optional<SoundFile> ReadAhead::take(std::string_view name) {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [&] { return !reading_ || !FoldedEqual{}(*reading_, name); });
  const auto found = wanted_.find(name);
  if (found == wanted_.end()) return std::nullopt;
  return std::move(wanted_.extract(found).mapped());
}

void ReadAhead::run() {
  std::unique_lock lock{mutex_};
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
    if (stopping_) return;
    const std::string name = std::move(queue_.front());
    queue_.pop_front();
    if (!wanted_.contains(name)) continue;
    reading_ = name;
    lock.unlock();
    Result<SoundFile> file = find_sound_file(mounts_, name);
    lock.lock();
    if (file) wanted_[name] = std::move(*file);
    reading_.reset();
    changed_.notify_all();
  }
}

}  // namespace earshot::warcraft3
