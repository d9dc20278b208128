#include "client/show.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr double loads_per_second = 16, loads_at_once = 256;
/// A longer queue would hold up other performers' notes with ones that are no longer needed.
constexpr std::size_t longest_queue = 32;
constexpr Seconds glide = 150ms, fade = 150ms;
constexpr float teleport = 20;

}  // namespace

Show::Loads Show::new_loads() {
  return std::make_shared<TokenBucket>(loads_per_second, loads_at_once);
}

Show::Show(Sampler& sampler, const protocol::ShowBegun& begun, Loads loads)
    : sampler_{sampler}, begun_{begun}, at_{begun.spot.at.place()}, loads_{std::move(loads)} {
  begun_.billing.version.text = printable(begun.billing.version.text);
  begun_.billing.title = printable(begun.billing.title);
}

bool Show::may_load(int sounds) {
  NoteLibrary& library = sampler_.library;
  library.update();
  // Those who cannot be heard leave room for those who can, and each is sure of an even share.
  const bool has_room =
      library.bytes_in_use() < library.budget() / (is_audible_ ? 1 : 2) ||
      (ensemble_ && ensemble_->bytes_in_use() < library.budget() / sampler_.ensembles);
  return has_room && !library.has_waiting(is_audible_ ? longest_queue : longest_queue / 4) &&
         loads_->take(sounds, sampler_.next_output_time());
}

Ensemble::Placement Show::placement(const Surroundings& surroundings) {
  if (begun_.own) return {};
  const Vec3 way = begun_.spot.at.place() - at_;
  const auto share = static_cast<float>(1 - std::exp(-surroundings.elapsed / glide));
  const float left = length(way);
  at_ = left > teleport || left < 0.01F ? begun_.spot.at.place() : at_ + way * share;

  const Vec3 offset = surroundings.host_place.value_or(at_) - surroundings.ears.at;
  const float distance = length(offset);
  const Falloff falloff{begun_.min_distance.value(), begun_.range.value()};
  const float gain = distance_gain(distance, falloff, surroundings.curve);
  if (gain == 0) return {.gain = 0};
  // An instrument is not a point: from close by it fills both ears, and keeps its own stereo.
  constexpr float width = 1;
  return {.gain = gain * begun_.spot.muffle.gain.value(),
          .side = std::clamp(dot(offset, surroundings.ears.right) / std::max(distance, width),
                             -1.0F, 1.0F),
          .spread = distance > falloff.min_distance ? falloff.min_distance / distance : 1,
          .cutoff = begun_.spot.muffle.cutoff()};
}

void Show::update(const Surroundings& surroundings) {
  if (surroundings.muted) {
    fade_out();
  } else if (!ensemble_) {
    open();
  }
  const Ensemble::Placement placed = placement(surroundings);
  is_audible_ = placed.gain > 0;
  feed();
  if (!ensemble_) return;
  sampler_.library.update();
  ensemble_->set_placement(placed);
  ensemble_->update();
}

void Show::fade_out() {
  if (ensemble_) ensemble_->silence(std::nullopt, fade);
  ensemble_.reset();
}

}  // namespace earshot
