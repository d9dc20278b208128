// Tells the host of sounds that start and end, and of their captions.

#include <numbers>

#include "effects/client/effect_player.hpp"

namespace earshot {
namespace {

// A sound that arrives 60 dB down has no caption.
constexpr float faintest_caption = 0.001F;

bool has_moved(const Caption& before, const Caption& now) {
  constexpr float degrees = 5, ratio = 1.25F;
  const float turn =
      std::abs(std::remainder(before.bearing.value_or(0) - now.bearing.value_or(0), 360.0F));
  return turn > degrees || now.loudness > before.loudness * ratio ||
         before.loudness > now.loudness * ratio;
}

}  // namespace

void EffectPlayer::note_event(Record& record, bool started) {
  record.start_was_told = true;
  untold_.emplace_back(
      SoundEvent{.sound = record.handle,
                 .started = started,
                 .is_local = record.is_local(),
                 .name = record.named != nullptr ? std::string_view{record.named->name.text()} : "",
                 .entity = record.entity ? record.entity : record.maker,
                 .bus = record.state.traits.bus,
                 .fate = started ? Fate::heard : record.fate.value_or(Fate::stopped)});
}

void EffectPlayer::note_starts() {
  const OutputFrame next = mixer_.next_output_frame();
  // A sound that was stopped before its start never starts.
  const auto has_begun = [&](const Record* record) {
    return record->phase == Phase::playing && record->begins < next &&
           !(record->stop && record->stop->end() <= record->voice_from);
  };
  std::erase_if(starting_, [&](Record* record) {
    if (has_begun(record) && !record->start_was_told) note_event(*record, /*started=*/true);
    return record->start_was_told;
  });
  for (Record* record : captioned_) {
    if (has_begun(record)) follow_caption(*record);
  }
}

float EffectPlayer::loudness_of(Record& record, const std::optional<Location>& location) const {
  float loudest = 0;
  for (const EffectLayer& layer : record.layers()) loudest = std::max(loudest, layer.shaped.volume);
  const double volume = record.own_volume
                            ? record.own_volume->at(next_output_time())
                            : record.state.timeline().volume().at(steering_time() - record.travel);
  return static_cast<float>(volume) * loudest * record.muffle_gain() *
         (location ? location->gain : 1);
}

void EffectPlayer::follow_caption(Record& record) {
  constexpr Time interval = std::chrono::milliseconds{200};
  DefinedEffect& defined = *record.defined;
  const std::vector<SoundDefinition::CaptionLine>& lines = defined.definition->caption;
  const bool loops = record.state.traits.loops();
  // A caption's times are those of the file, whatever pitch was drawn.
  const double pitch = defined.layers[0].drawn.pitch;
  const Time length = std::chrono::round<Time>(record.length * pitch);
  Time position = std::chrono::round<Time>(position_of(record) * pitch);
  if (loops && lines.size() > 1 && length > Time{0}) position %= length;
  const auto next =
      std::ranges::upper_bound(lines, position, {}, &SoundDefinition::CaptionLine::from);
  const std::optional<Location> location = location_of(record);
  Caption caption{.sound = record.handle,
                  .loudness = loudness_of(record, location),
                  .entity = record.entity ? record.entity : record.maker};
  if (next == lines.begin() || next[-1].text.empty() || caption.loudness < faintest_caption)
    return take_caption_down(record);

  if (location) {
    caption.bearing =
        std::atan2(location->direction.x, location->direction.y) * 180 / std::numbers::pi_v<float>;
  }
  const auto line = static_cast<std::size_t>(next - 1 - lines.begin());
  if (defined.line == line &&
      (output_time() < defined.told_at + interval || !has_moved(defined.told, caption)))
    return;
  const double pace =
      defined.layers[0].shaped.pitch * time_scale_of(record) *
      (record.own_pitch ? record.own_pitch->to : record.state.timeline().pitch().to);
  const auto heard = [pace](Time span) {
    return std::chrono::round<Time>(std::max(span, Time{0}) / pace);
  };
  caption.elapsed = heard(position - next[-1].from);
  if (next != lines.end() || !loops)
    caption.remaining = heard((next != lines.end() ? next->from : length) - position);
  defined.line = line;
  defined.told = caption;
  defined.told_at = output_time();
  untold_.emplace_back(CaptionEvent{caption, next[-1].text});
}

void EffectPlayer::take_caption_down(Record& record) {
  if (!record.defined || !std::exchange(record.defined->line, std::nullopt)) return;
  untold_.emplace_back(
      CaptionEvent{{.sound = record.handle, .entity = record.defined->told.entity}, {}});
}

void EffectPlayer::tell_host() {
  held_now_.reset();
  if (untold_.empty()) return;
  for (auto& event : std::exchange(untold_, {})) {
    if (auto* const shown = std::get_if<CaptionEvent>(&event)) {
      shown->caption.text = shown->text;
      on_caption_(shown->caption);
    } else {
      on_sound_(std::get<SoundEvent>(event));
    }
  }
}

}  // namespace earshot
