// Keeps each voice's volume, pitch and occlusion as they should be.

#include "effects/client/effect_player.hpp"

namespace earshot {
namespace {

// A voice within this many seconds of the server's playback position is not corrected.
constexpr double position_tolerance = 0.01;

}  // namespace

void EffectPlayer::apply_changes(Time now) {
  far_changes_.take_due(now, [&](Time /*due*/, const Change& change) {
    if (Record* record = find(change.net_id)) apply(*record, change, now);
  });
  changes_.take_due(now, [&](Time sent, const Change& change) {
    Record* const record = find(change.net_id);
    if (record == nullptr) return;
    if (sent + record->travel > now) {
      far_changes_.add(sent + record->travel) = change;
    } else {
      apply(*record, change, now);
    }
  });
}

void EffectPlayer::apply(Record& record, const Change& change, Time now) {
  if (change.sequence < record.applied_sequence) return;
  record.applied_sequence = change.sequence;
  if (record.state == change.state) return;
  const protocol::Traits& next = change.state.traits;
  protocol::Traits same = record.state.traits;
  same.volume = next.volume;
  same.pitch = next.pitch;
  same.speed = next.speed;
  // A voice cannot change its range or its bus, as a reload may ask, nor the moment of its start.
  const bool is_rescheduled = record.voice_from + record.travel > now &&
                              change.state.anchor.time != record.state.anchor.time;
  const bool needs_new_voices = !record.is_local() && (same != next || is_rescheduled);
  const std::optional<protocol::Cone> own_cone = record.state.cone;
  record.state = change.state;
  if (record.is_local() && !record.state.cone) record.state.cone = own_cone;
  if (needs_new_voices) return restart(record);
  if (!record.has_voice()) return;
  steer(record, now);
  if (const auto cone = record.state.cone) {
    for (const EffectLayer& layer : record.layers())
      mixer_.set_direction(layer.voice, cone->direction.unit());
  }
}

void EffectPlayer::steer(Record& record, Time now) {
  const Time time = now - record.travel;
  // The glide of a voice that has yet to start begins with the voice.
  const Time from = std::max(time, record.steered_at);
  record.position += record.pitch.course().integral(record.steered_at, from);
  record.steered_at = from;

  const protocol::Timeline timeline = record.state.timeline();
  const int rate = mixer_.rate();
  if (!record.own_volume && record.volume.follow(timeline.volume(), from)) {
    for (const EffectLayer& layer : record.layers())
      mixer_.set_gain(layer.voice, static_cast<float>(record.volume.course().to) * record.level,
                      record.volume.frames_left(time, rate));
  }
  const ValueLine& pitch = record.pitch.course();
  if (!record.own_pitch && record.pitch.follow(timeline.pitch(), from)) {
    for (const EffectLayer& layer : record.layers())
      mixer_.set_pitch(layer.voice, static_cast<float>(pitch.to),
                       record.pitch.frames_left(time, rate));
  }
  if (record.has_turn() && !std::exchange(record.turning, true)) turning_.push_back(&record);
  if (record.is_local() || record.pitch.has_turn()) return;

  // A late or lost change of pitch leaves the voice at the wrong offset in its file.
  const Time level = std::max(from, pitch.end);
  const double gap = timeline.position_at(level) - record.position - pitch.integral(from, level);
  if (std::abs(gap) <= position_tolerance * pitch.to) return;
  for (const EffectLayer& layer : record.layers())
    mixer_.add_lag(layer.voice, std::llround(std::clamp(gap / pitch.to, -3600.0, 3600.0) * rate));
  record.position += gap;
}

void EffectPlayer::follow_turns(Time now) {
  std::erase_if(turning_, [&](Record* record) {
    if (!record->has_voice()) return true;
    if (now - record->travel >= std::min(record->volume.next_turn(), record->pitch.next_turn()))
      steer(*record, now);
    record->turning = record->has_turn();
    return !record->turning;
  });
}

void EffectPlayer::add_query(Record& record) {
  if (!record.has_layers || record.state.traits.through_walls || record.relative) return;
  const auto at = place_of(record, std::max(record.state.anchor.time, steering_time()));
  if (!at) return;
  occlusion_.add(
      {.listener = listeners_.nearest(*at).at,
       .at = *at,
       .name = record.named != nullptr ? std::string_view{record.named->name.text()} : "",
       .entity = record.entity,
       .bus = record.state.traits.bus});
  queried_.push_back(&record);
  record.tested = true;
}

void EffectPlayer::ask_queries() {
  const std::vector<Record*> records = std::exchange(queried_, {});
  auto next = records.begin();
  occlusion_.ask([&](const std::optional<Hearing>& answer) {
    Record& record = **next++;
    record.hearing = answer.value_or(record.hearing);
    shape_voices(record);
  });
}

void EffectPlayer::test_occlusion(Time now) {
  const bool all = occlusion_timer_.try_begin(output_time());
  for (Record* record : waiting_) {
    const bool is_near = record->is_local() || record->state.anchor.time <= now + earliest_voice;
    if ((all || !record->tested) && is_near) add_query(*record);
  }
  if (all) {
    for (Record* record : playing_) add_query(*record);
  }
  ask_queries();
}

}  // namespace earshot
