#include "client/note_library.hpp"

namespace earshot {

NoteLibrary::NoteLibrary(const ClientOptions& options, Problems& problems)
    : bank_{options.bank},
      rate_{options.rate},
      budget_{options.note_cache_bytes},
      problems_{problems},
      recorder_{bank_.impl().recorder(options.rate)},
      worker_{options.loading} {}

NoteLibrary::Entry& NoteLibrary::find(SoundKey key) {
  Entry& entry = entries_[key];
  entry.key_ = key;
  set_unused(entry, false);
  return entry;
}

NoteLibrary::Use NoteLibrary::acquire(Need need, std::int64_t due) {
  Entry& entry = find(need.key);
  ++entry.users_;
  request(entry, need.held, due, nullptr);
  return Use{&entry, {this}};
}

void NoteLibrary::release(Entry& entry) {
  --entry.users_;
  set_unused(entry, true);
}

void NoteLibrary::preload(std::span<const Need> needs) {
  std::size_t kept = bytes_ - unused_bytes_;
  for (const Need& need : needs) {
    if (const auto known = entries_.find(need.key);
        known != entries_.end() && known->second.unused_position_) {
      kept += known->second.sound_->bytes();
      set_unused(find(need.key), true);  // Which makes it the most recently used.
    }
  }
  const auto allowance = std::make_shared<std::int64_t>(static_cast<std::int64_t>(
      std::min<std::size_t>(budget_ - std::min(kept, budget_), INT64_MAX)));
  for (const Need& need : needs) {
    Entry& entry = find(need.key);
    request(entry, need.held, INT64_MAX, allowance);
    set_unused(entry, true);
    update();
  }
}

void NoteLibrary::preload_keys(Instrument instrument, int velocity, int centre, int reach) {
  std::vector<Need> needs;
  for (int step = 0; step <= 2 * reach; ++step) {
    const int key = centre + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
    const auto found =
        key >= 0 && key <= 127 ? patch({instrument, 0, key, velocity}) : std::nullopt;
    for (std::uint32_t take = 0; found && take < found->takes; ++take)
      needs.push_back({sound_key(found->sample + take, false), Song::max_length});
  }
  preload(needs);
}

bool NoteLibrary::would_load(Need need) const {
  const auto found = entries_.find(need.key);
  if (found == entries_.end()) return true;
  const Entry& entry = found->second;
  return !(entry.sound_ && entry.sound_->longest_hold >= need.held) &&
         !(entry.users_ > 0 && entry.loads_ > 0 && entry.asked_ >= need.held);
}

bool NoteLibrary::has_waiting(std::size_t count) {
  const std::scoped_lock lock{mutex_};
  return queue_.size() >= count &&
         std::next(queue_.begin(), static_cast<std::ptrdiff_t>(count) - 1)->first.first < INT64_MAX;
}

void NoteLibrary::set_unused(Entry& entry, bool unused) {
  unused = unused && entry.users_ == 0 && entry.sound_;
  if (unused == entry.unused_position_.has_value()) return;
  if (entry.unused_position_) {
    unused_.erase(*entry.unused_position_);
    entry.unused_position_.reset();
    unused_bytes_ -= entry.sound_->bytes();
  } else {
    entry.unused_position_ = unused_.insert(unused_.end(), &entry);
    unused_bytes_ += entry.sound_->bytes();
  }
}

void NoteLibrary::request(Entry& entry, Seconds held, std::int64_t due,
                          std::shared_ptr<std::int64_t> allowance) {
  if (entry.sound_ && entry.sound_->longest_hold >= held) return;
  // A sound is made again to be made longer, so it grows in large steps.
  if (entry.sound_) held = std::max(held, 1.5 * entry.sound_->longest_hold);
  {
    const std::scoped_lock lock{mutex_};
    const bool is_being_made = entry.loads_ > 0 && entry.asked_ >= held;
    entry.asked_ = std::max(entry.asked_, held);
    Request wanted{{due, ++turns_}, entry.asked_, std::move(allowance)};
    if (const auto waiting = requests_.find(entry.key_); waiting != requests_.end()) {
      waiting->second.held = wanted.held;
      if (wanted.turn > waiting->second.turn) return;
      queue_.erase(waiting->second.turn);
      queue_.emplace(wanted.turn, entry.key_);
      waiting->second = std::move(wanted);
      return;
    }
    if (is_being_made) return;
    queue_.emplace(wanted.turn, entry.key_);
    requests_.emplace(entry.key_, std::move(wanted));
  }
  ++entry.loads_;
  ++loading_;
  worker_.post([this] { load_next(); });
}

void NoteLibrary::load_next() {
  std::unique_lock lock{mutex_};
  const SoundKey key = queue_.extract(queue_.begin()).mapped();
  const Request request = std::move(requests_.extract(key).mapped());
  lock.unlock();

  const auto fits = [&] { return !request.allowance || *request.allowance > 0; };
  std::shared_ptr<const NoteSound> sound;
  if (fits()) {
    const auto bits = static_cast<std::uint64_t>(key);
    auto recording = recorder_->record(static_cast<SampleId>(bits >> 1), request.held);
    if (!recording) problems_.post(recording.error().message, recording.error());
    sound = recording ? std::make_shared<NoteSound>(std::move(*recording), request.held,
                                                    (bits & 1) != 0, rate_)
                      : std::make_shared<NoteSound>();
    if (request.allowance) *request.allowance -= static_cast<std::int64_t>(sound->bytes());
  }
  loads_.post({key, fits() ? std::move(sound) : nullptr});
}

void NoteLibrary::update() {
  for (auto& [key, sound] : loads_.take_all()) {
    Entry& entry = find(key);
    --entry.loads_;
    --loading_;
    if (sound) {
      bytes_ += sound->bytes() - (entry.sound_ ? entry.sound_->bytes() : 0);
      entry.sound_ = std::move(sound);
    } else if (entry.users_ > 0) {  // It fell due while its preload was being given up.
      request(entry, entry.asked_, 0, nullptr);
    }
    set_unused(entry, true);
    if (!entry.sound_ && entry.loads_ == 0) entries_.erase(key);
  }
  while (bytes_ > budget_ && !unused_.empty()) {
    Entry& entry = find(unused_.front()->key_);
    bytes_ -= entry.sound_->bytes();
    entry.sound_.reset();
    if (entry.loads_ == 0) entries_.erase(entry.key_);
  }
}

}  // namespace earshot
