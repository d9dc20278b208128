#include "mixer/buses/output.hpp"

namespace earshot {

void Output::process(const BusContext& context, const Signal& master, Sweep gain, bool is_mono,
                     int device_channels) noexcept {
  const bool was_silent = signal_.active() == 0;
  context.steer(volume_, wanted_volume_.load(std::memory_order_relaxed), was_silent);
  context.steer(mono_, is_mono ? 1 : 0, was_silent);
  signal_.clear();
  signal_.add(context.kernels, master, gain, speaker_channels);
  fold(context.kernels, device_channels);
  narrow();
  limiter_.process(context.kernels, signal_);
  signal_.scale(volume_);
  meter_.add(signal_.measure(context.kernels));
}

/// Moves the speakers that the device lacks into those that it has.
void Output::fold(const Kernels& kernels, int device_channels) noexcept {
  const ChannelSet missing = signal_.active() & ~0U << std::max(device_channels, 2);
  for_each_channel(missing, [&](int channel) {
    const auto add = [&](int to, float gain) {
      kernels.add(signal_[channel], {signal_.write(to), gain, gain}, block_frames);
    };
    if (device_channels > 2) return add(channel - 2, 1);  // The sides join the surrounds of 5.1.
    add(channels::left, downmix_of(channel).left);
    add(channels::right, downmix_of(channel).right);
  });
  signal_.clear(missing);
}

/// Mono is mixed as two equal channels, so that it can fade in and out on a stereo device.
void Output::narrow() noexcept {
  if (mono_.is_zero() || signal_.active() == 0) return;
  float* const left = signal_.write(channels::left);
  float* const right = signal_.write(channels::right);
  const float step = (mono_.to - mono_.from) / block_frames;
  for (int i = 0; i < block_frames; ++i) {
    const float mid = (left[i] + right[i]) / 2;
    const float side = (left[i] - mid) * (1 - mono_.from - step * static_cast<float>(i));
    left[i] = mid + side;
    right[i] = mid - side;
  }
}

void Output::interleave(int first, int device_channels, std::span<float> out) const noexcept {
  const std::size_t frames = out.size() / device_channels;
  if (device_channels == 2 && signal_.active() == 0b11) {
    const float* const left = signal_[channels::left] + first;
    const float* const right = signal_[channels::right] + first;
    for (std::size_t i = 0; i < frames; ++i) {
      out[2 * i] = left[i];
      out[2 * i + 1] = right[i];
    }
    return;
  }

  std::ranges::fill(out, 0.0F);
  const float gain = device_channels == 1 ? 0.5F : 1;
  for_each_channel(signal_.active() & ~(~0U << std::max(device_channels, 2)), [&](int channel) {
    const float* const samples = signal_[channel] + first;
    float* const to = &out[channel % device_channels];
    for (std::size_t i = 0; i < frames; ++i) to[i * device_channels] += samples[i] * gain;
  });
}

}  // namespace earshot
