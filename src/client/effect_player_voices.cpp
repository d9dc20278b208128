// Starts, steers and ends the voices of the records that effect_player.cpp keeps.

#include "client/effect_player.hpp"

namespace earshot {
namespace {

// A sound that is due later than this takes no voice yet.
constexpr Time earliest_voice = std::chrono::seconds{1};

double ratio(Time part, Time whole) {
  return static_cast<double>(part.count()) / static_cast<double>(whole.count());
}

}  // namespace

void EffectPlayer::update(Time newest) {
  const Time now = to_time(mixer_.next_frame(), mixer_.rate());
  while (const auto ended = mixer_.collect()) {
    if (Record* record = std::exchange(by_voice_[ended->voice.slot], nullptr))
      finish(*record, newest);
  }
  std::erase_if(waiting_, [&](Record* record) { return start(*record, now, newest); });
  apply_changes(now);
  follow_tracks(now);

  while (!forgettable_.empty() && forgettable_.begin()->first <= newest) {
    const Record* const record = find(forgettable_.begin()->second);
    if (record != nullptr && record->forget_at <= newest &&
        (record->phase == Phase::over || record->phase == Phase::undescribed)) {
      records_.erase(forgettable_.begin()->second);
    }
    forgettable_.erase(forgettable_.begin());
  }
}

std::optional<Vec3> EffectPlayer::host_place(const Record& record) const {
  return record.entity ? entities_.at(*record.entity).at : std::nullopt;
}

bool EffectPlayer::start(Record& record, Time now, Time newest) {
  const SoundLibrary::Asset& asset = *record.asset;
  const protocol::Traits& traits = record.traits;
  const protocol::Anchor& anchor = record.anchor;
  const Time from = std::max(anchor.time, now);
  const bool played_out =
      asset.is_loaded() && !traits.loop &&
      now - anchor.time > rules_.patience + asset.info().duration() / traits.pitch.value();
  if (asset.has_failed() || played_out || (record.stop && record.stop->end() <= from)) {
    finish(record, newest);
    return true;
  }

  std::optional<Vec3> at = host_place(record);
  if (!at && !record.track.empty()) at = record.track.at(from);
  if (!asset.is_loaded() || (record.entity && !at) || anchor.time > now + earliest_voice)
    return false;

  if (record.stop && record.stop->time < from) {
    record.level = static_cast<float>(ratio(record.stop->end() - from, record.stop->fade));
  }
  const int rate = mixer_.rate();
  const std::chrono::duration<double> position = anchor.position;
  if (!mixer_.has_room(traits.priority)) return false;
  record.voice = mixer_.start({
      .source = library_.open(asset, traits.loop),
      .group = asset.group(),
      .bus = traits.bus,
      .priority = traits.priority,
      .start = to_frames(anchor.time, rate),
      .offset = position.count() * asset.info().rate,
      .patience = to_frames(rules_.patience, rate),
      .joins_late =
          traits.loop || asset.info().duration() / traits.pitch.value() >= rules_.long_sound,
      .fade_in = to_frames(anchor.fade_in, rate),
      .fade_from =
          anchor.fade_in > Time{0} ? static_cast<float>(ratio(anchor.faded, anchor.fade_in)) : 1,
      .gain = traits.volume.value() * record.level,
      .pitch = static_cast<float>(traits.pitch.value()),
      .falloff = at ? std::optional{Falloff{traits.min_distance.value(), traits.range.value()}}
                    : std::nullopt,
      .at = at.value_or(Vec3{}),
  });

  record.phase = Phase::playing;
  if (record.voice.slot >= by_voice_.size()) by_voice_.resize(record.voice.slot + 1);
  by_voice_[record.voice.slot] = &record;
  if (record.stop) release(record);
  record.moving = !record.track.empty();
  if (record.moving) moving_.push_back(&record);
  return true;
}

void EffectPlayer::release(const Record& record) {
  if (!record.stop) return;
  // A fade that begins late still ends on time.
  const std::int64_t begin = to_frames(record.stop->time, mixer_.rate());
  const std::int64_t end = to_frames(record.stop->end(), mixer_.rate());
  mixer_.release(record.voice, begin,
                 std::max<std::int64_t>(end - std::max(begin, mixer_.next_frame()), 0));
}

void EffectPlayer::finish(Record& record, Time newest) {
  record.phase = Phase::over;
  record.track = {};
  set_entity(record, std::nullopt);
  library_.release(*record.asset);
  forget_later(record, newest);
  --live_count_;
}

void EffectPlayer::apply_changes(Time now) {
  for (; !changes_.empty() && changes_.begin()->first <= now; changes_.erase(changes_.begin())) {
    const Change& change = changes_.begin()->second;
    if (const Record* record = find(change.ticket)) {
      mixer_.set_gain(record->voice, change.traits.volume.value() * record->level);
      mixer_.set_pitch(record->voice, static_cast<float>(change.traits.pitch.value()));
    }
  }
}

void EffectPlayer::follow_tracks(Time now) {
  std::erase_if(moving_, [&](Record* record) {
    record->moving = record->phase == Phase::playing && record->track.advance(now);
    if (record->phase == Phase::playing && !record->placed_by_host) {
      mixer_.set_position(record->voice, record->track.at(now));
    }
    return !record->moving;
  });
}

}  // namespace earshot
