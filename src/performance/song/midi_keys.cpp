#include "performance/song/midi_keys.hpp"

#include <algorithm>
#include <utility>

namespace earshot::song {

void MidiKeys::strike(int key, int velocity, bool portamento) {
  portamento_ = portamento;
  const bool is_legato = !down_.empty() && (is_mono() || down_.back().key == last_key_);
  int from = portamento && is_legato ? down_.back().key : key;
  if (slide_from_ != no_key) {
    // If the named key is down, its note turns into the new one.
    from = std::exchange(slide_from_, no_key);
    if (const auto source = std::ranges::find(down_, from, &Down::key); source != down_.end())
      end(source->note);
  }
  // A key cannot be down twice, so striking it again first lets it go.
  let_go(key);
  if (is_mono()) {
    if (!down_.empty()) end(down_.back().note);
    end(sustained_);
    end(caught_);
  }
  down_.push_back({key, velocity, hooks_.start(key, velocity, from)});
  last_key_ = key;
}

void MidiKeys::lift(int key) {
  if (is_mono() && down_.size() > 1 && down_.back().key == key) {
    // The one voice returns to the newest key that is still down.
    end(down_.back().note);
    Down& older = down_[down_.size() - 2];
    if (!older.note)
      older.note = hooks_.start(older.key, older.velocity, portamento_ ? key : older.key);
  }
  let_go(key);
}

void MidiKeys::let_go(int key) {
  const auto found = std::ranges::find(down_, key, &Down::key);
  if (found == down_.end()) return;
  if (found->note && (found->caught || sustain_)) {
    (found->caught ? caught_ : sustained_).push_back(*found->note);
  } else {
    end(found->note);
  }
  down_.erase(found);
}

void MidiKeys::control(int controller, int value) {
  const bool on = value >= midi::switched_on;
  if (controller == midi::pedal) set_sustain(on);
  if (controller == midi::sostenuto) set_sostenuto(on);
  if (controller == midi::legato) legato_ = on;
  if (controller == midi::portamento) portamento_ = on;
  if (controller == midi::portamento_from) slide_from_ = value;
  if (controller == midi::all_sound_off) end_all();
  if (controller >= midi::all_notes_off) lift_all();
  if (controller >= midi::mono) mono_ = controller == midi::mono;
  if (controller == midi::reset) {
    set_sostenuto(false);
    set_sustain(false);
    legato_ = portamento_ = false;
    slide_from_ = no_key;
  }
}

void MidiKeys::reset() {
  end_all();
  control(midi::reset, 0);
  mono_ = false;
}

std::vector<MidiKeys::NoteId> MidiKeys::unpedalled() const {
  std::vector<NoteId> notes;
  for (const Down& each : down_) {
    if (each.note && !each.caught && !sustain_) notes.push_back(*each.note);
  }
  return notes;
}

void MidiKeys::lift_all() {
  while (!down_.empty()) let_go(down_.front().key);
}

void MidiKeys::end_all() {
  lift_all();
  end(sustained_);
  end(caught_);
}

void MidiKeys::end(std::optional<NoteId>& note) const {
  if (note) hooks_.end(*note);
  note.reset();
}

void MidiKeys::end(std::vector<NoteId>& notes) const {
  std::ranges::for_each(notes, hooks_.end);
  notes.clear();
}

void MidiKeys::set_sustain(bool down) {
  sustain_ = down;
  if (!down) end(sustained_);
}

void MidiKeys::set_sostenuto(bool down) {
  // A pedal with many positions repeats that it is down, which must catch no more keys.
  if (std::exchange(sostenuto_, down) == down) return;
  for (Down& each : down_) each.caught = down;
  if (!sustain_) return end(caught_);
  sustained_.insert(sustained_.end(), caught_.begin(), caught_.end());
  caught_.clear();
}

}  // namespace earshot::song
