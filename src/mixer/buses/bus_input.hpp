#pragma once

#include <atomic>

#include "earshot/hrtf.hpp"
#include "mixer/buses/submix.hpp"

namespace earshot {

/// Where voices on headphones are summed: for each ear, one signal for each of the head's filters.
/// However many voices there are, each filter runs once.
class EarInput {
 public:
  /// `filters` is as `Kernels::add_filtered_wide` takes it, and must outlive this.
  explicit EarInput(std::span<const float> filters)
      : filters_{filters},
        history_{static_cast<int>(filters.size() / wide) - 1},
        ears_{Submix{wide, history_}, Submix{wide, history_}} {}

  [[nodiscard]] float* tier(int ear, int index) noexcept { return ears_[ear].tier(index); }

  void finish(const Kernels& kernels, Signal& out) noexcept {
    for (int ear = 0; ear < 2; ++ear) {
      ears_[ear].finish(kernels, [&](const float* frames) {
        kernels.add_filtered_wide(frames - std::ptrdiff_t{history_} * wide, filters_,
                                  out.write(ear), block_frames);
      });
    }
  }

 private:
  static_assert(Hrtf::filter_count == wide);

  std::span<const float> filters_;
  int history_;
  std::array<Submix, 2> ears_;
};

/// Where one bus's voices are summed.
struct BusInput {
  std::array<Submix, channels::count> channels;
  /// The game thread sets this before any voice is on headphones.
  std::atomic<EarInput*> ears{nullptr};

  /// On a bus of dialogue: the greatest gain of distance and occlusion among this block's voices.
  float nearest_voice = 0;

  /// Adds the block to `out`, and starts the next.
  void finish(const Kernels& kernels, Signal& out) noexcept {
    for (int channel = 0; channel < channels::count; ++channel) {
      channels[channel].finish(kernels, [&](const float* frames) {
        kernels.add(frames, {out.write(channel), 1, 1}, block_frames);
      });
    }
    if (EarInput* input = ears.load(std::memory_order_acquire)) input->finish(kernels, out);
  }
};

}  // namespace earshot
