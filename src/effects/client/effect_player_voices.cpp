// Starts, updates and ends the voices of the effect records.

#include <numbers>

#include "effects/client/effect_player.hpp"

namespace earshot {
namespace {

// A sound that is due later than this takes no voice yet.
constexpr Time earliest_voice = std::chrono::seconds{1};
// A voice within this many seconds of the server's playback position is not corrected.
constexpr double position_tolerance = 0.01;
// How often every voice is checked for slow changes.
constexpr Time review_interval = std::chrono::milliseconds{500};
// A long sound that lags by more than this would take minutes to catch up.
constexpr Time longest_lag = std::chrono::milliseconds{500};
// A joining client's first sounds began before the link was measured, so they are resynced once.
constexpr Time learning_time = std::chrono::milliseconds{1500};
constexpr Time longest_first_lag = std::chrono::milliseconds{12};

float ratio(Time part, Time whole) {
  return static_cast<float>(static_cast<double>(part.count()) / static_cast<double>(whole.count()));
}

/// Tells apart the emitters of one file. An emitter with no entity is identified by its position.
std::uint32_t emitter_of(const EffectRecord& record, std::optional<Vec3> at) {
  constexpr float cell_metres = 2;
  std::uint64_t id = 0;
  if (record.entity) {
    id = ~static_cast<std::uint64_t>(*record.entity);
  } else if (at && !record.own) {
    for (const float axis : {at->x, at->y, at->z})
      id = id * 1'000'003 + static_cast<std::uint64_t>(std::llround(axis / cell_metres)) + 1;
  }
  return static_cast<std::uint32_t>(id ^ id >> 32 << 1);
}

ConeShape shape_of(const protocol::Cone& cone) {
  constexpr float degree = std::numbers::pi_v<float> / 180;
  return {static_cast<float>(cone.inner) * degree, static_cast<float>(cone.outer) * degree,
          cone.outer_gain.value()};
}

}  // namespace

void EffectPlayer::update(const ServerLink& link, const ListenerPose& listener) {
  const std::optional<Time> newest = link.newest();
  const PlayoutClock& clock = link.clock();
  if (next_environment_ && next_environment_->first <= steering_time()) {
    mixer_.set_environment(next_environment_->second);
    next_environment_.reset();
  }
  if (newest && !newest_) {  // Until now, records have aged by the output's time.
    link_known_at_ = output_time() + learning_time;
    for (const auto& [time, net_id] : std::exchange(forgettable_, {})) {
      if (Record* record = find(net_id)) forget_later(*record, *newest);
    }
  }
  newest_ = newest;
  step_delay_ = clock.step_delay();
  const Time now = mixer_.next_frame().time(mixer_.rate());
  watch_traced();
  while (const auto ended = mixer_.collect()) {
    const std::uint32_t slot = ended->voice.slot;
    if (Record* record =
            slot < by_voice_.size() ? std::exchange(by_voice_[slot], nullptr) : nullptr) {
      finish(*record, fate_of(*record, ended->progress, /*has_ended=*/true)
                          .value_or(record->stop ? Fate::stopped : Fate::too_late));
    }
  }
  end_unconfirmed_loops();
  start_waiting(now, clock.is_in_doubt());
  for (; !changes_.empty() && changes_.begin()->first <= now; changes_.erase(changes_.begin())) {
    const Change& change = changes_.begin()->second;
    if (Record* record = find(change.net_id)) apply(*record, change.state, now);
  }
  if (output_time() >= next_review_) {
    next_review_ = output_time() + review_interval;
    review_fates();
    if (clock.is_settled()) resync_lagging(now, longest_lag);
  }
  if (newest && output_time() >= link_known_at_) {
    link_known_at_ = Time::max();
    resync_lagging(now, longest_first_lag);
  }
  merge_loops(listener);
  follow_tracks();
  forget(ageing_time());
}

std::optional<Vec3> EffectPlayer::host_position(const Record& record) const {
  return record.entity ? entities_.at(*record.entity).at : std::nullopt;
}

std::optional<Vec3> EffectPlayer::place_of(const Record& record, Time time) const {
  if (record.placed_by_host) return host_position(record);
  return record.track.empty() ? std::nullopt : std::optional{record.track.at(time)};
}

bool EffectPlayer::joins_late(const Record& record) const {
  const protocol::Traits& traits = record.latest.traits;
  return traits.loops() ||
         record.asset->info().duration() / traits.pitch.value() >= rules_.long_sound;
}

std::optional<Fate> EffectPlayer::reason_to_drop(const Record& record, Time now) const {
  const auto& [traits, anchor, cone] = record.latest;
  const Time late = record.predicted_at ? output_time() - *record.predicted_at : now - anchor.time;
  if (record.stop && record.stop->end() <= std::max(anchor.time, now)) {
    return record.stop->end() > anchor.time ? Fate::too_late : Fate::stopped;
  }
  if (record.asset == nullptr)
    return late > protocol::oldest_packet && !traits.loops() ? std::optional{Fate::too_late}
                                                             : std::nullopt;
  if (record.asset->has_failed()) return Fate::file_missing;
  if (!record.asset->is_loaded() || traits.loops() || late <= rules_.patience) return std::nullopt;
  const bool played_out = late > record.asset->info().duration() / traits.pitch.value();
  return played_out || !joins_late(record) ? std::optional{Fate::too_late} : std::nullopt;
}

void EffectPlayer::start_waiting(Time now, bool clock_in_doubt) {
  // Loops that began together are often layers, so each waits briefly for another's file.
  std::set<Time> loading;
  for (const Record* record : waiting_) {
    const Time began = record->latest.anchor.time;
    const bool is_loading =
        record->asset == nullptr || (!record->asset->is_loaded() && !record->asset->has_failed());
    if (is_loading && record->latest.traits.loops() && now - began < rules_.patience * 2 / 3)
      loading.insert(began);
  }
  std::erase_if(waiting_, [&](Record* record) {
    const Time began = record->latest.anchor.time;
    if (record->predicted_at) return start(*record, now);
    if (record->asset == nullptr) acquire(*record);
    // If the link has just slowed, the playout clock will soon adjust and put this sound on time.
    if (clock_in_doubt && now - began > rules_.patience) return false;
    return !(record->latest.traits.loops() && loading.contains(began)) && start(*record, now);
  });
}

bool EffectPlayer::start(Record& record, Time now) {
  if (!newest_ && !record.predicted_at) return false;  // There is no timeline yet.
  if (record.asset == nullptr) acquire(record);
  if (const auto fate = reason_to_drop(record, now)) {
    finish(record, *fate);
    return true;
  }

  const protocol::Traits& traits = record.latest.traits;
  const Time from = record.predicted_at ? now : std::max(record.latest.anchor.time, now);
  const std::optional<Vec3> at = place_of(record, std::max(from, steering_time()));
  if (record.asset == nullptr || !record.asset->is_loaded() || (record.entity && !at) ||
      from > now + earliest_voice) {
    return false;
  }
  const bool merged = traits.repeat == protocol::Repeat::merged;
  if (!merged && !mixer_.has_room(record.own || traits.priority > 0)) {
    note_fate(record, Fate::over_a_cap);
    return false;
  }

  record.phase = Phase::playing;
  record.playing = record.latest;
  record.moving = !record.track.empty();
  if (record.moving) moving_.push_back(&record);
  if (merged) {
    merged_.push_back(&record);
    return true;
  }
  if (record.stop && record.stop->time < from)
    record.level = ratio(record.stop->end() - from, record.stop->fade);
  record.voice = start_voice(record, voice_for(record, at, now));
  record.voice_from = from;
  release(record);
  report_length(record);
  return true;
}

VoiceId EffectPlayer::start_voice(Record& record, VoiceSpec spec) {
  const VoiceId voice = mixer_.start(std::move(spec));
  if (voice.slot >= by_voice_.size()) by_voice_.resize(voice.slot + 1);
  by_voice_[voice.slot] = &record;
  return voice;
}

void EffectPlayer::report_length(Record& record) {
  const std::optional<Time> assumed = std::exchange(record.assumed_length, std::nullopt);
  const Time length = record.asset->info().duration();
  if (assumed && length > *assumed && !record.latest.traits.loops())
    lengths_.push_back({record.net_id, std::min(length, protocol::longest_request)});
}

/// A long sound that lags by more than `tolerance` crossfades to a new voice at the right offset.
void EffectPlayer::resync_lagging(Time now, Time tolerance) {
  using namespace std::chrono_literals;
  constexpr Time shortest_rest = 10s, time_to_open = 100ms, crossfade = 250ms;
  const int rate = mixer_.rate();
  const Time from = now + time_to_open;
  std::vector<Record*> lagging_sounds;
  for (Record* record : by_voice_) {
    if (record == nullptr) continue;
    const Mixer::Progress progress = mixer_.progress(record->voice);
    if (std::abs(progress.behind) <= to_frames(tolerance, rate)) continue;
    const auto& [traits, anchor, cone] = record->playing;
    const Seconds rest =
        record->asset->info().duration() - Seconds{record->playing.position_at(from)};
    if (!record->stop && !record->predicted_at && record->asset->is_loaded() &&
        progress.state != VoiceState::paused && from >= anchor.time + anchor.fade_in &&
        (traits.loops() || rest > shortest_rest))
      lagging_sounds.push_back(record);
  }
  for (Record* record : lagging_sounds) {
    if (!mixer_.has_room(/*matters=*/false)) return;
    record->playing.anchor = {.time = from,
                              .position = std::chrono::round<Time>(
                                  Seconds{std::min(record->playing.position_at(from), 1e9)}),
                              .fade_in = crossfade};
    VoiceSpec spec = voice_for(*record, place_of(*record, steering_time()), now);
    spec.patience = 0;
    mixer_.release(record->voice, spec.start, spec.fade_in);
    by_voice_[record->voice.slot] = nullptr;
    record->voice = start_voice(*record, std::move(spec));
  }
}

VoiceSpec EffectPlayer::voice_for(const Record& record, std::optional<Vec3> at, Time now) {
  const auto& [traits, anchor, cone] = record.playing;
  SoundLibrary::Asset& asset = *record.asset;
  const int rate = mixer_.rate();
  const bool timed = !record.predicted_at;
  const auto frame_at = [&](Time time) {
    return record.playing.position_at(time) * asset.info().rate;
  };
  const double first_needed =
      frame_at(timed ? std::max(now - rules_.patience - std::chrono::milliseconds{20}, anchor.time)
                     : anchor.time);
  const bool reads_ahead = asset.is_streamed() && record.gain() * record.muffle.gain.value() > 0 &&
                           reads_ahead_.try_consume(1, output_time());
  return {.source = library_.open(
              asset, traits.loops(),
              FileFrame{static_cast<std::int64_t>(std::min(first_needed, 0x1p50))}, reads_ahead),
          .group = asset.group(record.own),
          .emitter = emitter_of(record, at),
          .bus = traits.bus,
          .priority = traits.priority,
          .rank = record.own ? Rank::own : Rank::ordinary,
          .start = timed ? TimelineFrame::at(anchor.time, rate) : VoiceFrame::at_once(),
          .offset = frame_at(anchor.time),
          .eases_in = anchor.position > Time{0},
          .patience = to_frames(rules_.patience, rate),
          .joins_late = joins_late(record),
          .fade_in = to_frames(anchor.fade_in, rate),
          .fade_from = anchor.fade_in > Time{0} ? ratio(anchor.faded, anchor.fade_in) : 1,
          .gain = record.gain(),
          .pitch = static_cast<float>(traits.pitch.value()),
          .muffle_gain = record.muffle.gain.value(),
          .cutoff = record.muffle.cutoff(),
          .falloff = at ? std::optional{record.falloff()} : std::nullopt,
          .at = at.value_or(Vec3{}),
          .cone = cone ? std::optional{shape_of(*cone)} : std::nullopt,
          .direction = cone ? cone->direction.unit() : Vec3{}};
}

void EffectPlayer::release(const Record& record) {
  if (!record.stop) return;
  // A fade that begins late still ends on time.
  const auto begin = TimelineFrame::at(record.stop->time, mixer_.rate());
  const auto end = TimelineFrame::at(record.stop->end(), mixer_.rate());
  mixer_.release(record.voice, begin,
                 std::max<std::int64_t>(end - std::max(begin, mixer_.next_frame()), 0));
}

void EffectPlayer::finish(Record& record, Fate fate) {
  if (fate != Fate::stopped || !record.fate) note_fate(record, fate);
  record.phase = Phase::over;
  record.track = {};
  set_entity(record, std::nullopt);
  if (record.asset != nullptr && record.acquired_as_loop) {
    library_.release_loop(*record.asset);
  } else if (record.asset != nullptr) {
    library_.release(*record.asset);
  }
  forget_later(record, ageing_time());
  --live_count_;
}

void EffectPlayer::apply(Record& record, const Record::State& state, Time now) {
  // A late or lost change of pitch leaves the voice at the wrong offset in its file.
  const Time from = std::max(now, record.playing.anchor.time);
  const double reached = record.playing.position_at(from);
  const double behind = (state.position_at(from) - reached) / state.traits.pitch.value();
  record.playing = state;
  if (std::abs(behind) > position_tolerance && !record.predicted_at) {
    mixer_.add_lag(record.voice, std::llround(std::clamp(behind, -3600.0, 3600.0) * mixer_.rate()));
  } else {
    record.playing.anchor.time = from;
    record.playing.anchor.position =
        std::chrono::round<Time>(std::chrono::duration<double>{std::clamp(reached, 0.0, 1e9)});
  }

  mixer_.set_gain(record.voice, record.gain());
  mixer_.set_pitch(record.voice, static_cast<float>(state.traits.pitch.value()));
  if (state.cone) mixer_.set_direction(record.voice, state.cone->direction.unit());
}

void EffectPlayer::follow_tracks() {
  const Time time = steering_time();
  std::erase_if(moving_, [&](Record* record) {
    record->moving = record->phase == Phase::playing && record->track.advance(time);
    if (record->phase == Phase::playing && !record->placed_by_host)
      mixer_.set_position(record->voice, record->track.at(time));
    return !record->moving;
  });
}

void EffectPlayer::merge_loops(const ListenerPose& listener) {
  const Time time = steering_time();
  std::erase_if(merged_, [&](Record* record) {
    const std::optional<protocol::Stop> stop = record->stop;
    if (stop && stop->end() <= time) {
      finish(*record, Fate::stopped);
      return true;
    }
    if (record->latest.anchor.time > time) return false;
    const std::optional<Vec3> at = place_of(*record, time);
    std::optional<Location> location;
    if (at) location = locate(*at, record->falloff(), listener, rules_.curve);
    const float volume = record->gain() * record->muffle.gain.value() *
                         (stop && stop->time < time ? ratio(stop->end() - time, stop->fade) : 1);
    merged_loops_.add(*record->asset, record->playing.traits.bus, volume, location);
    const bool is_heard = volume > 0 && (!location || location->gain > 0);
    note_fate(*record, is_heard ? Fate::heard : Fate::inaudible);
    return false;
  });
  merged_loops_.play();
}

}  // namespace earshot
