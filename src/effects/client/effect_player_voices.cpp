// Makes and ends the voices of the effect records, in each update.

#include <numbers>

#include "effects/client/effect_player.hpp"

namespace earshot {
namespace {

// A long sound that lags by more than this would take minutes to catch up.
constexpr Time longest_lag = std::chrono::milliseconds{500};
// A joining client's first sounds began before the link was measured, so they are resynced once.
constexpr Time learning_time = std::chrono::milliseconds{1500};
constexpr Time longest_first_lag = std::chrono::milliseconds{12};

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

void EffectPlayer::update(const ServerLink& link) {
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
  note_starts();
  collect_voices();
  end_unconfirmed_loops();
  restart_replaced();
  prune_lists();
  for (Record* record : waiting_) prepare(*record, now);
  if (occlusion_.has_test()) test_occlusion(now);
  start_waiting(now, clock.is_in_doubt());
  apply_changes(now);
  follow_turns(now);
  apply_parameters(now);
  compare_definitions();
  if (review_timer_.try_begin(output_time())) {
    review_fates();
    if (clock.is_settled()) resync_lagging(now, longest_lag);
  }
  if (newest && output_time() >= link_known_at_) {
    link_known_at_ = Time::max();
    resync_lagging(now, longest_first_lag);
  }
  merge_loops();
  follow_tracks();
  forget(ageing_time());
}

void EffectPlayer::collect_voices() {
  while (const auto ended = mixer_.collect()) {
    const std::uint32_t slot = ended->voice.slot;
    Record* const record =
        slot < by_voice_.size() ? std::exchange(by_voice_[slot], nullptr) : nullptr;
    if (record == nullptr) continue;
    const std::optional<Fate> fate = fate_of(*record, ended->progress, /*has_ended=*/true);
    if (--record->voice_count == 0) {
      finish(*record, fate.value_or(record->stop ? Fate::stopped : Fate::too_late));
    } else if (fate == Fate::heard) {
      note_fate(*record, *fate);
    }
  }
}

void EffectPlayer::start_voices(Record& record, const protocol::Anchor& anchor,
                                std::optional<Vec3> at, Time now) {
  const protocol::Timeline timeline = record.state.timeline();
  const Time from = std::max(anchor.time, now - record.travel);
  record.volume = LineFollower{timeline.volume().at(from)};
  record.pitch = LineFollower{timeline.pitch().at(from)};
  record.steered_at = from;
  record.position =
      Seconds{anchor.position}.count() + record.pitch.course().integral(anchor.time, from);

  VoiceSpec spec = voice_for(record, anchor, at);
  release_old_voices(record, spec.start, spec.fade_in);
  const std::size_t count = record.layers().size();
  for (std::size_t index = 0; index + 1 < count; ++index)
    start_voice(record, index, anchor, spec, now);
  start_voice(record, count - 1, anchor, std::move(spec), now);
  record.position -= Seconds{record.lead}.count();
  record.is_restarting = false;
  if (record.voice_count == 0) return finish(record, Fate::over_a_cap);
  if (const protocol::Anchor& served = record.state.anchor;
      served.volume.exists() || served.pitch.exists())
    steer(record, now);
  release(record);
}

void EffectPlayer::start_voice(Record& record, std::size_t index, const protocol::Anchor& anchor,
                               VoiceSpec spec, Time now) {
  EffectLayer& layer = record.layers()[index];
  if (!record.stream && !layer.asset->is_loaded()) return;
  const float scale = time_scale_of(record);
  spec.muffle_gain *= layer.shaped.volume;
  spec.cutoff = std::min(spec.cutoff, layer.shaped.cutoff);
  spec.speed = scale * layer.shaped.pitch;
  if (const Seconds wait = layer.drawn.delay - anchor.position; wait > Seconds{0}) {
    const std::int64_t frames = std::llround(wait.count() / (spec.pitch * scale) * mixer_.rate());
    spec.start.index += frames;
    spec.eases_in = false;
    if (spec.fade_in > 0)
      spec.fade_from = std::min(
          spec.fade_from + static_cast<float>(frames) / static_cast<float>(spec.fade_in), 1.0F);
  }

  if (record.stream) {
    spec.source = record.stream;
  } else {
    SoundLibrary::Asset& asset = *layer.asset;
    const auto frame_at = [&](Time time) {
      const double seconds = protocol::Timeline{record.state.traits, anchor}.position_at(time) -
                             Seconds{layer.drawn.delay}.count();
      return std::max(seconds, 0.0) * layer.drawn.pitch * asset.info().rate;
    };
    spec.offset = frame_at(anchor.time);
    const Time earliest = now - record.travel - rules_.patience - std::chrono::milliseconds{20};
    const double first_needed =
        asset.is_streamed() || asset.is_unpacking() ? frame_at(std::max(earliest, anchor.time)) : 0;
    const bool reads_ahead = asset.is_streamed() && spec.gain * spec.muffle_gain > 0 &&
                             reads_ahead_.try_consume(1, output_time());
    spec.source = library_.open(
        asset, layer.loops, FileFrame{static_cast<std::int64_t>(std::min(first_needed, 0x1p50))},
        reads_ahead, spec.pitch * spec.speed);
    const auto& capped = record.named->capped_layers;
    spec.group = index < capped.size() ? capped[index] : asset.group(record.own);
  }

  layer.voice = mixer_.start(std::move(spec));
  if (!mixer_.holds(layer.voice)) return;
  if (layer.voice.slot >= by_voice_.size()) by_voice_.resize(layer.voice.slot + 1);
  by_voice_[layer.voice.slot] = &record;
  ++record.voice_count;
  const auto frames_left = [this](const ValueLine& line) {
    return line.end > next_output_time() ? to_frames(line.end - next_output_time(), mixer_.rate())
                                         : 0;
  };
  if (const auto line = record.own_volume)
    mixer_.set_gain(layer.voice, static_cast<float>(line->to) * record.level, frames_left(*line));
  if (const auto line = record.own_pitch)
    mixer_.set_pitch(layer.voice, static_cast<float>(line->to), frames_left(*line));
}

void EffectPlayer::retire_voices(Record& record) {
  for (EffectLayer& layer : record.layers()) {
    const VoiceId voice = std::exchange(layer.voice, {});
    if (!mixer_.holds(voice)) continue;
    by_voice_[voice.slot] = nullptr;
    record.old_voices.push_back(voice);
  }
  record.voice_count = 0;
}

void EffectPlayer::release_old_voices(Record& record, VoiceFrame at, std::int64_t fade) {
  for (const VoiceId voice : record.old_voices) mixer_.release(voice, at, fade);
  record.old_voices.clear();
}

/// A long sound that lags by more than `tolerance` crossfades to a new voice at the right offset.
void EffectPlayer::resync_lagging(Time now, Time tolerance) {
  using namespace std::chrono_literals;
  constexpr Time shortest_rest = 10s, time_to_open = 100ms, crossfade = 250ms;
  const int rate = mixer_.rate();
  std::vector<Record*> lagging_sounds;
  for (Record* record : playing_) {
    if (record->is_local() || record->stop) continue;
    const auto lags = [&](const EffectLayer& layer) {
      const Mixer::Progress progress = mixer_.progress(layer.voice);
      return std::abs(progress.behind) > to_frames(tolerance, rate) &&
             progress.state != VoiceState::paused;
    };
    if (std::ranges::none_of(record->layers(), lags) || acquire(*record) != Readiness::ready)
      continue;
    const Time from = now + time_to_open - record->travel;
    const auto& [traits, anchor, cone] = record->state;
    const Seconds rest = record->length - Seconds{record->state.timeline().position_at(from)};
    if (from >= anchor.time + anchor.fade_in && (traits.loops() || rest > shortest_rest))
      lagging_sounds.push_back(record);
  }
  for (Record* record : lagging_sounds) {
    if (!mixer_.has_room(/*matters=*/false)) return;
    protocol::Anchor anchor =
        record->state.timeline().anchor_moved_to(now + time_to_open - record->travel);
    anchor.fade_in = crossfade;
    anchor.faded = Time{0};
    retire_voices(*record);
    record->is_restarting = true;
    record->lead = Time{0};
    start_voices(*record, anchor, place_of(*record, steering_time()), now);
  }
}

VoiceSpec EffectPlayer::voice_for(const Record& record, const protocol::Anchor& anchor,
                                  std::optional<Vec3> at) const {
  const protocol::Traits& traits = record.state.traits;
  const std::optional<protocol::Cone>& cone = record.state.cone;
  const int rate = mixer_.rate();
  const auto value = [this](const std::optional<ValueLine>& own, const LineFollower& served) {
    return static_cast<float>(own ? own->at(next_output_time()) : served.course().to);
  };
  return {.emitter = emitter_of(record, at),
          .bus = traits.bus,
          .priority = traits.priority,
          .rank = record.own ? Rank::own : Rank::ordinary,
          .start = record.is_local() ? VoiceFrame{record.begins}
                                     : TimelineFrame::at(anchor.time + record.travel, rate),
          .eases_in = anchor.position > Time{0} && !record.is_restarting,
          .patience = record.is_restarting ? 0 : to_frames(rules_.patience, rate),
          .joins_late = record.is_local() || joins_late(record),
          .fade_in = to_frames(anchor.fade_in, rate),
          .fade_from = anchor.fade_in > Time{0} ? ratio(anchor.faded, anchor.fade_in) : 1,
          .gain = value(record.own_volume, record.volume) * record.level,
          .pitch = value(record.own_pitch, record.pitch),
          .muffle_gain = record.muffle_gain(),
          .cutoff = record.cutoff(),
          .falloff = at ? std::optional{record.falloff()} : std::nullopt,
          .at = at.value_or(Vec3{}),
          .cone = cone ? std::optional{shape_of(*cone)} : std::nullopt,
          .direction = cone ? cone->direction.unit() : Vec3{},
          .reverb = record.reverb(),
          .relative = record.relative,
          .paused = record.paused};
}

void EffectPlayer::release(Record& record) {
  if (!record.stop) return;
  // A fade that begins late still ends on time.
  const auto begin = TimelineFrame::at(record.stop->time + record.travel, mixer_.rate());
  const auto end = TimelineFrame::at(record.stop->end() + record.travel, mixer_.rate());
  const VoiceFrame at = record.is_local() ? VoiceFrame{mixer_.to_output(begin)} : begin;
  const std::int64_t fade = std::max<std::int64_t>(end - std::max(begin, mixer_.next_frame()), 0);
  const Time stopped = record.stop->time;
  for (const EffectLayer& layer : record.layers()) {
    // A layer that is still waiting for its delay must not start during the fade.
    const bool waits =
        layer.drawn.delay > Time{0} &&
        stopped < record.state.anchor.time + layer.drawn.delay - record.state.anchor.position;
    mixer_.release(layer.voice, at, waits ? 0 : fade);
  }
}

void EffectPlayer::leave_playing(Record& record) {
  playing_.remove(&record, place_in_playing);
  if (record.defined && record.named != nullptr) std::erase(record.named->capped_plays, &record);
  record.moving = record.turning = false;
  lists_are_stale_ = true;
}

/// Drops the records that have left their phase from each list, before any is erased or rejoins.
void EffectPlayer::prune_lists() {
  if (!std::exchange(lists_are_stale_, false)) return;
  std::erase_if(waiting_, [](const Record* record) { return record->phase != Phase::waiting; });
  for (auto* list : {&moving_, &turning_, &merged_, &curved_, &captioned_, &starting_})
    std::erase_if(*list, [](const Record* record) { return record->phase != Phase::playing; });
}

void EffectPlayer::finish(Record& record, Fate fate) {
  if (fate != Fate::stopped || !record.fate) note_fate(record, fate);
  take_caption_down(record);
  if (on_sound_ && (record.start_was_told || record.is_local()))
    note_event(record, /*started=*/false);
  handles_.erase(record.handle);
  release_old_voices(record, VoiceFrame::at_once(), 0);
  if (record.phase == Phase::playing) leave_playing(record);
  lists_are_stale_ = true;
  record.phase = Phase::over;
  record.track = {};
  record.stream.reset();
  set_entity(record, std::nullopt);
  release_files(record.layers());
  // A predicted sound's record also remembers its key, and its fate for the server.
  if (record.prediction) {
    forget_later(record, ageing_time());
  } else {
    just_finished_.push_back(record.net_id);
  }
  if (!record.is_local()) --live_count_;
}

}  // namespace earshot
