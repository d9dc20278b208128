#include "effects/client/merged_loops.hpp"

namespace earshot {

void MergedLoops::add(const SoundLibrary::Asset& asset, Bus bus, const Loop& loop) {
  const auto& [volume, cutoff, reverb, speed, location] = loop;
  Sum& sum = groups_[{asset.name().key(), bus}].sum;
  sum.asset = &asset;
  sum.speed = speed;
  const Location where = location.value_or(Location{.gain = 1});
  const float gain = volume * where.gain;
  const StereoGain pan =
      location ? pan_in_stereo(where.direction.x, mixer_.pan_law()) : StereoGain{1, 1};
  sum.ears = sum.ears + pan * gain;
  sum.direction = sum.direction + where.direction * gain;
  sum.gain += gain;
  sum.distance += where.distance * gain;
  sum.send += volume * reverb * reverb_gain(where.gain);
  if (cutoff < unfiltered) sum.octaves += std::log2(unfiltered / cutoff) * gain;
}

/// The voice comes from the loops' mean direction. Loops on all sides cancel, and so fill the head.
VoiceSpec MergedLoops::steering_for(const Sum& sum) const {
  if (!(sum.gain > 1e-9F)) return {.gain = 0, .bearing = Vec3{}, .speed = sum.speed};
  // This undoes the pan law, so that in stereo each ear gets its sum, up to 1.
  const bool is_linear = mixer_.pan_law() == PanLaw::linear;
  const auto share = [is_linear](float ear) {
    return std::pow(std::min(ear, 1.0F), is_linear ? 1.0F : 2.0F);
  };
  const float left = share(sum.ears.left);
  const float right = share(sum.ears.right);
  Vec3 bearing = sum.direction * (1 / sum.gain);
  if (mixer_.speakers() == Speakers::stereo) bearing.x = (right - left) / (right + left);
  return {.gain = is_linear ? left + right : std::sqrt(left + right),
          .cutoff = std::min(air_cutoff(sum.distance / sum.gain * air_absorption_),
                             unfiltered * std::exp2(-sum.octaves / sum.gain)),
          .bearing = bearing,
          .reverb = sum.send / sum.gain,
          .speed = sum.speed};
}

void MergedLoops::restart(const SoundLibrary::Asset& asset) {
  for (auto& [key, group] : groups_) {
    if (key.first == asset.name().key())
      mixer_.release(std::exchange(group.voice, {}), VoiceFrame::at_once());
  }
}

void MergedLoops::play() {
  for (auto entry = groups_.begin(); entry != groups_.end();) {
    Group& group = entry->second;
    const Sum sum = std::exchange(group.sum, {});
    const VoiceSpec steering = steering_for(sum);
    if (sum.asset == nullptr) {
      mixer_.release(group.voice, VoiceFrame::at_once());
    } else if (mixer_.holds(group.voice)) {
      mixer_.set_gain(group.voice, steering.gain);
      mixer_.set_speed(group.voice, steering.speed);
      // A voice that has fallen silent keeps its place while it fades.
      if (steering.gain > 0) {
        mixer_.set_muffle(group.voice, 1, steering.cutoff);
        mixer_.set_bearing(group.voice, steering.bearing.value_or(Vec3{}));
        mixer_.set_reverb(group.voice, steering.reverb);
      }
    } else if (mixer_.has_room(false)) {
      group.voice = start(*sum.asset, entry->first.second, steering);
    }
    entry = sum.asset == nullptr ? groups_.erase(entry) : std::next(entry);
  }
}

/// The voice's offset is the server's time modulo the file's length.
VoiceId MergedLoops::start(const SoundLibrary::Asset& asset, Bus bus, VoiceSpec spec) {
  const AudioInfo& info = asset.info();
  const TimelineFrame start = mixer_.next_frame();
  const std::int64_t frame = to_frames(start.time(mixer_.rate()), info.rate) % info.frames;
  const FileFrame offset{frame < 0 ? frame + info.frames : frame};
  spec.source = library_.open(asset, /*loop=*/true, offset, /*reads_ahead=*/true);
  spec.bus = bus;
  spec.start = start;
  spec.offset = static_cast<double>(offset);
  spec.eases_in = true;
  return mixer_.start(std::move(spec));
}

}  // namespace earshot
