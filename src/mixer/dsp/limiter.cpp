#include "mixer/dsp/limiter.hpp"

#include <numeric>
#include <utility>

namespace earshot {
namespace {

constexpr double look_ahead_seconds = 0.00175;

}  // namespace

Limiter::Limiter(int rate, bool enabled)
    : enabled_{enabled},
      latency_{std::clamp(static_cast<int>(std::lround(rate * look_ahead_seconds)), 16,
                          longest_latency)},
      release_{static_cast<float>(1 / (limiter_release_seconds * rate))},
      hold_{rate} {
  envelope_.fill(1);
}

void Limiter::process(const Kernels& kernels, Signal& signal) noexcept {
  const bool limits = enabled_ && plan_gains(kernels, signal);
  delay(signal);
  if (limits) signal.scale_by([this](int frame) { return gains_[frame]; });
}

void Limiter::delay(Signal& signal) noexcept {
  const ChannelSet fed = signal.active() & speaker_channels;
  for_each_channel(fed | std::exchange(has_delayed_, fed), [&](int channel) {
    float* const samples = signal.write(channel);
    std::array<float, longest_latency> last;
    std::copy_n(samples + block_frames - latency_, latency_, last.begin());
    std::copy_backward(samples, samples + block_frames - latency_, samples + block_frames);
    std::copy_n(delayed_[channel].begin(), latency_, samples);
    std::copy_n(last.begin(), latency_, delayed_[channel].begin());
  });
}

// The envelope drops at once for a peak. Averaged over the look-ahead it becomes a ramp, which
// reaches the gain that the peak needs just as the delayed peak comes out.
bool Limiter::plan_gains(const Kernels& kernels, const Signal& signal) noexcept {
  const float peak = signal.measure(kernels).peak;
  if (at_rest_ && peak <= ceiling) return false;

  const std::array<float, block_frames> magnitudes = signal.magnitudes();
  float level = envelope_[latency_ - 1];
  double sum = std::accumulate(envelope_.begin(), envelope_.begin() + latency_, 0.0);
  float needed = ceiling / std::max(hold_.largest(), ceiling);
  for (int i = 0; i < block_frames; ++i) {
    if (magnitudes[i] * needed > ceiling) needed = ceiling / magnitudes[i];
    level = std::min(level + (limiter_release_aim - level) * release_, needed);
    envelope_[latency_ + i] = level;
    sum += level;
    gains_[i] = static_cast<float>(sum / (latency_ + 1));
    sum -= envelope_[i];
  }
  std::copy_n(&envelope_[block_frames], latency_, envelope_.begin());
  at_rest_ = hold_.add(peak > ceiling ? peak : 0) == 0 && envelope_[0] == 1;
  return true;
}

}  // namespace earshot
