#include "performance/sampler/note_scheduler.hpp"

#include <set>

namespace earshot {
namespace {

using namespace std::chrono_literals;

/// Notes are handed to the mixer this early, so a slow frame of the game moves none.
constexpr Seconds lead = 300ms;
/// A note that is at most this late is still played with its attack.
constexpr Seconds patience = 15ms;
/// How long a note waits for a longer sound before it uses the one that is already loaded.
constexpr Seconds last_moment = 40ms;
/// A voice glides to a new gain or pitch, so changes are sent early by the glide's lag.
constexpr Seconds glide_lag = 12ms;
constexpr Seconds cut_fade = 15ms;
constexpr Seconds choke_fade = 60ms;
/// Live notes cannot be foreseen. These suit chords, which keep their level if they are not
/// plucked.
constexpr int live_plucked_decibels = 14, live_held_decibels = 8;

}  // namespace

NoteScheduler::NoteScheduler(Sampler& sampler, const Setup& setup)
    : sampler_{sampler},
      source_{setup.source},
      voice_cap_{setup.voices},
      from_{setup.from},
      grace_{setup.grace},
      emitter_{setup.emitter} {
  ++sampler_.schedulers;
}

NoteScheduler::~NoteScheduler() {
  if (!is_silenced_) silence(std::nullopt, cut_fade);
  for (NoteVoice& voice : voices_) {
    voice.note.length = std::min(voice.note.length, heard() - voice.note.start);
    if (voice.told_on) tell(voice, Seconds::max());
  }
  if (sum_) sum_->is_stopped = true;
  --sampler_.schedulers;
  sampler_.notes -= std::ssize(voices_);
}

void NoteScheduler::set_part(std::size_t track, Part part) {
  if (track >= lanes_.size()) lanes_.resize(track + 1);
  lanes_[track].part = std::move(part);
  lanes_[track].next_change = Seconds::min();
}

void NoteScheduler::set_instrument(std::size_t track, Instrument instrument) {
  if (track >= lanes_.size()) lanes_.resize(track + 1);
  lanes_[track].part.instrument = instrument;
}

void NoteScheduler::reread_controls() {
  for (Lane& lane : lanes_) lane.next_change = Seconds::min();
  moved_ = true;  // So that notes which wait for their start are updated too.
}

void NoteScheduler::set_placement(const Placement& placement) {
  moved_ = std::exchange(placement_, placement).width != placement.width || moved_;
  if (sum_) sampler_.mixer.steer(*sum_, placement);
}

void NoteScheduler::set_min_lengths(std::span<const NoteLibrary::Need> needs) {
  for (const auto& [key, length] : needs) min_lengths_[key] = length;
}

Seconds NoteScheduler::time_of(OutputFrame frame) const {
  if (!origin_) return from_;
  return Seconds{static_cast<double>(frame - *origin_) / sampler_.mixer.rate()};
}

Seconds NoteScheduler::now() const { return time_of(sampler_.mixer.next_output_frame()); }

Seconds NoteScheduler::heard() const { return time_of(sampler_.mixer.output_frame()); }

bool NoteScheduler::has_passed(const Note& note, bool plucked, Seconds present) const {
  return note.start < std::max(from_, present - std::max(patience, grace_)) &&
         (plucked || note.end() <= std::max(from_, present));
}

bool NoteScheduler::would_load(std::size_t track, const Note& note, bool bent) const {
  const Lane& lane = lanes_[track];
  const NoteLibrary& library = sampler_.library;
  const Patch patch = library.patch(lane.part, note);
  if (has_passed(note, patch.plucked, now())) return false;
  const auto turn = lane.turns.find(note.key);
  return std::ranges::any_of(patch.layers, [&](const Layer& layer) {
    const std::uint32_t take = turn != lane.turns.end() ? turn->second % layer.takes : 0;
    return library.would_load(library.need_of(layer, take, lane.part, note.length, bent));
  });
}

void NoteScheduler::end_note(std::uint32_t tag, Seconds length) {
  for (UpcomingNote& each : upcoming_) {
    if (each.tag == tag) each.note.length = std::min(each.note.length, length);
  }
  const Seconds present = now();
  for (NoteVoice& voice : voices_) {
    if (voice.tag != tag) continue;
    const Seconds played = std::max({length, Part::shortest_hold, present - voice.note.start});
    if (played >= voice.note.length || (voice.told_on && voice.told_off)) continue;
    voice.note.length = played;
    voice.silent_at = std::min(voice.silent_at, voice.note.start + voice.sound.silent_from(played));
    voice.sound.release(sampler_, frame_of(voice.note.end()));
  }
}

void NoteScheduler::add(std::size_t track, const Note& note, bool bent, std::uint32_t tag) {
  Lane& lane = lanes_[track];
  NoteLibrary& library = sampler_.library;
  const Patch patch = library.patch(lane.part, note);
  if (patch.layers.empty()) {
    ++sampler_.stats.not_in_bank;
    return;
  }
  const Seconds present = now();
  if (has_passed(note, patch.plucked, present)) return;

  const bool is_font = library.bank().is_font();
  const int live = patch.plucked ? live_plucked_decibels : live_held_decibels;
  const int decibels = !is_font || !sampler_.levels_songs ? 0 : source_.live ? live : levelling_;
  UpcomingNote upcoming{.track = track,
                        .note = note,
                        .layers = {},
                        .gain = lane.part.gain * from_decibels(static_cast<float>(decibels)),
                        .plucked = patch.plucked,
                        .bent = bent,
                        .tag = tag,
                        .written_length = std::max(note.length, Part::shortest_hold)};
  upcoming.layers.reserve(patch.layers.size());
  const OutputFrame due = sampler_.mixer.output_frame() + frames_in(note.start - present);
  for (const Layer& layer : patch.layers) {
    const std::uint32_t take = layer.takes > 1 ? lane.turns[note.key]++ % layer.takes : 0;
    const auto [key, length] = library.need_of(layer, take, lane.part, note.length, bent);
    const auto least = min_lengths_.find(key);
    const Seconds asked = least != min_lengths_.end() ? std::max(length, least->second) : length;
    upcoming.layers.push_back({layer, length, library.acquire({key, asked}, due)});
  }
  upcoming_.insert(
      std::ranges::upper_bound(upcoming_, note.start, {},
                               [](const UpcomingNote& each) { return each.note.start; }),
      std::move(upcoming));
}

std::optional<double> NoteScheduler::UpcomingNote::loaded() const {
  double share = 1;
  for (const auto& [layer, needed, use] : layers) {
    if (!use->sound()) return std::nullopt;
    if (use->sound()->reach < needed) share = std::min(share, use->sound()->reach / needed);
  }
  return share;
}

void NoteScheduler::silence(std::optional<std::size_t> track, Seconds fade) {
  std::erase_if(upcoming_,
                [&](const UpcomingNote& each) { return each.track == track.value_or(each.track); });
  is_silenced_ = !track;
  const Seconds present = now();
  for (NoteVoice& voice : voices_) {
    if (voice.track == track.value_or(voice.track)) cut(voice, present, fade);
  }
}

bool NoteScheduler::is_ready(Seconds time) const {
  for (const UpcomingNote& each : upcoming_) {
    if (each.note.start >= time) break;
    if (each.loaded().value_or(0) < 1) return false;
  }
  return true;
}

void NoteScheduler::update() {
  if (!origin_) return;
  const Seconds present = now();
  auto due = upcoming_.begin();
  while (due != upcoming_.end() && due->note.start < present + lead) ++due;
  upcoming_.erase(std::remove_if(upcoming_.begin(), due,
                                 [&](UpcomingNote& each) { return try_start(each, present); }),
                  due);
  steer(present);

  const Seconds until = heard();
  const std::size_t told = sampler_.events.size();
  const bool is_full = std::ssize(voices_) >= voice_cap();
  for (NoteVoice& voice : voices_) {
    // A pedal may hold any number of notes that have died away, and they must not block new ones.
    if (is_full && voice.silent_at < until)
      voice.note.length = std::min(voice.note.length, voice.silent_at - voice.note.start);
    tell(voice, until);
  }
  if (sampler_.events.size() > told + 1)
    std::ranges::stable_sort(std::span{sampler_.events}.subspan(told), {}, &NoteEvent::time);
  sampler_.notes -= static_cast<std::ptrdiff_t>(std::erase_if(voices_, [&](const NoteVoice& voice) {
    if (voice.silent_at >= until || voice.told_on != voice.told_off) return false;
    if (sampler_.has_effects && voice.sound.has_sends())
      rings_until_ = std::max(rings_until_, voice.silent_at + Seconds{SongEffects::tail_seconds});
    return true;
  }));
}

/// Each key turns from stereo to mono at its own width, so that a performer narrows gradually.
bool NoteScheduler::keeps_pairs(int key) const {
  const Speakers speakers = sampler_.mixer.speakers();
  if (emitter_.placing == Placing::none) return speakers != Speakers::mono;
  // Only these two keep the sides of a placed sound apart.
  if (speakers != Speakers::stereo && speakers != Speakers::headphones) return false;
  constexpr int scatter = 7, steps = 11;
  return placement_.width >
         std::lerp(0.1F, 0.8F, static_cast<float>(key * scatter % steps) / steps);
}

bool NoteScheduler::try_start(UpcomingNote& upcoming, Seconds present) {
  Note note = upcoming.note;
  NoteStats& stats = sampler_.stats;
  if (has_passed(note, upcoming.plucked, present)) {
    ++stats.too_late;
    return true;
  }
  const std::optional<double> loaded = upcoming.loaded();
  if (!loaded || (*loaded < 1 && note.start + grace_ > present + last_moment)) return false;
  note.length = std::max(note.length, Part::shortest_hold);
  if (*loaded < 1) note.length = std::min(note.length, upcoming.written_length * *loaded);
  if (note.start < present && note.start + grace_ >= present) note.start = present;

  NoteVoice voice{{std::move(upcoming.layers), upcoming.gain, upcoming.bent, keeps_pairs(note.key)},
                  upcoming.track,
                  note,
                  upcoming.tag};
  if (voice.sound.voices() == 0) {
    ++stats.not_in_bank;
    return true;
  }
  voice.silent_at = note.start + voice.sound.silent_from(note.length);
  choke_by(voice);
  if (!make_room(voice, std::max(note.start, present))) return true;

  if (!sum_) {
    sum_ = sampler_.mixer.make_sum(emitter_, Bus::performance, placement_,
                                   sampler_.has_effects && sampler_.library.bank().is_font());
  }
  voice.sound.start(sampler_,
                    {.clip = nullptr,
                     .sum = sum_,
                     .start = frame_of(note.start),
                     .release = frame_of(note.end()),
                     .eases_in = note.start < from_,
                     .patience = frames_in(patience),
                     .joins_late = !upcoming.plucked},
                    circumstances(voice.track, std::max(note.start, present + glide_lag)));
  voices_.push_back(std::move(voice));
  is_silenced_ = false;
  ++sampler_.notes;
  ++stats.played;
  return true;
}

bool NoteScheduler::make_room(const NoteVoice& newcomer, Seconds time) {
  const int cap = voice_cap();
  const bool has_slots = sampler_.mixer.notes().room() >= newcomer.sound.voices();
  if (has_slots && std::ssize(voices_) < cap) return true;
  // A note is ranked by its attack until that has passed, so slow attacks are not stolen early.
  const auto weight = [&](const NoteVoice& voice) {
    return time - voice.note.start < 100ms ? voice.sound.greatest_power() : power_of(voice, time);
  };
  NoteVoice* quietest = nullptr;
  if (has_slots && std::ssize(voices_) < cap * std::ptrdiff_t{Sampler::slots_per_voice}) {
    const auto sounds = [&](const NoteVoice& voice) { return voice.silent_at > time + cut_fade; };
    if (std::ranges::count_if(voices_, sounds) < cap) return true;
    float least = weight(newcomer);
    for (NoteVoice& voice : voices_) {
      if (const float own = sounds(voice) ? weight(voice) : least; own < least) {
        least = own;
        quietest = &voice;
      }
    }
  }
  // Nothing is lost with the last of a note that is 40 dB below the new note.
  const bool is_spent = quietest != nullptr &&
                        std::min(quietest->note.end(), quietest->note.start + 2s) < time &&
                        weight(*quietest) < 1e-4F * weight(newcomer);
  if (!is_spent) ++sampler_.stats.over_cap;
  if (quietest != nullptr) cut(*quietest, time, cut_fade);
  return quietest != nullptr;
}

void NoteScheduler::choke_by(const NoteVoice& newcomer) {
  if (!newcomer.sound.chokes(newcomer.sound)) return;
  const Part& part = lanes_[newcomer.track].part;
  for (NoteVoice& voice : voices_) {
    const Part& other = lanes_[voice.track].part;
    if (voice.note.start <= newcomer.note.start && newcomer.sound.chokes(voice.sound) &&
        other.instrument == part.instrument &&
        (voice.track == newcomer.track || other.controls == part.controls))
      cut(voice, newcomer.note.start, choke_fade);
  }
}

void NoteScheduler::cut(NoteVoice& voice, Seconds at, Seconds fade) {
  if (at <= voice.note.start && voice.note.start >= now()) {  // The note is never heard.
    voice.sound.cut(sampler_, OutputFrame{long_ago}, 0);
    voice.silent_at = voice.note.start;
    voice.told_on = voice.told_off = true;
    return;
  }
  voice.silent_at = std::min(voice.silent_at, at + fade);
  voice.note.length = std::min(voice.note.length, at - voice.note.start);
  voice.sound.cut(sampler_, frame_of(at), frames_in(fade));
}

void NoteScheduler::steer(Seconds present) {
  const Seconds time = present + glide_lag;
  const bool moved = std::exchange(moved_, false);
  bool any_changed = moved;
  for (Lane& lane : lanes_) {
    lane.changed = moved || time >= lane.next_change;
    if (lane.changed) lane.next_change = lane.part.controls->next_change(time);
    any_changed = any_changed || lane.changed;
  }
  if (!any_changed) return;
  for (NoteVoice& voice : voices_) {
    if (lanes_[voice.track].changed && (moved || voice.note.start <= time))
      voice.sound.steer(sampler_, circumstances(voice.track, std::max(time, voice.note.start)));
  }
}

void NoteScheduler::tell(NoteVoice& voice, Seconds until) {
  const auto post = [&](bool on, Seconds time) {
    NoteEvent& event = sampler_.events.emplace_back(source_);
    event.track = voice.track;
    event.key = voice.note.key;
    event.velocity = voice.note.velocity;
    event.on = on;
    event.time = time;
    return true;
  };
  if (!voice.told_on && std::max(voice.note.start, from_) < until)
    voice.told_on = post(true, voice.note.start);
  if (voice.told_on && !voice.told_off && voice.note.end() < until)
    voice.told_off = post(false, voice.note.end());
}

float NoteScheduler::power_of(const NoteVoice& voice, Seconds time) {
  if (time < voice.note.start || time >= voice.silent_at) return 0;
  return voice.sound.power(time - voice.note.start, voice.note.length);
}

std::size_t NoteScheduler::bytes_in_use() const {
  std::set<const NoteSound*> sounds;
  for (const UpcomingNote& each : upcoming_) {
    for (const auto& layer : each.layers) sounds.insert(layer.use->sound().get());
  }
  for (const NoteVoice& voice : voices_)
    voice.sound.for_each_sound([&](const NoteSound* sound) { sounds.insert(sound); });
  std::size_t bytes = 0;
  for (const NoteSound* sound : sounds) bytes += sound != nullptr ? sound->bytes() : 0;
  return bytes;
}

float NoteScheduler::level(std::optional<std::size_t> track) const {
  const Seconds time = heard();
  float power = 0;
  for (const NoteVoice& voice : voices_) {
    if (voice.track == track.value_or(voice.track)) power += power_of(voice, time);
  }
  return std::sqrt(power / 2);  // Each ear has half of it.
}

}  // namespace earshot
