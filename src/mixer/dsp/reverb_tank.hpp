#pragma once

#include <array>
#include <vector>

#include "earshot/environment.hpp"
#include "mixer/dsp/stereo_buffer.hpp"

namespace earshot {

/// One space: a few all-pass filters that smear each sound, and then sixteen delay lines that feed
/// each other through a Hadamard matrix.
class ReverbTank {
 public:
  /// Allocates for the largest space.
  explicit ReverbTank(int rate);

  /// Clears the tank and sets it up for an environment, whose values must be in range.
  void configure(const Environment& environment) noexcept;
  /// Adds one block of the response to `out`, scaled from `gain_from` to `gain_to`.
  void process(const StereoBuffer<block_frames>& in, StereoSpan out, float gain_from,
               float gain_to) noexcept;

 private:
  static constexpr std::size_t lines = 16, diffusers = 8;
  using Lanes = std::array<float, lines>;

  class Delay {
   public:
    void allocate(int longest) { samples_.resize(longest); }
    void reset(int length) noexcept;
    [[nodiscard]] int length() const { return length_; }
    [[nodiscard]] float front() const { return samples_[at_]; }
    void push(float sample) {
      samples_[at_] = sample;
      if (++at_ == length_) at_ = 0;
    }

   private:
    std::vector<float> samples_;
    int length_ = 1, at_ = 0;
  };

  [[nodiscard]] float diffuse(std::size_t ear, float sample) noexcept;

  int rate_;
  std::array<Delay, diffusers> diffusers_;  // Half for each ear.
  std::array<Delay, lines> lines_;
  Lanes feed_{}, damping_{}, filtered_{};
  float output_gain_ = 0;
};

}  // namespace earshot
