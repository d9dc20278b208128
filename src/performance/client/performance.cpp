#include "performance/client/performance.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr double loads_per_second = 16, loads_at_once = 256;
/// A longer queue would hold up other performers' notes with ones that are no longer needed.
constexpr std::ptrdiff_t longest_queue = 32;
constexpr Seconds glide = 150ms, fade = 150ms;
constexpr float teleport = 20;

}  // namespace

ClientPerformance::Loads ClientPerformance::new_loads() {
  return std::make_shared<TokenBucket>(loads_per_second, loads_at_once);
}

ClientPerformance::ClientPerformance(Sampler& sampler, const protocol::PerformanceBegun& begun,
                                     Loads loads)
    : sampler_{sampler}, begun_{begun}, at_{begun.position.at.place()}, loads_{std::move(loads)} {
  begun_.info.version.text = printable(begun.info.version.text);
  begun_.info.title = printable(begun.info.title);
}

bool ClientPerformance::may_load(int sounds) {
  NoteLibrary& library = sampler_.library;
  library.update();
  // Inaudible performers leave room for audible ones, and each is guaranteed an even share.
  const bool has_room =
      library.bytes_in_use() < library.budget() / (is_audible_ ? 1 : 2) ||
      (scheduler_ && scheduler_->bytes_in_use() < library.budget() / sampler_.schedulers);
  return has_room && !library.has_waiting(is_audible_ ? longest_queue : longest_queue / 4) &&
         loads_->try_consume(sounds, sampler_.next_output_time());
}

NoteScheduler::Placement ClientPerformance::placement(const Surroundings& surroundings) {
  if (begun_.own) return {};
  const Vec3 way = begun_.position.at.place() - at_;
  const auto share = static_cast<float>(1 - std::exp(-surroundings.elapsed / glide));
  const float left = length(way);
  at_ = left > teleport || left < 0.01F ? begun_.position.at.place() : at_ + way * share;

  const Emitter shape = emitter();
  const Vec3 at = surroundings.host_position.value_or(at_);
  const auto [direction, distance, gain] = locate(
      at, shape.falloff, surroundings.listeners.nearest(at), surroundings.curve, shape.radius);
  const protocol::Muffle muffle = begun_.position.muffle;
  const float muffle_gain = muffle.gain.value() * surroundings.hearing.volume;
  is_audible_ = gain * muffle_gain > 0;
  const float spread = std::min(shape.falloff.min_distance / distance, 1.0F) *
                       (1 - std::min(std::abs(direction.x), 1.0F));
  // In steps, so that a performer who moves does not have every note panned again in every update.
  constexpr float steps = 64;
  return {.muffle_gain = muffle_gain,
          .cutoff = std::min(muffle.cutoff(), surroundings.hearing.cutoff),
          .at = at,
          .width = std::round(spread * steps) / steps};
}

Emitter ClientPerformance::emitter() const {
  if (begun_.own) return {};
  // An instrument is not a point: from close by it fills both ears, and keeps its own stereo.
  return {.placing = Placing::position,
          .falloff = {begun_.min_distance.value(), begun_.range.value()},
          .radius = 1};
}

void ClientPerformance::update(const Surroundings& surroundings) {
  if (surroundings.muted) {
    fade_out();
  } else if (!scheduler_) {
    open();
  }
  const NoteScheduler::Placement placed = placement(surroundings);
  feed();
  if (!scheduler_) return;
  sampler_.library.update();
  scheduler_->set_placement(placed);
  scheduler_->update();
}

void ClientPerformance::fade_out() {
  if (scheduler_) scheduler_->silence(std::nullopt, fade);
  scheduler_.reset();
}

}  // namespace earshot
