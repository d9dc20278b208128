#include "performance/song/midi_converter.hpp"

#include <algorithm>

namespace earshot::song {

void ConverterChannel::strike(Seconds now, int track, int key, NoteId note) {
  Key& struck = keys_[{track, key}];
  close_deferred(struck, now);
  struck.open.push_back(note);
}

void ConverterChannel::lift(Seconds now, int track, int key) {
  const auto found = keys_.find({track, key});
  if (found == keys_.end()) return;
  Key& lifted = found->second;
  if (lifted.open.size() == lifted.deferred.size()) return;
  if (!pedal_) return close_newest(lifted, now);
  lifted.deferred.push_back(now);
  pedalled_.push_back(&lifted);
}

void ConverterChannel::set_pedal(Seconds now, bool down) {
  pedal_ = down;
  if (down) return;
  for (Key* key : pedalled_) close_deferred(*key, now);
  pedalled_.clear();
}

void ConverterChannel::forget_notes() {
  pedalled_.clear();
  keys_.clear();
}

std::optional<Seconds> ConverterChannel::finish() {
  std::optional<Seconds> last;
  for (auto& [place, key] : keys_) {
    for (const Seconds at : key.deferred) {
      close_newest(key, at);
      last = std::max(last.value_or(at), at);
    }
  }
  return last;
}

Instrument ConverterChannel::instrument(int track, Instrument heard) const {
  const auto own = programs_.find(track);
  if (own == programs_.end()) return heard;
  return own->second + (heard >= first_drum_kit ? first_drum_kit : 0);
}

void ConverterChannel::close_newest(Key& key, Seconds at) const {
  end_(key.open.back(), at);
  key.open.pop_back();
}

void ConverterChannel::close_deferred(Key& key, Seconds at) const {
  for (; !key.deferred.empty(); key.deferred.pop_back()) close_newest(key, at);
}

}  // namespace earshot::song
