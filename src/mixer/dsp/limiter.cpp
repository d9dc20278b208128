#include "mixer/dsp/limiter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earshot {
namespace {

constexpr double look_ahead_seconds = 0.00175;
constexpr double hold_seconds = 0.03;
constexpr double release_seconds = 0.06;
// Aiming a little high lets the gain arrive at exactly 1 instead of creeping up to it.
constexpr float release_aim = 1.03F;

}  // namespace

Limiter::Limiter(int rate, bool enabled)
    : enabled_{enabled},
      latency_{std::clamp(static_cast<int>(std::lround(rate * look_ahead_seconds)), 16, 200)},
      release_{static_cast<float>(1 / (release_seconds * rate))},
      held_(static_cast<std::size_t>(std::ceil(hold_seconds * rate / block_frames)), 1.0F) {
  envelope_.fill(1);
  gains_.fill(1);
}

void Limiter::process(std::span<float, 2 * std::size_t{block_frames}> out) noexcept {
  if (enabled_) plan_gains();
  for (std::size_t i = 0; i < block_frames; ++i) {
    out[2 * i] = samples_.left[i] * gains_[i];
    out[2 * i + 1] = samples_.right[i] * gains_[i];
  }
  std::copy_n(&samples_.left[block_frames], latency_, samples_.left.begin());
  std::copy_n(&samples_.right[block_frames], latency_, samples_.right.begin());
}

// The envelope drops at once for a peak. Averaged over the look-ahead it becomes a ramp, which
// reaches the gain that the peak needs just as the delayed peak comes out.
void Limiter::plan_gains() noexcept {
  const StereoSpan in = input();
  const float held = *std::ranges::min_element(held_);
  float level = envelope_[latency_ - 1];
  double sum = std::accumulate(envelope_.begin(), envelope_.begin() + latency_, 0.0);

  int overs = 0;
  for (int i = 0; i < block_frames; ++i) {
    overs += std::max(std::abs(in.left[i]), std::abs(in.right[i])) > ceiling ? 1 : 0;
  }
  if (overs == 0 && held == 1 && sum == latency_) {
    gains_.fill(1);
    return;
  }

  float needed = 1;
  for (int i = 0; i < block_frames; ++i) {
    const float peak = std::max(std::abs(in.left[i]), std::abs(in.right[i]));
    if (peak * needed > ceiling) needed = ceiling / peak;
    level = std::min({level + (release_aim - level) * release_, held, needed});
    envelope_[latency_ + i] = level;
    sum += level;
    gains_[i] = static_cast<float>(sum / (latency_ + 1));
    sum -= envelope_[i];
  }
  std::copy_n(&envelope_[block_frames], latency_, envelope_.begin());
  held_[next_held_] = needed;
  next_held_ = (next_held_ + 1) % held_.size();
}

}  // namespace earshot
