#include "mixer/notes/note_mixer.hpp"

#include <cassert>

namespace earshot {
namespace {

/// Below the last bit of 16-bit audio.
constexpr float inaudible = 0x1p-17F;
/// A note this far below all notes together is masked by them. It is 60 dB.
constexpr float masking = 1e-3F;

}  // namespace

NoteMixer::NoteMixer(int rate, std::size_t most_voices)
    : rate_{rate}, voices_{most_voices}, starts_{most_voices}, ended_{most_voices} {
  waiting_.reserve(most_voices);
  playing_.reserve(most_voices);
  sums_.reserve(most_voices);
}

NoteVoiceId NoteMixer::start(NoteSpec spec) {
  assert(room() > 0);
  const NoteVoiceId id = resources_.insert({});
  voices_.emplace(id.slot, spec, rate_);
  resources_.at(id.slot) = {std::move(spec.clip), std::move(spec.sum)};
  starts_.enqueue(id.slot);
  return id;
}

NoteControls* NoteMixer::controls_of(NoteVoiceId voice) {
  return resources_.find(voice) != nullptr ? &voices_[voice.slot].controls : nullptr;
}

void NoteMixer::release(NoteVoiceId voice, OutputFrame at) {
  if (NoteControls* controls = controls_of(voice))
    controls->release_at.store(at.index, std::memory_order_relaxed);
}

void NoteMixer::cut(NoteVoiceId voice, OutputFrame at, std::int64_t frames) {
  NoteControls* const controls = controls_of(voice);
  if (controls == nullptr || controls->cut_at.load(std::memory_order_relaxed) <= at.index) return;
  controls->cut_frames.store(frames, std::memory_order_relaxed);
  controls->cut_at.store(at.index, std::memory_order_release);
}

void NoteMixer::steer(NoteVoiceId voice, const NoteSetting& setting) {
  if (NoteControls* controls = controls_of(voice)) controls->store(setting);
}

void NoteMixer::collect() {
  for (std::uint32_t slot = 0; ended_.try_dequeue(slot);) resources_.erase(resources_.id_at(slot));
}

void NoteMixer::start_due(const BlockContext& context) noexcept {
  const auto is_later = [](const Waiting& a, const Waiting& b) { return a.due > b.due; };
  for (std::uint32_t slot = 0; starts_.try_dequeue(slot);) {
    waiting_.push_back({voices_[slot].due(), &voices_[slot]});
    std::ranges::push_heap(waiting_, is_later);
  }
  const std::int64_t end = context.clock + block_frames;
  while (end > 0 && !waiting_.empty() && waiting_.front().due < end) {
    std::ranges::pop_heap(waiting_, is_later);
    NoteVoice* const voice = waiting_.back().voice;
    waiting_.pop_back();
    voice->begin(context);
    ++voice->sum().voices;
    playing_.push_back(voice);
  }
}

void NoteMixer::mix(const BlockContext& context, MixTarget& target) noexcept {
  start_due(context);
  NoteVoice::Block block{context, target, std::max(masking * std::sqrt(energy_), inaudible)};
  int sounding = 0;
  for (NoteVoice* const voice : playing_) {
    if (voice->sum().review(context)) sums_.push_back(&voice->sum());
    if (voice->finished()) continue;
    voice->mix(block);
    ++sounding;
  }
  energy_ = block.energy;
  mixed_count_ = block.mixed;
  silent_count_ = sounding - block.mixed;
  if (playing_.empty()) return;

  target.rows.finish();
  for (NoteSum* const sum : sums_) sum->finish(context, target.rows);
  sums_.clear();
  target.rows.finish();
  std::erase_if(playing_, [this](NoteVoice* voice) {
    // A sum's last voice keeps it alive until its reverb has died away.
    NoteSum& sum = voice->sum();
    if (!voice->finished() || (sum.voices == 1 && sum.is_ringing())) return false;
    --sum.voices;
    ended_.try_enqueue(static_cast<std::uint32_t>(voice - voices_.data()));  // Sized to fit all.
    return true;
  });
}

}  // namespace earshot
