#include "performance/sampler/note_scheduler.hpp"

#include <numbers>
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
constexpr Seconds slow_attack = 40ms;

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
  moved_ = std::exchange(placement_, placement).spread != placement.spread || moved_;
  if (sum_) sampler_.mixer.steer(*sum_, placement.sum);
}

void NoteScheduler::set_min_lengths(std::span<const NoteLibrary::Need> needs) {
  for (const auto& [key, held] : needs) min_lengths_[key] = held;
}

Seconds NoteScheduler::time_of(OutputFrame frame) const {
  if (!origin_) return from_;
  return Seconds{static_cast<double>(frame - *origin_) / sampler_.mixer.rate()};
}

Seconds NoteScheduler::now() const { return time_of(sampler_.mixer.next_output_frame()); }

Seconds NoteScheduler::heard() const { return time_of(sampler_.mixer.output_frame()); }

bool NoteScheduler::has_passed(const Note& note, const Patch& patch, Seconds present) const {
  return note.start < std::max(from_, present - std::max(patience, grace_)) &&
         (patch.plucked || note.end() <= std::max(from_, present));
}

bool NoteScheduler::would_load(std::size_t track, const Note& note, bool bent) const {
  const Lane& lane = lanes_[track];
  const std::optional<Patch> patch = sampler_.library.patch(lane.part.strike(note));
  if (!patch || has_passed(note, *patch, now())) return false;
  const auto turn = lane.turns.find(note.key);
  const std::uint32_t take =
      patch->takes > 1 && turn != lane.turns.end() ? turn->second % patch->takes : 0;
  return sampler_.library.would_load(
      {sound_key(patch->sample + take, bent), lane.part.held(note, bent)});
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
    voice.silent_at = std::min(voice.silent_at, voice.note.end() + voice.sound->release);
    sampler_.mixer.release(voice.id, frame_of(voice.note.end()), frames_in(voice.sound->release));
  }
}

void NoteScheduler::add(std::size_t track, const Note& note, bool bent, std::uint32_t tag) {
  Lane& lane = lanes_[track];
  const std::optional<Patch> patch = sampler_.library.patch(lane.part.strike(note));
  if (!patch) {
    ++sampler_.stats.not_in_bank;
    return;
  }
  const Seconds present = now();
  if (has_passed(note, *patch, present)) return;

  const std::uint32_t take = patch->takes > 1 ? lane.turns[note.key]++ % patch->takes : 0;
  const SoundKey key = sound_key(patch->sample + take, bent);
  const Seconds held = lane.part.held(note, bent);
  const auto min_length = min_lengths_.find(key);
  NoteLibrary::Use use = sampler_.library.acquire(
      {key, min_length != min_lengths_.end() ? std::max(held, min_length->second) : held},
      sampler_.mixer.output_frame() + frames_in(note.start - present));
  upcoming_.insert(
      std::ranges::upper_bound(upcoming_, note.start, {},
                               [](const UpcomingNote& each) { return each.note.start; }),
      {track, note, *patch, bent, held, std::move(use), tag,
       std::max(note.length, Part::shortest_hold)});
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
    if (!each.use->sound() || each.use->sound()->longest_hold < each.held) return false;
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
  for (NoteVoice& voice : voices_) {
    if (voice.cut_at && present > voice.note.end() + cut_fade) cut(voice, *voice.cut_at, cut_fade);
    limit_attack(voice, present);
    tell(voice, until);
  }
  if (sampler_.events.size() > told + 1)
    std::ranges::stable_sort(std::span{sampler_.events}.subspan(told), {}, &NoteEvent::time);
  sampler_.notes -= static_cast<std::ptrdiff_t>(std::erase_if(voices_, [&](const NoteVoice& voice) {
    return voice.silent_at < until && voice.told_on == voice.told_off;
  }));
}

bool NoteScheduler::try_start(UpcomingNote& upcoming, Seconds present) {
  const std::shared_ptr<const NoteSound> sound = upcoming.use->sound();
  Note note = upcoming.note;
  NoteStats& stats = sampler_.stats;
  if (has_passed(note, upcoming.patch, present)) {
    ++stats.too_late;
    return true;
  }
  if (!sound ||
      (sound->longest_hold < upcoming.held && note.start + grace_ > present + last_moment))
    return false;
  if (!sound->clip) {
    ++stats.not_in_bank;
    return true;
  }
  note.length = std::max(note.length, Part::shortest_hold);
  if (sound->longest_hold < upcoming.held)
    note.length =
        std::min(note.length, upcoming.written_length * (sound->longest_hold / upcoming.held));
  if (note.start < present && note.start + grace_ >= present) note.start = present;

  // A bend changes how long the clip lasts.
  const Seconds lasts = note.length + sound->release;
  NoteVoice voice{
      .track = upcoming.track,
      .note = note,
      .gain = upcoming.patch.gain * lanes_[upcoming.track].part.gain,
      .bent = upcoming.bent,
      .sound = sound,
      .use = std::move(upcoming.use),
      .silent_at =
          note.start + (sound->loop || upcoming.bent ? lasts : std::min(lasts, sound->length)),
      .tag = upcoming.tag};
  const Seconds first_heard = std::max(note.start, present);
  choke_by(voice);
  if (!make_room(voice, first_heard)) return true;

  const Setting setting = setting_of(voice.track, std::max(note.start, present + glide_lag));
  if (!sum_) sum_ = sampler_.mixer.make_sum(emitter_, Bus::performance, placement_.sum);
  voice.id = sampler_.mixer.start({.source = Clip::source(sound->clip, sound->loop.has_value()),
                                   .bus = Bus::performance,
                                   .rank = Rank::exempt,  // Notes have caps of their own.
                                   .start = frame_of(note.start),
                                   .eases_in = note.start < from_,
                                   .patience = frames_in(patience),
                                   .joins_late = !upcoming.patch.plucked,
                                   .decays = sound->decays,
                                   .pitch = voice.bent ? setting.pitch : 1,
                                   .sum = sum_,
                                   .pan = gains_of(voice, setting)});
  sampler_.mixer.release(voice.id, frame_of(note.end()), frames_in(sound->release));
  voices_.push_back(std::move(voice));
  is_silenced_ = false;
  ++sampler_.notes;
  ++stats.played;
  return true;
}

bool NoteScheduler::make_room(const NoteVoice& newcomer, Seconds time) {
  const int cap = std::min(sampler_.voices_for_each(), voice_cap_);
  if (std::ssize(voices_) < cap) return true;
  // A note is ranked by its attack until that has passed, so slow attacks are not stolen early.
  const auto weight = [&](const NoteVoice& voice) {
    const float gain = setting_of(voice.track, time).gain;
    return gain * (time - voice.note.start < 100ms ? voice.gain * voice.sound->loudest
                                                   : level_of(voice, time));
  };
  NoteVoice* quietest = nullptr;
  if (std::ssize(voices_) < cap * std::ptrdiff_t{Sampler::slots_per_voice}) {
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
  ++sampler_.stats.over_cap;
  if (quietest != nullptr) cut(*quietest, time, cut_fade);
  return quietest != nullptr;
}

void NoteScheduler::choke_by(const NoteVoice& newcomer) {
  if (newcomer.sound->choke == 0) return;
  const Part& part = lanes_[newcomer.track].part;
  for (NoteVoice& voice : voices_) {
    const Part& other = lanes_[voice.track].part;
    if (voice.sound->choke == newcomer.sound->choke && voice.note.start <= newcomer.note.start &&
        (voice.track == newcomer.track || other.controls == part.controls))
      cut(voice, newcomer.note.start, cut_fade);
  }
}

void NoteScheduler::cut(NoteVoice& voice, Seconds at, Seconds fade) {
  if (voice.silent_at <= at && !voice.cut_at) return;
  const Seconds present = now();
  at = std::min(at, voice.cut_at.value_or(at));
  voice.cut_at.reset();
  if (at <= voice.note.start && voice.note.start >= present) {  // The note is never heard.
    sampler_.mixer.release(voice.id, OutputFrame{long_ago});
    voice.silent_at = voice.note.start;
    voice.told_on = voice.told_off = true;
    return;
  }
  voice.silent_at = std::min(voice.silent_at, at + fade);
  if (at > voice.note.end() + cut_fade && present <= voice.note.end() + cut_fade) {
    voice.cut_at = at;
    return;
  }
  voice.note.length = std::min(voice.note.length, at - voice.note.start);
  sampler_.mixer.release(voice.id, frame_of(at), frames_in(fade));
}

NoteScheduler::Setting NoteScheduler::setting_of(std::size_t track, Seconds time) const {
  const Controls& controls = *lanes_[track].part.controls;
  return {gain_of(controls.volume.at(time) * controls.expression.at(time)), controls.pan.at(time),
          Part::pitch_of(controls.bend.at(time))};
}

StereoGain NoteScheduler::gains_of(const NoteVoice& voice, const Setting& setting) const {
  const float pan = std::clamp(voice.sound->pan + setting.pan, -1.0F, 1.0F);
  const float angle = (pan * placement_.spread + 1) * std::numbers::pi_v<float> / 4;
  return StereoGain{std::max(std::cos(angle), 0.0F), std::sin(angle)} * (voice.gain * setting.gain);
}

void NoteScheduler::steer(Seconds present) {
  const Seconds time = present + glide_lag;
  bool any_changed = std::exchange(moved_, false);
  const bool moved = any_changed;
  for (std::size_t track = 0; track < lanes_.size(); ++track) {
    Lane& lane = lanes_[track];
    lane.changed.reset();
    if (time < lane.next_change && !moved) continue;
    const Controls& controls = *lane.part.controls;
    lane.next_change =
        std::min({controls.volume.next_change(time), controls.expression.next_change(time),
                  controls.pan.next_change(time), controls.bend.next_change(time)});
    lane.changed = setting_of(track, time);
    any_changed = true;
  }
  if (!any_changed) return;
  for (const NoteVoice& voice : voices_) {
    const std::optional<Setting>& changed = lanes_[voice.track].changed;
    const bool is_waiting = voice.note.start > time;
    if (!changed || (is_waiting && !moved)) continue;
    const Setting setting = is_waiting ? setting_of(voice.track, voice.note.start) : *changed;
    sampler_.mixer.set_pan(voice.id, gains_of(voice, setting));
    if (voice.bent) sampler_.mixer.set_pitch(voice.id, setting.pitch);
  }
}

/// A clip records a held note, so a slow attack would go on rising after the note's end.
void NoteScheduler::limit_attack(const NoteVoice& voice, Seconds present) {
  const NoteSound& sound = *voice.sound;
  const Seconds age = present + glide_lag - voice.note.start;
  if (sound.attack < std::max(voice.note.length, slow_attack) || age <= voice.note.length) return;
  sampler_.mixer.set_gain(voice.id, sound.without_swell(voice.note.length, age));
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

float NoteScheduler::level_of(const NoteVoice& voice, Seconds time) const {
  if (time < voice.note.start || time >= voice.silent_at) return 0;
  const NoteSound& sound = *voice.sound;
  const double released = time > voice.note.end() ? (time - voice.note.end()) / sound.release : 0;
  const double fade = sound.decays ? std::pow(10, -decay_decibels / 20 * released) : 1 - released;
  return voice.gain * sound.level(time - voice.note.start) * static_cast<float>(fade);
}

std::size_t NoteScheduler::bytes_in_use() const {
  std::set<const NoteSound*> sounds;
  for (const UpcomingNote& each : upcoming_) sounds.insert(each.use->sound().get());
  for (const NoteVoice& voice : voices_) sounds.insert(voice.sound.get());
  std::size_t bytes = 0;
  for (const NoteSound* sound : sounds) bytes += sound != nullptr ? sound->bytes() : 0;
  return bytes;
}

float NoteScheduler::level(std::optional<std::size_t> track) const {
  const Seconds time = heard();
  float energy = 0;
  for (const NoteVoice& voice : voices_) {
    if (voice.track != track.value_or(voice.track)) continue;
    const float level = level_of(voice, time) * setting_of(voice.track, time).gain;
    energy += level * level;
  }
  return std::sqrt(energy / 2);  // Each ear has half of it.
}

}  // namespace earshot
