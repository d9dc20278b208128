#pragma once

#include <cassert>
#include <list>
#include <map>
#include <optional>
#include <unordered_map>

#include "core/frames.hpp"
#include "core/mailbox.hpp"
#include "core/worker.hpp"

namespace earshot {

/// The base of an entry of an `LruCache`. The entry must stay at one address, and must not be
/// destroyed while it has users, data or loads.
class LruEntry {
 public:
  [[nodiscard]] int users() const { return users_; }
  /// The loads that have been requested and not yet collected.
  [[nodiscard]] int loads() const { return loads_; }
  [[nodiscard]] bool is_evictable() const { return position_.has_value(); }

 private:
  template <class, class, class>
  friend class LruCache;
  int users_ = 0, loads_ = 0;
  std::optional<std::size_t> bytes_;  // Set while the entry holds data.
  bool is_unwanted_ = false;
  std::optional<std::list<LruEntry*>::iterator> position_;
};

/// Loads entries on a worker, the most urgent first, and keeps them within a budget by evicting the
/// least recently used. The caller owns the entries and their data.
template <class Entry, class Request, class Loaded>
class LruCache {
 public:
  /// For a load that nothing is waiting for.
  static constexpr OutputFrame not_due{INT64_MAX};

  /// `load` runs on the worker.
  LruCache(std::size_t budget, Loading loading, std::function<Loaded(const Request&)> load)
      : budget_{budget}, load_{std::move(load)}, worker_{loading} {}

  [[nodiscard]] std::size_t budget() const { return budget_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t bytes_in_use() const { return bytes_ - evictable_bytes_; }
  [[nodiscard]] std::size_t loading() const { return loading_; }

  /// An entry with users is never evicted.
  void retain(Entry& entry) {
    change(entry, [&] { ++entry.users_; });
  }
  void release(Entry& entry) {
    assert(entry.users_ > 0);
    change(entry, [&] { --entry.users_; });
  }
  /// Makes the entry the most recently used.
  void touch(Entry& entry) {
    change(entry, [] {});
  }
  /// An unwanted entry is evicted as soon as it has no users.
  void set_unwanted(Entry& entry, bool unwanted) {
    if (entry.is_unwanted_ != unwanted) change(entry, [&] { entry.is_unwanted_ = unwanted; });
  }
  /// The entry now holds data of this size.
  void set_bytes(Entry& entry, std::size_t bytes) {
    change(entry, [&] { bytes_ += bytes - std::exchange(entry.bytes_, bytes).value_or(0); });
  }
  /// The entry no longer holds data.
  void clear_bytes(Entry& entry) {
    change(entry, [&] { bytes_ -= std::exchange(entry.bytes_, std::nullopt).value_or(0); });
  }
  /// Calls `evict(entry)` for each entry whose data must now be freed. `reserved` bytes of the
  /// budget are taken by something else.
  template <class Evict>
  void trim(const Evict& evict, std::size_t reserved = 0) {
    while (!evictable_.empty() &&
           (bytes_ + reserved > budget_ || evictable_.front()->is_unwanted_)) {
      auto& entry = static_cast<Entry&>(*evictable_.front());
      clear_bytes(entry);
      evict(entry);
    }
  }

  /// Queues a load. The entry must have no load waiting already; `amend` changes such a load.
  void request(Entry& entry, OutputFrame due, Request wanted) {
    {
      const std::scoped_lock lock{mutex_};
      assert(!turns_.contains(&entry));
      queue_.emplace(turns_[&entry] = {due, ++requests_}, std::pair{&entry, std::move(wanted)});
    }
    ++entry.loads_;
    ++loading_;
    worker_.post([this] { load_next(); });
  }
  /// If a load of the entry has not begun, brings that load forward to `due`, calls `edit(request,
  /// is_sooner)` and returns true.
  template <class Edit>
  [[nodiscard]] bool amend(Entry& entry, OutputFrame due, const Edit& edit) {
    const std::scoped_lock lock{mutex_};
    const auto turn = turns_.find(&entry);
    if (turn == turns_.end()) return false;
    auto waiting = queue_.extract(turn->second);
    const bool is_sooner = due < turn->second.first;
    if (is_sooner) waiting.key() = turn->second = {due, ++requests_};
    edit(waiting.mapped().second, is_sooner);
    queue_.insert(std::move(waiting));
    return true;
  }
  /// Whether at least this many loads that are due have not begun.
  [[nodiscard]] bool has_waiting(std::ptrdiff_t count) {
    const std::scoped_lock lock{mutex_};
    return std::ssize(queue_) >= count &&
           std::next(queue_.begin(), count - 1)->first.first < not_due;
  }
  /// Calls `store(entry, loaded)` for each load that has finished.
  template <class Store>
  void collect(const Store& store) {
    for (auto& [entry, loaded] : finished_.drain()) {
      --entry->loads_;
      --loading_;
      store(*entry, std::move(loaded));
    }
  }

 private:
  using Turn = std::pair<OutputFrame, std::uint64_t>;  // The due frame, then the request order.

  /// Applies a change, and makes the entry the most recently used if it is then evictable.
  template <class Apply>
  void change(LruEntry& entry, const Apply& apply) {
    if (const auto position = std::exchange(entry.position_, std::nullopt)) {
      evictable_.erase(*position);
      evictable_bytes_ -= entry.bytes_.value_or(0);
    }
    apply();
    if (entry.users_ > 0 || !entry.bytes_) return;
    evictable_bytes_ += *entry.bytes_;
    entry.position_ =
        evictable_.insert(entry.is_unwanted_ ? evictable_.begin() : evictable_.end(), &entry);
  }

  void load_next() {
    std::unique_lock lock{mutex_};
    const auto [entry, wanted] = std::move(queue_.extract(queue_.begin()).mapped());
    turns_.erase(entry);
    lock.unlock();
    finished_.post({entry, load_(wanted)});
  }

  std::size_t budget_, bytes_ = 0, evictable_bytes_ = 0, loading_ = 0;
  std::list<LruEntry*> evictable_;  // The least recently used first.
  std::uint64_t requests_ = 0;

  // Shared with the worker: the loads that have not begun, and those that have finished.
  std::mutex mutex_;
  std::map<Turn, std::pair<Entry*, Request>> queue_;
  std::unordered_map<Entry*, Turn> turns_;
  Mailbox<std::pair<Entry*, Loaded>> finished_;
  std::function<Loaded(const Request&)> load_;
  Worker worker_;
};

}  // namespace earshot
