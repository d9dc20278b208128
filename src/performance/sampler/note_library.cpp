#include "performance/sampler/note_library.hpp"

namespace earshot {

NoteLibrary::NoteLibrary(const ClientOptions& options, Problems& problems)
    : bank_{options.bank},
      rate_{options.rate},
      problems_{problems},
      recorder_{bank_.impl().recorder(options.rate)},
      cache_{options.note_cache_bytes, options.loading,
             [this](const Request& wanted) { return load(wanted); }} {}

NoteLibrary::Entry& NoteLibrary::find(SoundKey key) {
  Entry& entry = entries_[key];
  entry.key_ = key;
  return entry;
}

NoteLibrary::Use NoteLibrary::acquire(Need need, OutputFrame due) {
  Entry& entry = find(need.key);
  cache_.retain(entry);
  request(entry, need.held, due, nullptr);
  return Use{&entry, {this}};
}

void NoteLibrary::preload(std::span<const Need> needs) {
  std::size_t kept = bytes_in_use();
  for (const Need& need : needs) {
    if (const auto known = entries_.find(need.key);
        known != entries_.end() && known->second.is_evictable()) {
      kept += known->second.sound_->bytes();
      cache_.touch(known->second);
    }
  }
  const auto allowance = std::make_shared<std::int64_t>(static_cast<std::int64_t>(
      std::min<std::uint64_t>(budget() - std::min(kept, budget()), INT64_MAX)));
  for (const Need& need : needs) {
    Entry& entry = find(need.key);
    request(entry, need.held, Cache::not_due, allowance);
    cache_.touch(entry);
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
         !(entry.users() > 0 && entry.loads() > 0 && entry.asked_ >= need.held);
}

void NoteLibrary::request(Entry& entry, Seconds held, OutputFrame due,
                          std::shared_ptr<std::int64_t> allowance) {
  if (entry.sound_ && entry.sound_->longest_hold >= held) return;
  // Lengthening a sound means rendering it again, so its length grows in large steps.
  if (entry.sound_) held = std::max(held, 1.5 * entry.sound_->longest_hold);
  const bool is_being_made = entry.loads() > 0 && entry.asked_ >= held;
  entry.asked_ = std::max(entry.asked_, held);
  const bool was_waiting = cache_.amend(entry, due, [&](Request& waiting, bool is_sooner) {
    waiting.held = entry.asked_;
    if (is_sooner) waiting.allowance = allowance;
  });
  if (!was_waiting && !is_being_made)
    cache_.request(entry, due, {entry.key_, entry.asked_, std::move(allowance)});
}

NoteLibrary::Loaded NoteLibrary::load(const Request& request) {
  const auto fits = [&] { return !request.allowance || *request.allowance > 0; };
  if (!fits()) return nullptr;
  const auto bits = static_cast<std::uint64_t>(request.key);
  auto recording = recorder_->record(static_cast<SampleId>(bits >> 1), request.held);
  if (!recording) problems_.post(recording.error().message, recording.error());
  const Loaded sound = recording ? std::make_shared<NoteSound>(std::move(*recording), request.held,
                                                               (bits & 1) != 0, rate_)
                                 : std::make_shared<NoteSound>();
  if (request.allowance) *request.allowance -= static_cast<std::int64_t>(sound->bytes());
  return fits() ? sound : nullptr;
}

void NoteLibrary::update() {
  const auto erase_if_empty = [this](const Entry& entry) {
    if (!entry.sound_ && entry.loads() == 0) entries_.erase(SoundKey{entry.key_});
  };
  cache_.collect([&](Entry& entry, Loaded sound) {
    if (sound) {
      cache_.set_bytes(entry, sound->bytes());
      entry.sound_ = std::move(sound);
    } else if (entry.users() > 0) {  // It fell due while its preload was being given up.
      request(entry, entry.asked_, OutputFrame{}, nullptr);
    }
    erase_if_empty(entry);
  });
  cache_.trim([&](Entry& entry) {
    entry.sound_.reset();
    erase_if_empty(entry);
  });
}

}  // namespace earshot
