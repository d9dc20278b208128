#include "performance/client/live_instrument.hpp"

#include "performance/client/live_performance.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr int drum_layer = 9;
constexpr Time sign_of_life_interval = 250ms;

/// The burst is half of the server's, so that packets which bunch up on the way still fit.
TokenBucket bucket_for(const PerformanceBudget& budget) {
  return {1.0 * budget.bytes_per_second, 6.0 * budget.bytes_per_second};
}

bool is_layer(int layer) { return layer >= 0 && layer < LivePlayer::layers; }

}  // namespace

LiveInstrument::LiveInstrument(Sampler& sampler, SongStreamer& streamer)
    : sampler_{sampler}, streamer_{streamer}, link_{streamer.link}, bytes_{bucket_for(budget_)} {
  layers_[drum_layer].instrument = first_drum_kit;
}

Time LiveInstrument::now() const { return sampler_.next_output_time(); }

bool LiveInstrument::has_audience() const {
  const PerformerState state = streamer_.state();
  const auto& policy = link_.policy();
  return link_.server_time() && (!policy || policy->allowed) &&
         (state == PerformerState::idle || state == PerformerState::ready);
}

void LiveInstrument::set_instrument(int layer, Instrument instrument) {
  layers_[layer].instrument = instrument;
  if (sampler_.performances_on) sampler_.library.preload_keys(instrument, Note{}.velocity);
}

bool LiveInstrument::make_room(int velocity) {
  if (const auto& policy = link_.policy(); policy && policy->budget != budget_)
    bytes_ = bucket_for(budget_ = policy->budget);
  // Later notes are unknown, so as the byte budget runs low the quieter notes are dropped first.
  loudest_lately_ = std::max(static_cast<float>(velocity), loudest_lately_ * 0.98F);
  if (velocity < (1 - 2 * bytes_.fullness(now())) * loudest_lately_) return false;

  const auto quietest = std::ranges::min_element(held_, {}, [](const auto& each) {
    return std::tuple{each.second.key_is_down, each.second.note.velocity, each.second.start};
  });
  const bool is_full = std::ssize(held_) >= budget_.voices;
  if (is_full && quietest->second.key_is_down && quietest->second.note.velocity > velocity)
    return false;
  if (!bytes_.try_consume(protocol::live_note_bytes, now())) return false;
  if (is_full) end(quietest->first);
  return true;
}

/// The estimate of the server's clock jitters, which must not be heard in the rhythm.
Time LiveInstrument::stamp(Time start) {
  const Time estimate = link_.server_time().value_or(Time{0}) - link_.output_time() -
                        to_time(sampler_.mixer.longest_lead(), sampler_.mixer.rate());
  Time offset = clock_offset_.value_or(estimate);
  const Time error = estimate - offset;
  const bool may_jump = start > last_note_ + 2s || std::chrono::abs(error) > 100ms;
  offset += may_jump ? error : std::clamp<Time>(error / 16, -200us, 200us);
  clock_offset_ = offset;
  return std::clamp<Time>(std::chrono::round<std::chrono::milliseconds>(start + offset),
                          -protocol::latest_time, protocol::latest_time);
}

void LiveInstrument::note_on(int layer, int key, int velocity) {
  end({layer, key});
  const bool is_sent = has_audience();
  if (is_sent && !make_room(velocity)) {
    ++sampler_.stats.over_cap;
    link_.flush();
    return;
  }
  const Time start = now();
  const protocol::LiveNote note{.serial = ++serial_,
                                .start = is_sent ? stamp(start) : Time{0},
                                .layer = static_cast<std::uint8_t>(layer),
                                .instrument = static_cast<std::uint8_t>(layers_[layer].instrument),
                                .key = static_cast<std::uint8_t>(key),
                                .velocity = static_cast<std::uint8_t>(velocity)};
  held_[{layer, key}] = {note, start, is_sent};
  last_note_ = start;
  if (take_ && !take_->began) take_->began = start;

  if (!scheduler_ && sampler_.performances_on)
    open_for_live_notes(scheduler_, sampler_, {}, 2 * PerformanceBudget::most_voices);
  if (scheduler_) {
    strike(*scheduler_, note, start);
    sampler_.library.update();
    scheduler_->update();
  }
  if (!is_sent) return;
  link_.introduce();
  link_.post(0, note);
  link_.flush();
}

void LiveInstrument::end(Place place) {
  auto ended = held_.extract(place);
  if (!ended) return;
  Held& held = ended.mapped();
  const Time length = std::min(now() - held.start, protocol::longest_song);
  if (scheduler_) scheduler_->end_note(held.note.serial, length);
  record(held, now());
  held.note.length = std::chrono::round<std::chrono::milliseconds>(length);
  if (held.is_sent) link_.post(0, held.note);
}

template <class Chosen>
void LiveInstrument::end_all(const Chosen& chosen) {
  for (auto next = held_.begin(); next != held_.end();) {
    const auto& [place, held] = *next++;
    if (chosen(held)) end(place);
  }
  link_.flush();
}

void LiveInstrument::note_off(int layer, int key) {
  const auto found = held_.find({layer, key});
  if (found == held_.end()) return;
  found->second.key_is_down = false;
  if (layers_[layer].sustained) return;
  end(found->first);
  link_.flush();
}

void LiveInstrument::set_sustain(int layer, bool down) {
  layers_[layer].sustained = down;
  if (!down)
    end_all([&](const Held& held) { return held.note.layer == layer && !held.key_is_down; });
}

void LiveInstrument::release_layer(int layer) {
  layers_[layer].sustained = false;
  end_all([&](const Held& held) { return held.note.layer == layer; });
}

void LiveInstrument::record(const Held& held, Time end) {
  if (!take_) return;
  const Time began = take_->began.value_or(Time::max());
  if (held.start < began || take_->notes == Song::max_notes || end - began > protocol::longest_song)
    return;
  ++take_->notes;
  take_->tracks[{held.note.layer, held.note.instrument}].push_back(
      {held.start - began, end - held.start, held.note.key, held.note.velocity});
}

void LiveInstrument::start_take() { take_ = Take{}; }

Song LiveInstrument::finish_take() {
  for (const auto& [place, held] : held_) record(held, now());
  Song song{.musician = {.live = true}};
  for (auto& [sound, notes] : std::exchange(take_, std::nullopt).value_or(Take{}).tracks) {
    std::ranges::stable_sort(notes, {}, &Note::start);
    song.tracks.push_back({.instrument = sound.second, .notes = std::move(notes)});
  }
  song.length = song.notes_end();
  return song;
}

void LiveInstrument::update() {
  if (scheduler_) {
    scheduler_->update();
    if (scheduler_->is_idle()) scheduler_.reset();
  }
  if (held_.empty() || now() < next_sign_of_life_ || !has_audience()) return;
  next_sign_of_life_ = now() + sign_of_life_interval;
  link_.channel().owe_acks();
}

void LiveInstrument::reset() {
  for (auto& [place, held] : held_) held.is_sent = false;
  clock_offset_.reset();
}

void LivePlayer::set_instrument(int layer, Instrument instrument) {
  if (is_layer(layer) && instrument >= 0 && instrument <= last_instrument)
    instrument_->set_instrument(layer, instrument);
}

void LivePlayer::note_on(int layer, int key, int velocity) {
  if (is_layer(layer) && key >= 0 && key <= 127 && velocity >= 1 && velocity <= 127)
    instrument_->note_on(layer, key, velocity);
}

void LivePlayer::note_off(int layer, int key) { instrument_->note_off(layer, key); }

void LivePlayer::set_sustain(int layer, bool down) {
  if (is_layer(layer)) instrument_->set_sustain(layer, down);
}

void LivePlayer::release_all() {
  for (int layer = 0; layer < layers; ++layer) instrument_->release_layer(layer);
}

void LivePlayer::receive_midi(std::span<const std::uint8_t> message) {
  constexpr int note_off_kind = 8, note_on_kind = 9, controller = 11, program = 12;
  constexpr int pedal = 64, all_sound_off = 120, reset_controllers = 121, all_notes_off = 123;
  if (message.size() < 2 || message[1] > 127) return;
  const int kind = message[0] >> 4;
  const int layer = message[0] & 15;
  const int first = message[1];
  if (kind == program) set_instrument(layer, first + (layer == drum_layer ? first_drum_kit : 0));
  if (message.size() < 3) return;
  const int second = message[2];
  if (kind == note_on_kind && second > 0) {
    note_on(layer, first, second);
  } else if (kind == note_on_kind || kind == note_off_kind) {
    note_off(layer, first);
  } else if (kind == controller && (first == pedal || first == reset_controllers)) {
    set_sustain(layer, first == pedal && second >= 64);
  } else if (kind == controller && (first == all_sound_off || first >= all_notes_off)) {
    instrument_->release_layer(layer);
  }
}

void LivePlayer::start_take() { instrument_->start_take(); }

Song LivePlayer::finish_take() { return instrument_->finish_take(); }

}  // namespace earshot
