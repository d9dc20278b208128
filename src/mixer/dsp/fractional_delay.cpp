#include "mixer/dsp/fractional_delay.hpp"

#include "mixer/dsp/filter_design.hpp"

namespace earshot {

const FractionalDelay& FractionalDelay::shared() {
  static const FractionalDelay delay;
  return delay;
}

FractionalDelay::FractionalDelay() {
  const std::vector<double> sinc = design_low_pass(0.5 / phases, least * phases);
  for (int phase = 0; phase <= phases; ++phase)
    std::ranges::copy_n(every_nth_tap(sinc, phase, phases, phases).begin(), taps,
                        table_[phase].begin());
}

void FractionalDelay::add_delayed(const Kernels& kernels, const float* in, float delay, float* out,
                                  int frames) const noexcept {
  const int whole = static_cast<int>(delay);
  const float place = (delay - static_cast<float>(whole)) * phases;
  const int phase = std::min(static_cast<int>(place), phases - 1);
  const float share = place - static_cast<float>(phase);
  std::array<float, taps> filter;
  for (int k = 0; k < taps; ++k)
    filter[k] = table_[phase][k] + (table_[phase + 1][k] - table_[phase][k]) * share;
  kernels.add_filtered(in - whole - least, filter, out, frames);
}

void FractionalDelay::apply(const Kernels& kernels, const float* in, Sweep delay, float* out,
                            int frames) const noexcept {
  std::fill_n(out, frames + kernel_overrun, 0.0F);
  if (delay.from == delay.to) return add_delayed(kernels, in, delay.to, out, frames);

  // A crossfade between two delays that are close is the delay between them.
  constexpr int part = 128;
  const auto delay_at = [&](int frame) {
    return std::lerp(delay.from, delay.to, static_cast<float>(frame) / static_cast<float>(frames));
  };
  for (int first = 0; first < frames; first += part) {
    for (const bool is_end : {false, true}) {
      std::array<float, part + kernel_overrun> delayed{};
      add_delayed(kernels, in + first, delay_at(is_end ? first + part : first), delayed.data(),
                  part);
      kernels.add(delayed.data(), {out + first, is_end ? 0.0F : 1.0F, is_end ? 1.0F : 0.0F}, part);
    }
  }
}

}  // namespace earshot
