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
  record.state = change.state;
  if (!record.has_voice()) return;
  steer(record, now);
  if (const auto cone = record.state.cone)
    mixer_.set_direction(record.voice, cone->direction.unit());
}

void EffectPlayer::steer(Record& record, Time now) {
  const Time time = now - record.travel;
  // The glide of a voice that has yet to start begins with the voice.
  const Time from = std::max(time, record.steered_at);
  record.position += record.pitch.course().integral(record.steered_at, from);
  record.steered_at = from;

  const protocol::Timeline timeline = record.state.timeline();
  const int rate = mixer_.rate();
  if (record.volume.follow(timeline.volume(), from)) {
    mixer_.set_gain(record.voice, static_cast<float>(record.volume.course().to) * record.level,
                    record.volume.frames_left(time, rate));
  }
  const ValueLine& pitch = record.pitch.course();
  if (record.pitch.follow(timeline.pitch(), from))
    mixer_.set_pitch(record.voice, static_cast<float>(pitch.to),
                     record.pitch.frames_left(time, rate));
  if (record.has_turn() && !std::exchange(record.turning, true)) turning_.push_back(&record);
  if (record.predicted_at || record.pitch.has_turn()) return;

  // A late or lost change of pitch leaves the voice at the wrong offset in its file.
  const Time level = std::max(from, pitch.end);
  const double gap = timeline.position_at(level) - record.position - pitch.integral(from, level);
  if (std::abs(gap) <= position_tolerance * pitch.to) return;
  mixer_.add_lag(record.voice, std::llround(std::clamp(gap / pitch.to, -3600.0, 3600.0) * rate));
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

void EffectPlayer::add_query(Record& record, Vec3 listener) {
  if (record.named == nullptr || record.state.traits.through_walls) return;
  const auto at = place_of(record, std::max(record.state.anchor.time, steering_time()));
  if (!at) return;
  occlusion_.add({.listener = listener,
                  .at = *at,
                  .name = record.named->name().text(),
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
    mixer_.set_muffle(record.voice, record.muffle_gain(), record.cutoff());
  });
}

void EffectPlayer::test_occlusion(Time now, Vec3 listener) {
  const bool all = occlusion_timer_.try_begin(output_time());
  for (Record* record : waiting_) {
    if ((all || !record->tested) && record->state.anchor.time <= now + earliest_voice)
      add_query(*record, listener);
  }
  if (all) {
    for (const auto* list : {&by_voice_, &merged_}) {
      for (Record* record : *list) {
        if (record != nullptr) add_query(*record, listener);
      }
    }
  }
  ask_queries();
}

}  // namespace earshot
