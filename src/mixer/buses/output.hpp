#pragma once

#include "mixer/buses/bus_context.hpp"
#include "mixer/buses/meter.hpp"
#include "mixer/dsp/limiter.hpp"

namespace earshot {

/// The end of the chain: the limiter, the player's master volume, and the device's channels.
class Output {
 public:
  Output(int rate, bool limits) : limiter_{rate, limits}, meter_{rate} {}

  [[nodiscard]] int latency() const { return limiter_.latency(); }
  void set_volume(float volume) { wanted_volume_ = volume; }
  [[nodiscard]] BusMeter meter() const { return meter_.read(); }

  // For the audio thread.
  /// Makes the next block, from the master's signal times `gain`.
  void process(const BusContext& context, const Signal& master, Sweep gain, bool is_mono,
               int device_channels) noexcept;
  /// Writes frames of the block from `first` on, for a device of 1, 2, 6 or 8 channels.
  void interleave(int first, int device_channels, std::span<float> out) const noexcept;

 private:
  void narrow() noexcept;
  void fold(const Kernels& kernels, int device_channels) noexcept;

  Signal signal_;
  Limiter limiter_;
  Meter meter_;
  Sweep volume_, mono_{0, 0};
  std::atomic<float> wanted_volume_{1};
};

}  // namespace earshot
