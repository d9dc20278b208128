#include "performance/instruments/sustain_loop.hpp"

#include <algorithm>
#include <numbers>

#include "mixer/kernels/kernels.hpp"
#include "performance/instruments/energy.hpp"

namespace earshot {
namespace {

/// The offset, among the first `count` of `searched`, at which `pattern` matches best.
std::size_t best_fit(std::span<const float> searched, std::span<const float> pattern, int count) {
  std::vector<float> scores(count + kernel_overrun);
  best_kernels().add_filtered(searched.data(), pattern, scores.data(), count);
  double energy = energy_of(searched.first(pattern.size()));
  for (int at = 0; at < count; ++at) {
    scores[at] /= static_cast<float>(std::sqrt(std::max(energy, 1e-12)));
    energy += std::pow(searched[at + pattern.size()], 2) - std::pow(searched[at], 2);
  }
  return std::max_element(scores.begin(), scores.begin() + count) - scores.begin();
}

/// Fades `out` into `in` at a steady level, however alike the two are.
void cross_over(std::span<float> out, std::span<const float> in) {
  const float likeness = std::max(
      dot_product(out, in) / std::sqrt(std::max(energy_of(out) * energy_of(in), 1e-24F)), 0.0F);
  for (std::size_t i = 0; i < out.size(); ++i) {
    const float share = (1 - std::cos(std::numbers::pi_v<float> * static_cast<float>(i + 1) /
                                      static_cast<float>(out.size()))) /
                        2;
    const float power = 1 - 2 * share * (1 - share) * (1 - likeness);
    out[i] = std::lerp(out[i], in[i], share) / std::sqrt(power);
  }
}

}  // namespace

void add_sustain_loop(NoteRecording& note, Seconds end, Seconds crossfade) {
  const auto frames = [&](double seconds) { return static_cast<std::size_t>(seconds * note.rate); };
  const std::size_t last = std::min(frames(end.count()), note.samples.size());
  if (last < frames(0.5)) return;
  const std::span<float> samples = std::span{note.samples}.first(last);
  const std::size_t fade = std::clamp(frames(crossfade.count()), frames(0.02), last / 8);

  // The search is longer than a vibrato cycle, so that both the vibrato and the wave can line up.
  const std::size_t earliest = last / 3;
  const auto places = static_cast<int>(std::min(frames(0.25), last / 8));
  const std::size_t start =
      earliest + best_fit(samples.subspan(earliest - fade), samples.last(fade), places);

  // A note that sinks or swells would jump at each restart, so the loop is levelled.
  const std::size_t window = last / 8;
  const float change = rms_of(samples.last(window)) /
                       std::max(rms_of(samples.subspan(start - window, window)), 1e-9F);
  if (change < 0.1F) return;
  const std::size_t stretch = last - start - fade;
  const double step = std::pow(change, -1.0 / static_cast<double>(stretch));
  double gain = 1;
  for (std::size_t i = 0; i < last - start; ++i, gain *= i <= stretch ? step : 1)
    samples[start + i] *= static_cast<float>(gain);

  cross_over(samples.last(fade), samples.subspan(start - fade, fade));
  note.samples.resize(last);
  note.loop = {static_cast<std::int64_t>(start), static_cast<std::int64_t>(last)};
  note.whole = true;
}

}  // namespace earshot
