#include "mixer/dsp/reverb_tank.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include "core/space.hpp"

namespace earshot {
namespace {

constexpr double largest_size = 60;
// Gaps between the primes below 400,000 are no wider than this.
constexpr int prime_room = 120;
constexpr std::array diffuser_seconds{0.0017, 0.0031, 0.0059, 0.0097,
                                      0.0019, 0.0037, 0.0053, 0.0103};

/// Lengths with no common factor keep echoes from piling up on the same samples.
int prime_from(int number) {
  for (number = std::max(number, 3);; ++number) {
    int divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0) ++divisor;
    if (divisor * divisor > number) return number;
  }
}

/// From a third of a crossing of the space to a whole one, with a floor that keeps a small room
/// from ringing like a pipe.
double line_seconds(double size, std::size_t line, std::size_t lines) {
  return (size / speed_of_sound + 0.022) *
         std::pow(3.0, static_cast<double>(line) / static_cast<double>(lines - 1) - 1);
}

template <std::size_t Size, std::size_t Stride = 1>
void hadamard(std::array<float, Size>& values) {
  std::array<float, Size> mixed{};
  for (std::size_t i = 0; i < Size; ++i) {
    mixed[i] = values[i ^ Stride] + ((i & Stride) == 0 ? 1.0F : -1.0F) * values[i];
  }
  values = mixed;
  if constexpr (2 * Stride < Size) hadamard<Size, 2 * Stride>(values);
}

/// These signs match no row of the matrix, so a sound reaches every line and the two ears differ.
constexpr std::array<float, 16> scatter{1, 1, -1, 1, 1, -1, -1, -1, 1, -1, 1, 1, 1, 1, 1, -1};

}  // namespace

void ReverbTank::Delay::reset(int length) noexcept {
  length_ = std::min(length, static_cast<int>(samples_.size()));
  at_ = 0;
  std::fill_n(samples_.begin(), length_, 0.0F);
}

ReverbTank::ReverbTank(int rate) : rate_{rate} {
  for (std::size_t i = 0; i < diffusers; ++i)
    diffusers_[i].allocate(static_cast<int>(diffuser_seconds[i] * rate) + prime_room);
  for (std::size_t i = 0; i < lines; ++i)
    lines_[i].allocate(static_cast<int>(line_seconds(largest_size, i, lines) * rate) + prime_room);
}

void ReverbTank::configure(const Environment& environment) noexcept {
  const double smear = std::clamp(environment.size_metres / 15.0, 0.4, 1.0);
  for (std::size_t i = 0; i < diffusers; ++i)
    diffusers_[i].reset(prime_from(static_cast<int>(diffuser_seconds[i] * smear * rate_)));

  const double treble = std::cos(2 * std::numbers::pi * std::min(5000.0 / rate_, 0.4));
  double kept_energy = 0;
  for (std::size_t i = 0; i < lines; ++i) {
    lines_[i].reset(
        prime_from(static_cast<int>(line_seconds(environment.size_metres, i, lines) * rate_)));
    const double gain =
        std::pow(1e-3, lines_[i].length() / (double{environment.decay_seconds} * rate_));
    // The one-pole filter whose power at 5 kHz, against that at 0, is `power`.
    const double power = std::clamp(std::pow(gain, 2 / environment.brightness - 2), 0.01, 0.99999);
    const double half = (1 - power * treble) / (1 - power);
    const double pole = half - std::sqrt(half * half - 1);
    damping_[i] = static_cast<float>(pole);
    feed_[i] = static_cast<float>(gain * (1 - pole));
    kept_energy += gain * gain / lines;
  }
  filtered_ = {};
  // The tail of a low sound then holds `level` squared of its energy, however long the decay.
  output_gain_ =
      static_cast<float>(environment.level * std::sqrt((1 - kept_energy) / (lines / 2.0)));
}

float ReverbTank::diffuse(std::size_t ear, float sample) noexcept {
  constexpr float feedback = 0.62F;
  for (std::size_t i = 0; i < diffusers / 2; ++i) {
    Delay& delay = diffusers_[ear * diffusers / 2 + i];
    const float delayed = delay.front();
    const float stored = sample + feedback * delayed;
    delay.push(stored);
    sample = delayed - feedback * stored;
  }
  return sample;
}

void ReverbTank::process(const StereoBuffer<block_frames>& in, StereoSpan out, float gain_from,
                         float gain_to) noexcept {
  constexpr float unitary = 0.25F;  // One over the square root of the number of lines.
  constexpr float above_denormals = 1e-18F;
  for (int frame = 0; frame < block_frames; ++frame) {
    const std::array entering{diffuse(0, in.left[frame] + above_denormals),
                              diffuse(1, in.right[frame] + above_denormals)};
    Lanes lanes{};
    std::array<float, 2> leaving{};
    for (std::size_t i = 0; i < lines; ++i) {
      lanes[i] = lines_[i].front();
      leaving[i % 2] += lanes[i] * scatter[lines - 1 - i];
    }
    for (std::size_t i = 0; i < lines; ++i)
      lanes[i] = filtered_[i] = lanes[i] * feed_[i] + filtered_[i] * damping_[i];
    hadamard(lanes);
    for (std::size_t i = 0; i < lines; ++i)
      lines_[i].push(lanes[i] * unitary + entering[i % 2] * scatter[i]);

    const float gain =
        output_gain_ * std::lerp(gain_from, gain_to, static_cast<float>(frame) / block_frames);
    out.left[frame] += leaving[0] * gain;
    out.right[frame] += leaving[1] * gain;
  }
}

}  // namespace earshot
