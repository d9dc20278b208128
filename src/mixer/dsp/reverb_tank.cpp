#include "mixer/dsp/reverb_tank.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/space.hpp"
#include "mixer/dsp/filters.hpp"

namespace earshot {
namespace {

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

/// One stage of a Hadamard transform of rows, on four rows at once.
void mix_rows(float* __restrict a, float* __restrict b, float* __restrict c, float* __restrict d,
              int frames) {
  for (int i = 0; i < frames; ++i) {
    const float sum_ab = a[i] + b[i];
    const float gap_ab = a[i] - b[i];
    const float sum_cd = c[i] + d[i];
    const float gap_cd = c[i] - d[i];
    a[i] = sum_ab + sum_cd;
    b[i] = gap_ab + gap_cd;
    c[i] = sum_ab - sum_cd;
    d[i] = gap_ab - gap_cd;
  }
}

/// These signs match no row of the matrix, so a sound reaches every line and the two ears differ.
constexpr std::array<float, 16> scatter{1, 1, -1, 1, 1, -1, -1, -1, 1, -1, 1, 1, 1, 1, 1, -1};

}  // namespace

void ReverbTank::Delay::reset(int length) noexcept {
  length_ = std::min(length, static_cast<int>(samples_.size()));
  at_ = 0;
  std::fill_n(samples_.begin(), length_, 0.0F);
}

template <class Visit>
void ReverbTank::Delay::for_each_run(int frames, const Visit& visit) {
  for (int done = 0, at = at_; done < frames; at = 0) {
    const int count = std::min(frames - done, length_ - at);
    visit(&samples_[at], done, count);
    done += count;
  }
}

ReverbTank::ReverbTank(int rate, double most_metres) : rate_{rate} {
  for (std::size_t i = 0; i < diffusers; ++i)
    diffusers_[i].allocate(static_cast<int>(diffuser_seconds[i] * rate) + prime_room);
  for (std::size_t i = 0; i < lines; ++i)
    lines_[i].allocate(static_cast<int>(line_seconds(most_metres, i, lines) * rate) + prime_room);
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
    constexpr double unitary = 0.25;  // One over the square root of the number of lines.
    const FilterSetting setting =
        filters::one_pole(static_cast<float>(pole), static_cast<float>(gain * unitary));
    damping_[i] = {nullptr, setting, setting, {}};
    kept_energy += gain * gain / lines;
  }
  run_frames_ = std::min<int>(block_frames, std::bit_floor<unsigned>(lines_[0].length()));
  ring_frames_ = std::llround((2 * environment.decay_seconds + 0.3) * rate_);
  frames_left_ = 0;
  // The tail of a low sound then holds `level` squared of its energy, however long the decay.
  output_gain_ =
      static_cast<float>(environment.level * std::sqrt((1 - kept_energy) / (lines / 2.0)));
}

void ReverbTank::diffuse(std::size_t side, Samples& samples) noexcept {
  constexpr float feedback = 0.62F;
  for (Delay& delay : std::span{diffusers_}.subspan(side * diffusers / 2, diffusers / 2)) {
    delay.for_each_run(block_frames, [&](float* __restrict stored, int done, int count) {
      float* __restrict const passing = &samples[done];
      for (int i = 0; i < count; ++i) {
        const float delayed = stored[i];
        stored[i] = passing[i] + feedback * delayed;
        passing[i] = delayed - feedback * stored[i];
      }
    });
    delay.advance(block_frames);
  }
}

void ReverbTank::emit(const Kernels& kernels, const PairGains& gains, int first,
                      Signal& out) noexcept {
  constexpr std::array<int, 3> left_of_pair{channels::left, channels::back_left,
                                            channels::side_left};
  // Each pair takes the lines with the signs of a different Walsh function. These are equally loud.
  constexpr std::array<std::size_t, 3> masks{0, 1, 5};
  for (std::size_t pair = 0; pair < gains.size(); ++pair) {
    if (gains[pair].is_zero()) continue;
    const auto gain_at = [&](int frame) {
      return output_gain_ *
             std::lerp(gains[pair].from, gains[pair].to, static_cast<float>(frame) / block_frames);
    };
    const float from = gain_at(first);
    const float to = gain_at(first + run_frames_);
    for (std::size_t i = 0; i < lines; ++i) {
      const float sign = std::popcount(i / 2 & masks[pair]) % 2 == 0 ? scatter[lines - 1 - i]
                                                                     : -scatter[lines - 1 - i];
      float* const channel = out.write(left_of_pair[pair] + static_cast<int>(i % 2));
      kernels.add(leaving_[i].data(), {channel + first, from * sign, to * sign}, run_frames_);
    }
  }
}

void ReverbTank::feed_back(const Kernels& kernels, const std::array<Samples, 2>& entering,
                           int first) noexcept {
  const auto row = [this](std::size_t line) { return leaving_[line].data(); };
  for (std::size_t i = 0; i < lines; ++i) damping_[i].samples = row(i);
  kernels.filter(damping_, run_frames_);
  for (std::size_t i = 0; i < lines; i += 4)
    mix_rows(row(i), row(i + 1), row(i + 2), row(i + 3), run_frames_);
  for (std::size_t i = 0; i < 4; ++i)
    mix_rows(row(i), row(i + 4), row(i + 8), row(i + 12), run_frames_);
  for (std::size_t i = 0; i < lines; ++i) {
    kernels.add(&entering[i % 2][first], {row(i), scatter[i], scatter[i]}, run_frames_);
    lines_[i].for_each_run(run_frames_, [&](float* stored, int done, int count) {
      std::copy_n(row(i) + done, count, stored);
    });
    lines_[i].advance(run_frames_);
  }
}

void ReverbTank::process(const Kernels& kernels, const float* in, Sweep input_gain,
                         const PairGains& gains, Signal& out) noexcept {
  if (in != nullptr && !input_gain.is_zero()) frames_left_ = ring_frames_;
  if (frames_left_ <= 0) return;
  frames_left_ -= block_frames;

  constexpr float above_denormals = 1e-18F;
  std::array<Samples, 2> entering;
  entering[0].fill(above_denormals);
  if (in != nullptr)
    kernels.add(in, {entering[0].data(), input_gain.from, input_gain.to}, block_frames);
  entering[1] = entering[0];
  diffuse(0, entering[0]);
  diffuse(1, entering[1]);
  for (int first = 0; first < block_frames; first += run_frames_) {
    for (std::size_t i = 0; i < lines; ++i) {
      lines_[i].for_each_run(run_frames_, [&](const float* stored, int done, int count) {
        std::copy_n(stored, count, &leaving_[i][done]);
      });
    }
    emit(kernels, gains, first, out);
    feed_back(kernels, entering, first);
  }
}

}  // namespace earshot
