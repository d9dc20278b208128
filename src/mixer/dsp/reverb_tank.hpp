#pragma once

#include <vector>

#include "earshot/environment.hpp"
#include "mixer/dsp/block.hpp"

namespace earshot {

/// One space: a few all-pass filters that smear each sound, and then sixteen delay lines that feed
/// each other through a Hadamard matrix.
class ReverbTank {
 public:
  /// The gains of the front, back and side pairs of speakers, which get unrelated echoes.
  using PairGains = std::array<Sweep, 3>;

  /// Allocates for spaces of up to this size.
  explicit ReverbTank(int rate, double most_metres = 60);

  /// Whether the tail of an earlier sound can still be heard.
  [[nodiscard]] bool is_ringing() const { return frames_left_ > 0; }

  /// Clears the tank and sets it up for an environment, whose values must be in range.
  void configure(const Environment& environment) noexcept;
  /// Adds one block of the response to `out`. A null `in` is silence.
  void process(const Kernels& kernels, const float* in, Sweep input_gain, const PairGains& gains,
               Signal& out) noexcept;

 private:
  static constexpr std::size_t lines = 16, diffusers = 8;
  using Samples = std::array<float, block_frames>;

  class Delay {
   public:
    void allocate(int longest) { samples_.resize(longest); }
    void reset(int length) noexcept;
    [[nodiscard]] int length() const { return length_; }
    /// Calls `visit(samples, done, count)` for the runs that make up the next `frames`.
    template <class Visit>
    void for_each_run(int frames, const Visit& visit);
    void advance(int frames) { at_ = (at_ + frames) % length_; }

   private:
    std::vector<float> samples_;
    int length_ = 1, at_ = 0;
  };

  void diffuse(std::size_t side, Samples& samples) noexcept;
  void emit(const Kernels& kernels, const PairGains& gains, int first, Signal& out) noexcept;
  void feed_back(const Kernels& kernels, const std::array<Samples, 2>& entering,
                 int first) noexcept;

  int rate_;
  std::array<Delay, diffusers> diffusers_;  // Half for each side.
  std::array<Delay, lines> lines_;
  std::array<FilterJob, lines> damping_{};
  alignas(64) std::array<std::array<float, block_frames + wide>, lines> leaving_{};
  int run_frames_ = block_frames;  // No line is shorter, so a run never reads what it writes.
  float output_gain_ = 0;
  std::int64_t ring_frames_ = 0, frames_left_ = 0;  // The tank rests once its tail is inaudible.
};

}  // namespace earshot
