// Starts, steers and ends the voices of the records.

#include <numbers>

#include "client/effect_player.hpp"

namespace earshot {
namespace {

// A sound that is due later than this takes no voice yet.
constexpr Time earliest_voice = std::chrono::seconds{1};
// A voice that is nearer than this to where the server has it, in seconds, is left alone.
constexpr double position_tolerance = 0.01;

float ratio(Time part, Time whole) {
  return static_cast<float>(static_cast<double>(part.count()) / static_cast<double>(whole.count()));
}

std::optional<Fate> fate_of(VoiceState state) {
  switch (state) {
    case VoiceState::sounding:
      return Fate::heard;
    case VoiceState::over_cap:
      return Fate::over_a_cap;
    case VoiceState::too_late:
      return Fate::too_late;
    case VoiceState::inaudible:
    case VoiceState::paused:
      return Fate::inaudible;
    default:
      return std::nullopt;
  }
}

ConeShape shape_of(const protocol::Cone& cone) {
  constexpr float degree = std::numbers::pi_v<float> / 180;
  return {static_cast<float>(cone.inner) * degree, static_cast<float>(cone.outer) * degree,
          cone.outer_gain.value()};
}

}  // namespace

void EffectPlayer::update(std::optional<Time> newest, const Ears& ears) {
  if (newest && !newest_) {  // Until now, records have aged by the output's time.
    for (const auto& [time, ticket] : std::exchange(forgettable_, {})) {
      if (Record* record = find(ticket)) forget_later(*record, *newest);
    }
  }
  newest_ = newest;
  const Time now = to_time(mixer_.next_frame(), mixer_.rate());
  watch_traced();
  while (const auto ended = mixer_.collect()) {
    const std::uint32_t slot = ended->voice.slot;
    if (Record* record =
            slot < by_voice_.size() ? std::exchange(by_voice_[slot], nullptr) : nullptr) {
      finish(*record,
             fate_of(ended->last_state).value_or(record->stop ? Fate::stopped : Fate::too_late));
    }
  }
  end_unconfirmed_loops();
  std::erase_if(waiting_, [&](Record* record) { return start(*record, now); });
  for (; !changes_.empty() && changes_.begin()->first <= now; changes_.erase(changes_.begin())) {
    const Change& change = changes_.begin()->second;
    if (Record* record = find(change.ticket)) apply(*record, change.state, now);
  }
  merge_loops(ears);
  follow_tracks();
  forget(ageing_time());
}

std::optional<Vec3> EffectPlayer::host_place(const Record& record) const {
  return record.entity ? entities_.at(*record.entity).at : std::nullopt;
}

std::optional<Vec3> EffectPlayer::place_of(const Record& record, Time time) const {
  if (record.placed_by_host) return host_place(record);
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
    return late > oldest_packet ? std::optional{Fate::too_late} : std::nullopt;
  if (record.asset->has_failed()) return Fate::file_missing;
  if (!record.asset->is_loaded() || traits.loops() || late <= rules_.patience) return std::nullopt;
  const bool played_out = late > record.asset->info().duration() / traits.pitch.value();
  return played_out || !joins_late(record) ? std::optional{Fate::too_late} : std::nullopt;
}

bool EffectPlayer::start(Record& record, Time now) {
  if (!newest_ && !record.predicted_at) return false;  // There is no timeline yet.
  if (record.asset == nullptr) describe(record, asset_of(record.index));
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
  record.voice = mixer_.start(voice_for(record, at, now));
  if (record.voice.slot >= by_voice_.size()) by_voice_.resize(record.voice.slot + 1);
  by_voice_[record.voice.slot] = &record;
  release(record);
  return true;
}

VoiceSpec EffectPlayer::voice_for(const Record& record, std::optional<Vec3> at, Time now) {
  const auto& [traits, anchor, cone] = record.playing;
  const SoundLibrary::Asset& asset = *record.asset;
  const int rate = mixer_.rate();
  const bool timed = !record.predicted_at;
  const auto frame_at = [&](Time time) {
    return record.playing.position_at(time) * asset.info().rate;
  };
  const double first_needed =
      frame_at(timed ? std::max(now - rules_.patience - std::chrono::milliseconds{20}, anchor.time)
                     : anchor.time);
  return {.source = library_.open(asset, traits.loops(),
                                  static_cast<std::int64_t>(std::min(first_needed, 0x1p50))),
          .group = asset.group(),
          .bus = traits.bus,
          .priority = traits.priority,
          .rank = record.own ? Rank::own : Rank::ordinary,
          .clock = timed ? VoiceClock::timeline : VoiceClock::immediate,
          .start = to_frames(anchor.time, rate),
          .offset = frame_at(anchor.time),
          .eases_in = anchor.position > Time{0},
          .patience = to_frames(rules_.patience, rate),
          .joins_late = joins_late(record),
          .fade_in = to_frames(anchor.fade_in, rate),
          .fade_from = anchor.fade_in > Time{0} ? ratio(anchor.faded, anchor.fade_in) : 1,
          .gain = record.gain(),
          .pitch = static_cast<float>(traits.pitch.value()),
          .cutoff = record.muffle.cutoff(),
          .falloff = at ? std::optional{record.falloff()} : std::nullopt,
          .at = at.value_or(Vec3{}),
          .cone = cone ? std::optional{shape_of(*cone)} : std::nullopt,
          .direction = cone ? cone->direction.unit() : Vec3{}};
}

void EffectPlayer::release(const Record& record) {
  if (!record.stop) return;
  // A fade that begins late still ends on time.
  const std::int64_t begin = to_frames(record.stop->time, mixer_.rate());
  const std::int64_t end = to_frames(record.stop->end(), mixer_.rate());
  mixer_.release(record.voice, begin,
                 std::max<std::int64_t>(end - std::max(begin, mixer_.next_frame()), 0));
}

void EffectPlayer::finish(Record& record, Fate fate) {
  if (fate != Fate::stopped || !record.fate) note_fate(record, fate);
  record.phase = Phase::over;
  record.track = {};
  set_entity(record, std::nullopt);
  if (record.asset != nullptr) library_.release(*record.asset);
  forget_later(record, ageing_time());
  --live_count_;
}

void EffectPlayer::note_fate(Record& record, Fate fate) {
  if (record.fate == Fate::heard || std::exchange(record.fate, fate) == fate) return;
  if (record.traced) fates_.push_back({record.ticket, fate});
}

void EffectPlayer::watch_traced() {
  std::erase_if(watched_, [this](Ticket ticket) {
    Record* const record = find(ticket);
    if (record == nullptr) return true;
    if (const auto fate = fate_of(mixer_.state(record->voice).value_or(VoiceState::waiting)))
      note_fate(*record, *fate);
    return record->fate == Fate::heard || record->phase == Phase::over;
  });
}

void EffectPlayer::apply(Record& record, const Record::State& state, Time now) {
  // A change of pitch that is late, or was lost, leaves the voice away from its true point.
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

void EffectPlayer::merge_loops(const Ears& ears) {
  const Time time = steering_time();
  std::erase_if(merged_, [&](Record* record) {
    const std::optional<protocol::Stop> stop = record->stop;
    if (stop && stop->end() <= time) {
      finish(*record, Fate::stopped);
      return true;
    }
    if (record->latest.anchor.time > time) return false;
    const std::optional<Vec3> at = place_of(*record, time);
    const StereoGain pan =
        at ? place(*at, record->falloff(), ears, rules_.curve, rules_.pan) : StereoGain{1, 1};
    const StereoGain gain =
        pan *
        (record->gain() * (stop && stop->time < time ? ratio(stop->end() - time, stop->fade) : 1));
    merged_loops_.add(*record->asset, record->playing.traits.bus, gain);
    note_fate(*record, gain == StereoGain{} ? Fate::inaudible : Fate::heard);
    return false;
  });
  merged_loops_.play();
}

}  // namespace earshot
