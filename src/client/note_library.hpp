#pragma once

#include <list>
#include <map>
#include <unordered_map>

#include "client/problems.hpp"
#include "client/worker.hpp"
#include "instruments/note_sound.hpp"

namespace earshot {

/// One of the two forms in which a bank's sample may be stored.
enum class SoundKey : std::uint64_t {};
[[nodiscard]] constexpr SoundKey sound_key(SampleId sample, bool bendable) {
  return SoundKey{std::uint64_t{sample} << 1 | (bendable ? 1 : 0)};
}

/// The sounds of notes, shared by all songs: loaded on a worker, the most urgent first, into a
/// cache with a budget.
class NoteLibrary {
 public:
  class Entry {
   public:
    /// Null until it has loaded. A longer one replaces it when one has been asked for.
    [[nodiscard]] const std::shared_ptr<const NoteSound>& sound() const { return sound_; }

   private:
    friend NoteLibrary;
    SoundKey key_{};
    std::shared_ptr<const NoteSound> sound_;
    Seconds asked_{0};
    int users_ = 0, loads_ = 0;
    std::optional<std::list<Entry*>::iterator> unused_position_;
  };
  /// Keeps an entry in the cache while it lives.
  struct Releaser {
    NoteLibrary* library = nullptr;
    void operator()(Entry* entry) const { library->release(*entry); }
  };
  using Use = std::unique_ptr<Entry, Releaser>;
  struct Need {
    SoundKey key;
    Seconds held;
  };

  NoteLibrary(const ClientOptions& options, Problems& problems);

  [[nodiscard]] std::optional<Patch> patch(const Strike& strike) const {
    return bank_.impl().patch(strike);
  }
  /// `due` is the frame of output by which it is needed.
  [[nodiscard]] Use acquire(Need need, std::int64_t due);
  /// Loads these in order, after all that is due, for as long as they fit the budget.
  void preload(std::span<const Need> needs);
  /// The same for live play: keys within `reach` of `centre`, from there outward.
  void preload_keys(Instrument instrument, int velocity, int centre = 60, int reach = 48);
  /// Takes in finished loads, and trims the cache.
  void update();

  /// Whether the sounds in use fill the budget, so that nothing more should be loaded early.
  [[nodiscard]] bool is_full() const { return bytes_in_use() >= budget_; }
  [[nodiscard]] std::size_t bytes_in_use() const { return bytes_ - unused_bytes_; }
  [[nodiscard]] std::size_t budget() const { return budget_; }
  /// Whether acquiring it would give the worker more to do, or sooner.
  [[nodiscard]] bool would_load(Need need) const;
  /// Whether at least this many sounds that are due have yet to be begun.
  [[nodiscard]] bool has_waiting(std::size_t count);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t loading() const { return loading_; }

 private:
  using Turn = std::pair<std::int64_t, std::uint64_t>;  // When it is due, and when it was asked.
  struct Request {
    Turn turn;
    Seconds held{0};
    /// Bytes that its preload may still take. Null if the sound is due. The worker's to change.
    std::shared_ptr<std::int64_t> allowance;
  };
  struct Loaded {
    SoundKey key;
    std::shared_ptr<const NoteSound> sound;  // Null if it did not fit.
  };

  [[nodiscard]] Entry& find(SoundKey key);
  void request(Entry& entry, Seconds held, std::int64_t due,
               std::shared_ptr<std::int64_t> allowance);
  void release(Entry& entry);
  void set_unused(Entry& entry, bool unused);
  void load_next();

  Bank bank_;
  int rate_;
  std::size_t budget_;
  Problems& problems_;
  std::unordered_map<SoundKey, Entry> entries_;
  std::list<Entry*> unused_;  // Loaded, with no users; the least recently used first.
  std::size_t bytes_ = 0, unused_bytes_ = 0, loading_ = 0;
  std::uint64_t turns_ = 0;

  // Shared with the worker: the requests that it has not begun.
  std::mutex mutex_;
  std::unordered_map<SoundKey, Request> requests_;
  std::map<Turn, SoundKey> queue_;
  Mailbox<Loaded> loads_;

  std::unique_ptr<Recorder> recorder_;  // The worker's.
  Worker worker_;
};

}  // namespace earshot
