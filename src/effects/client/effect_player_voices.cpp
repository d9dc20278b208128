// Starts, updates and ends the voices of the effect records.

#include <numbers>

#include "effects/client/effect_player.hpp"

namespace earshot {
namespace {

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
  if (newest && !newest_) {  // Until now, records have aged by the output's time.
    link_known_at_ = output_time() + learning_time;
    for (const auto& [time, net_id] : std::exchange(forgettable_, {})) {
      if (Record* record = find(net_id)) forget_later(*record, *newest);
    }
  }
  newest_ = newest;
  step_delay_ = clock.step_delay();
  const Time now = mixer_.next_frame().time(mixer_.rate());
  server_mix_.update(now);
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
  prepare_waiting(now, listener.at);
  if (occlusion_.has_test()) test_occlusion(now, listener.at);
  start_waiting(now, clock.is_in_doubt());
  apply_changes(now);
  follow_turns(now);
  if (review_timer_.try_begin(output_time())) {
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
  return record.state.traits.loops() ||
         record.state.timeline().time_to_play(record.asset->info().duration()) >= rules_.long_sound;
}

/// `now` leaves out the sound's travel.
std::optional<Fate> EffectPlayer::reason_to_drop(const Record& record, Time now) const {
  const auto& [traits, anchor, cone] = record.state;
  const Time late = record.predicted_at ? output_time() - *record.predicted_at : now - anchor.time;
  if (record.stop && record.stop->end() <= std::max(anchor.time, now)) {
    return record.stop->end() > anchor.time ? Fate::too_late : Fate::stopped;
  }
  if (record.asset == nullptr)
    return late > protocol::oldest_packet && !traits.loops() ? std::optional{Fate::too_late}
                                                             : std::nullopt;
  if (record.asset->has_failed()) return Fate::file_missing;
  if (!record.asset->is_loaded() || traits.loops() || late <= rules_.patience) return std::nullopt;
  const bool played_out =
      late > record.state.timeline().time_to_play(record.asset->info().duration());
  return played_out || !joins_late(record) ? std::optional{Fate::too_late} : std::nullopt;
}

void EffectPlayer::prepare_waiting(Time now, Vec3 listener) {
  for (Record* record : waiting_) {
    if (record->asset == nullptr) acquire(*record);
    if (rules_.travel_time == 0 || record->own || record->travel_is_final) continue;
    const Time began = record->state.anchor.time;
    const std::optional<Vec3> at = place_of(*record, began);
    if (!at) continue;
    const float distance = std::min(length(*at - listener), record->falloff().range);
    record->travel =
        std::chrono::round<Time>(Seconds{distance * rules_.travel_time / speed_of_sound});
    record->travel_is_final = now >= began;
  }
}

void EffectPlayer::start_waiting(Time now, bool clock_in_doubt) {
  // Loops that began together are often layers, so each waits briefly for another's file.
  std::set<Time> loading;
  for (const Record* record : waiting_) {
    const Time began = record->state.anchor.time;
    const bool is_loading =
        record->asset == nullptr || (!record->asset->is_loaded() && !record->asset->has_failed());
    if (is_loading && record->state.traits.loops() && now - began < rules_.patience * 2 / 3)
      loading.insert(began);
  }
  std::erase_if(waiting_, [&](Record* record) {
    const Time began = record->state.anchor.time;
    if (record->predicted_at) return start(*record, now);
    // If the link has just slowed, the playout clock will soon adjust and put this sound on time.
    if (clock_in_doubt && now - record->travel - began > rules_.patience) return false;
    return !(record->state.traits.loops() && loading.contains(began)) && start(*record, now);
  });
}

bool EffectPlayer::start(Record& record, Time now) {
  if (!newest_ && !record.predicted_at) return false;  // There is no timeline yet.
  const Time time = now - record.travel;
  if (const auto fate = reason_to_drop(record, time)) {
    finish(record, *fate);
    return true;
  }

  const protocol::Traits& traits = record.state.traits;
  const Time from = record.predicted_at ? time : std::max(record.state.anchor.time, time);
  const std::optional<Vec3> at = place_of(record, std::max(from + record.travel, steering_time()));
  if (record.asset == nullptr || !record.asset->is_loaded() || (record.entity && !at) ||
      from > time + earliest_voice) {
    return false;
  }
  const bool merged = traits.repeat == protocol::Repeat::merged;
  if (!merged && !mixer_.has_room(record.own || traits.priority > 0)) {
    note_fate(record, Fate::over_a_cap);
    return false;
  }

  record.phase = Phase::playing;
  record.moving = !record.track.empty();
  if (record.moving) moving_.push_back(&record);
  if (merged) {
    merged_.push_back(&record);
    return true;
  }
  if (record.stop && record.stop->time < from)
    record.level = ratio(record.stop->end() - from, record.stop->fade);
  // The mixer skips what a late voice has missed at a steady pitch, so a glide is joined here.
  protocol::Anchor anchor = record.state.anchor;
  if (anchor.pitch.exists() && (from - anchor.time > rules_.patience || anchor.position > Time{0}))
    anchor = record.state.timeline().anchor_moved_to(from);
  start_voice(record, anchor, voice_for(record, anchor, at, now), now);
  record.voice_from = from;
  release(record);
  report_length(record);
  return true;
}

void EffectPlayer::start_voice(Record& record, const protocol::Anchor& anchor, VoiceSpec spec,
                               Time now) {
  const protocol::Timeline timeline = record.state.timeline();
  const Time from = std::max(anchor.time, now - record.travel);
  record.volume = LineFollower{timeline.volume().at(from)};
  record.pitch = LineFollower{timeline.pitch().at(from)};
  record.steered_at = from;
  record.position =
      Seconds{anchor.position}.count() + record.pitch.course().integral(anchor.time, from);
  spec.gain = static_cast<float>(record.volume.course().to) * record.level;
  spec.pitch = static_cast<float>(record.pitch.course().to);

  record.voice = mixer_.start(std::move(spec));
  if (record.voice.slot >= by_voice_.size()) by_voice_.resize(record.voice.slot + 1);
  by_voice_[record.voice.slot] = &record;
  if (anchor.volume.exists() || anchor.pitch.exists()) steer(record, now);
}

void EffectPlayer::report_length(Record& record) {
  const std::optional<Time> assumed = std::exchange(record.assumed_length, std::nullopt);
  const Time length = record.asset->info().duration();
  if (assumed && length > *assumed && !record.state.traits.loops())
    lengths_.push_back({record.net_id, std::min(length, protocol::longest_request)});
}

/// A long sound that lags by more than `tolerance` crossfades to a new voice at the right offset.
void EffectPlayer::resync_lagging(Time now, Time tolerance) {
  using namespace std::chrono_literals;
  constexpr Time shortest_rest = 10s, time_to_open = 100ms, crossfade = 250ms;
  const int rate = mixer_.rate();
  std::vector<Record*> lagging_sounds;
  for (Record* record : by_voice_) {
    if (record == nullptr) continue;
    const Mixer::Progress progress = mixer_.progress(record->voice);
    if (std::abs(progress.behind) <= to_frames(tolerance, rate)) continue;
    const Time from = now + time_to_open - record->travel;
    const auto& [traits, anchor, cone] = record->state;
    const Seconds rest =
        record->asset->info().duration() - Seconds{record->state.timeline().position_at(from)};
    if (!record->stop && !record->predicted_at && record->asset->is_loaded() &&
        progress.state != VoiceState::paused && from >= anchor.time + anchor.fade_in &&
        (traits.loops() || rest > shortest_rest))
      lagging_sounds.push_back(record);
  }
  for (Record* record : lagging_sounds) {
    if (!mixer_.has_room(/*matters=*/false)) return;
    protocol::Anchor anchor =
        record->state.timeline().anchor_moved_to(now + time_to_open - record->travel);
    anchor.fade_in = crossfade;
    anchor.faded = Time{0};
    VoiceSpec spec = voice_for(*record, anchor, place_of(*record, steering_time()), now);
    spec.patience = 0;
    mixer_.release(record->voice, spec.start, spec.fade_in);
    by_voice_[record->voice.slot] = nullptr;
    start_voice(*record, anchor, std::move(spec), now);
  }
}

/// The gain and the pitch are left to `start_voice`.
VoiceSpec EffectPlayer::voice_for(const Record& record, const protocol::Anchor& anchor,
                                  std::optional<Vec3> at, Time now) {
  const protocol::Traits& traits = record.state.traits;
  const std::optional<protocol::Cone>& cone = record.state.cone;
  SoundLibrary::Asset& asset = *record.asset;
  const int rate = mixer_.rate();
  const bool timed = !record.predicted_at;
  const auto frame_at = [&](Time time) {
    return protocol::Timeline{traits, anchor}.position_at(time) * asset.info().rate;
  };
  const double first_needed = frame_at(
      timed ? std::max(now - record.travel - rules_.patience - std::chrono::milliseconds{20},
                       anchor.time)
            : anchor.time);
  const bool reads_ahead = asset.is_streamed() &&
                           traits.volume.value() * record.muffle_gain() > 0 &&
                           reads_ahead_.try_consume(1, output_time());
  return {
      .source = library_.open(asset, traits.loops(),
                              FileFrame{static_cast<std::int64_t>(std::min(first_needed, 0x1p50))},
                              reads_ahead),
      .group = asset.group(record.own),
      .emitter = emitter_of(record, at),
      .bus = traits.bus,
      .priority = traits.priority,
      .rank = record.own ? Rank::own : Rank::ordinary,
      .start = timed ? TimelineFrame::at(anchor.time + record.travel, rate) : VoiceFrame::at_once(),
      .offset = frame_at(anchor.time),
      .eases_in = anchor.position > Time{0},
      .patience = to_frames(rules_.patience, rate),
      .joins_late = joins_late(record),
      .fade_in = to_frames(anchor.fade_in, rate),
      .fade_from = anchor.fade_in > Time{0} ? ratio(anchor.faded, anchor.fade_in) : 1,
      .muffle_gain = record.muffle_gain(),
      .cutoff = record.cutoff(),
      .falloff = at ? std::optional{record.falloff()} : std::nullopt,
      .at = at.value_or(Vec3{}),
      .cone = cone ? std::optional{shape_of(*cone)} : std::nullopt,
      .direction = cone ? cone->direction.unit() : Vec3{},
      .reverb = traits.reverb.value()};
}

void EffectPlayer::release(const Record& record) {
  if (!record.stop) return;
  // A fade that begins late still ends on time.
  const auto begin = TimelineFrame::at(record.stop->time + record.travel, mixer_.rate());
  const auto end = TimelineFrame::at(record.stop->end() + record.travel, mixer_.rate());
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
  // A predicted sound's record also remembers its key, and its fate for the server.
  if (record.prediction) {
    forget_later(record, ageing_time());
  } else {
    just_finished_.push_back(record.net_id);
  }
  --live_count_;
}

void EffectPlayer::follow_tracks() {
  const Time time = steering_time();
  std::erase_if(moving_, [&](Record* record) {
    if (record->phase != Phase::playing) return true;
    const Trajectory::Step step = record->track.advance(time);
    if (!record->placed_by_host) mixer_.set_position(record->voice, step.at, step.jumped);
    record->moving = !step.is_last;
    return !record->moving;
  });
}

void EffectPlayer::merge_loops(const ListenerPose& listener) {
  const Time now = steering_time();
  std::erase_if(merged_, [&](Record* record) {
    const Time time = now - record->travel;
    const std::optional<protocol::Stop> stop = record->stop;
    if (stop && stop->end() <= time) {
      finish(*record, Fate::stopped);
      return true;
    }
    if (record->state.anchor.time > time) return false;
    const std::optional<Vec3> at = place_of(*record, now);
    std::optional<Location> location;
    if (at) location = locate(*at, record->falloff(), listener, rules_.curve);
    const float volume = static_cast<float>(record->state.timeline().volume().at(time)) *
                         record->muffle_gain() *
                         (stop && stop->time < time ? ratio(stop->end() - time, stop->fade) : 1);
    const protocol::Traits& traits = record->state.traits;
    merged_loops_.add(*record->asset, traits.bus,
                      {volume, record->cutoff(), traits.reverb.value(), location});
    const bool is_heard = volume > 0 && (!location || location->gain > 0);
    note_fate(*record, is_heard ? Fate::heard : Fate::inaudible);
    return false;
  });
  merged_loops_.play();
}

}  // namespace earshot
