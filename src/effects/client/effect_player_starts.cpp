// Decides whether and when each waiting effect starts.

#include "effects/client/effect_player.hpp"

namespace earshot {
namespace {

/// What a fade that has begun leaves of a sound. It may be over, or have had no length.
float level_at(const auto& stop, Time time) {
  return time < stop.end() ? ratio(stop.end() - time, stop.fade) : 0;
}

}  // namespace

bool EffectPlayer::joins_late(const Record& record) const {
  return record.state.traits.loops() || record.is_restarting ||
         record.state.timeline().time_to_play(record.length) >= rules_.long_sound;
}

/// `now` leaves out the sound's travel.
std::optional<Fate> EffectPlayer::reason_to_drop(const Record& record, Readiness readiness,
                                                 Time now) const {
  // The client's own sound has no other player to be in time with.
  constexpr Time longest_local_wait = std::chrono::seconds{1};
  const auto& [traits, anchor, cone] = record.state;
  const Time late = record.due ? output_time() - record.travel - *record.due : now - anchor.time;
  if (record.stop && record.stop->end() <= std::max(anchor.time, now)) {
    return record.stop->end() > anchor.time ? Fate::too_late : Fate::stopped;
  }
  if (!record.has_layers)
    return late > protocol::oldest_packet && !traits.loops() ? std::optional{Fate::too_late}
                                                             : std::nullopt;
  // A loop that a reload has broken waits for the next reload.
  if (readiness == Readiness::failed && traits.loops() && record.is_restarting) return std::nullopt;
  if (readiness == Readiness::failed) return Fate::file_missing;
  const bool is_patient = record.is_local() && (!record.prediction || record.entity);
  if (readiness == Readiness::loading || traits.loops() ||
      late <= (is_patient ? longest_local_wait : rules_.patience))
    return std::nullopt;
  const bool played_out = late > record.state.timeline().time_to_play(record.length - record.lead);
  return played_out || !joins_late(record) ? std::optional{Fate::too_late} : std::nullopt;
}

/// Works out how long the sound travels.
void EffectPlayer::prepare(Record& record, Time now) {
  if (rules_.travel_time == 0 || record.own || record.travel_is_final) return;
  const Time began = record.state.anchor.time;
  const std::optional<Vec3> at = place_of(record, began);
  if (!at) return;
  const float distance =
      std::min(length(*at - listener_of(record, *at).at), record.falloff().range);
  record.travel = std::chrono::round<Time>(Seconds{distance * rules_.travel_time / speed_of_sound});
  record.travel_is_final = now >= began;
}

void EffectPlayer::start_waiting(Time now, bool clock_in_doubt) {
  // Loops that began together are often layers, so each waits briefly for another's file.
  std::set<Time> loading;
  for (Record* record : waiting_) {
    const Time began = record->state.anchor.time;
    if (record->state.traits.loops() && !record->is_local() &&
        now - began < rules_.patience * 2 / 3 && acquire(*record) == Readiness::loading)
      loading.insert(began);
  }
  std::erase_if(waiting_, [&](Record* record) {
    const Time began = record->state.anchor.time;
    if (record->is_local()) return start(*record, now);
    // If the link has just slowed, the playout clock will soon adjust and put this sound on time.
    if (clock_in_doubt && now - record->travel - began > rules_.patience) return false;
    return !(record->state.traits.loops() && loading.contains(began)) && start(*record, now);
  });
}

bool EffectPlayer::start(Record& record, Time now) {
  const Readiness readiness = acquire(record);
  if (!newest_ && !record.is_local()) return false;  // There is no timeline yet.
  const Time time = now - record.travel;
  if (const auto fate = reason_to_drop(record, readiness, time)) {
    finish(record, *fate);
    return true;
  }

  if (readiness == Readiness::failed) release_old_voices(record, VoiceFrame::at_once(), 0);

  const int rate = mixer_.rate();
  const Time wait = record.due ? *record.due + record.travel - next_output_time()
                               : record.state.anchor.time - time;
  const Time from = time + std::max(wait, Time{0});
  const std::optional<Vec3> at = place_of(record, std::max(from + record.travel, steering_time()));
  if (readiness != Readiness::ready || (record.entity && !at) || wait > earliest_voice)
    return false;
  if (!record.is_merged() && !mixer_.has_room(record.own || record.state.traits.priority > 0 ||
                                              record.state.traits.bus == Bus::dialogue)) {
    note_fate(record, Fate::over_a_cap);
    return false;
  }
  record.begins =
      std::max(mixer_.next_output_frame(),
               record.due ? OutputFrame::at(*record.due + record.travel, rate)
                          : mixer_.to_output(TimelineFrame::at(from + record.travel, rate)));
  if (record.definition() != nullptr && !begin_defined(record)) {
    finish(record, Fate::over_a_cap);
    return true;
  }

  record.phase = Phase::playing;
  playing_.add(&record, place_in_playing);
  record.voice_from = from;
  record.moving = !record.track.empty();
  if (record.moving) moving_.push_back(&record);
  if (on_sound_ && !record.start_was_told) starting_.push_back(&record);
  if (record.is_merged()) {
    merged_.push_back(&record);
    return true;
  }
  if (record.stop && record.stop->time < from) record.level = level_at(*record.stop, from);
  start_voices(record, first_anchor(record, from), at, now);
  report_length(record);
  return true;
}

/// Where the sound's voices take it up, if they start at `from`.
protocol::Anchor EffectPlayer::first_anchor(const Record& record, Time from) const {
  constexpr Time crossfade = std::chrono::milliseconds{20};
  const protocol::Timeline timeline = record.state.timeline();
  protocol::Anchor anchor = record.state.anchor;
  if (record.due) {
    anchor = {.time = from, .position = record.own_position, .fade_in = anchor.fade_in};
    if (record.is_restarting && record.keeps_pace) {
      const double pitch = record.own_pitch ? record.own_pitch->to : timeline.pitch().to;
      anchor.position += std::chrono::round<Time>(
          (record.begins.time(mixer_.rate()) - record.travel - *record.due) * pitch *
          time_scale_of(record));
    }
  } else if (record.is_restarting ||
             (anchor.pitch.exists() &&
              (from - anchor.time > rules_.patience || anchor.position > Time{0}))) {
    // The mixer skips what a late voice has missed at a steady pitch, so a glide is joined here.
    anchor = timeline.anchor_moved_to(from);
    anchor.position = std::max(anchor.position + record.lead, Time{0});
  }
  if (record.is_restarting && (record.due || anchor.fade_in == Time{0})) anchor.fade_in = crossfade;
  return anchor;
}

bool EffectPlayer::begin_defined(Record& record) {
  const SoundDefinition& sound = *record.definition();
  if (record.defined->has_curves) follow_curves(record);
  if (sound.cap && !record.state.traits.loops() && !make_room(record)) return false;
  if (record.defined->has_curves) curved_.push_back(&record);
  if (on_caption_ && !sound.caption.empty()) captioned_.push_back(&record);
  return true;
}

bool EffectPlayer::make_room(Record& record) {
  const SoundDefinition& sound = *record.definition();
  const int rate = mixer_.rate();
  const auto lasts =
      record.state.timeline().time_to_play(record.length - record.state.anchor.position);
  record.ends =
      record.begins + to_frames(std::chrono::round<Time>(lasts / time_scale_of(record)), rate);
  std::vector<Record*>& plays = record.named->capped_plays;
  std::erase_if(plays,
                [&](const Record* play) { return play->ends <= record.begins || play->stop; });
  if (std::ssize(plays) >= sound.cap) {
    if (sound.steal == SoundDefinition::Steal::none) return false;
    const auto loudness = [this](Record* play) { return loudness_of(*play, location_of(*play)); };
    auto victim = plays.begin();
    if (sound.steal == SoundDefinition::Steal::quietest) {
      victim = std::ranges::min_element(plays, {}, loudness);
      if (loudness(&record) < loudness(*victim)) return false;
    }
    stop(**victim, {mixer_.to_timeline(record.begins).time(rate) - (*victim)->travel, Time{0}});
    plays.erase(victim);
  }
  plays.push_back(&record);
  return true;
}

void EffectPlayer::report_length(Record& record) {
  const std::optional<Time> assumed = std::exchange(record.assumed_length, std::nullopt);
  if (assumed && record.length > *assumed && !record.state.traits.loops())
    lengths_.push_back({record.net_id, std::min(record.length, protocol::longest_request)});
}

}  // namespace earshot
