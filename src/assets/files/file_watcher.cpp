#include "earshot/file_watcher.hpp"

#include <deque>
#include <mutex>
#include <optional>
#include <unordered_set>
#include <utility>

namespace earshot {
namespace {

/// A file's size and revision. It is empty if the file cannot be opened.
using Stamp = std::optional<std::pair<std::uint64_t, std::int64_t>>;

Stamp stamp_of(const Result<std::unique_ptr<File>>& file) {
  return file ? Stamp{{(*file)->size(), (*file)->revision()}} : std::nullopt;
}

}  // namespace

class FileWatcher::Watched final : public Mount {
 public:
  explicit Watched(Mounts mounts) : mounts_{std::move(mounts)} {}

  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& name) const override {
    auto file = mounts_.open(name);
    const std::scoped_lock lock{mutex_};
    if (entries_.size() < most_files && keys_.insert(name.key()).second)
      entries_.push_back({name, stamp_of(file), stamp_of(file)});
    if (file) return file;
    // The caller adds the name again.
    return fail(file.error().code, file.error().message.substr(name.text().size() + 2));
  }

  [[nodiscard]] bool is_empty() const { return mounts_.empty(); }

  std::vector<std::string> poll(Time now) {
    std::vector<std::string> changed;
    for (std::size_t looked = 0; looked < most_per_poll && now >= next_round_; ++looked) {
      Entry* const entry = take_next();
      if (entry == nullptr) {
        next_round_ = now + interval;
        break;
      }
      const Stamp stamp = stamp_of(mounts_.open(entry->name));
      const bool is_settled = std::exchange(entry->seen, stamp) == stamp;
      if (is_settled && stamp && std::exchange(entry->reported, stamp) != stamp)
        changed.push_back(entry->name.text());
    }
    return changed;
  }

 private:
  struct Entry {
    AssetName name;
    Stamp reported, seen;
  };

  /// Returns null at the end of a round. The entry needs no lock, because `open` only appends.
  Entry* take_next() {
    const std::scoped_lock lock{mutex_};
    if (next_ < entries_.size()) return &entries_[next_++];
    next_ = 0;
    return nullptr;
  }

  Mounts mounts_;
  mutable std::mutex mutex_;
  mutable std::unordered_set<std::string> keys_;
  mutable std::deque<Entry> entries_;
  std::size_t next_ = 0;
  Time next_round_ = Time::min();
};

FileWatcher::FileWatcher(const Mounts& mounts) : watched_{std::make_shared<Watched>(mounts)} {}

Mounts FileWatcher::mounts() const {
  Mounts mounts;
  // A server with no mounts does not look for files.
  if (!watched_->is_empty()) mounts.add(watched_);
  return mounts;
}

std::vector<std::string> FileWatcher::poll(Time now) { return watched_->poll(now); }

}  // namespace earshot
