#pragma once

// Making and measuring signals. The benchmarks use this too.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace earshot::test {

using Signal = std::vector<float>;
using View = std::span<const float>;

inline constexpr double tau = 2 * std::numbers::pi;

inline double decibels(double ratio) { return 20 * std::log10(ratio); }

inline Signal sine(double hertz, double seconds, int rate = 48'000, double level = 0.5) {
  Signal signal(std::llround(seconds * rate));
  for (std::size_t i = 0; i < signal.size(); ++i) {
    signal[i] = static_cast<float>(level * std::sin(tau * hertz * static_cast<double>(i) / rate));
  }
  return signal;
}

/// White, up to half of full scale. Every stretch of it is unlike any other.
inline Signal noise(std::size_t samples, unsigned seed = 1) {
  std::mt19937 random{seed};
  Signal signal(samples);
  for (float& sample : signal) sample = static_cast<float>(random() >> 8) * 0x1p-24F - 0.5F;
  return signal;
}

inline Signal interleave(const std::vector<Signal>& channels) {
  Signal mixed;
  for (std::size_t i = 0; i < channels[0].size(); ++i) {
    for (const Signal& channel : channels) mixed.push_back(channel[i]);
  }
  return mixed;
}

inline Signal channel_of(View interleaved, std::size_t channel, std::size_t channels = 2) {
  Signal picked;
  for (std::size_t i = channel; i < interleaved.size(); i += channels)
    picked.push_back(interleaved[i]);
  return picked;
}

/// NaN counts as infinitely loud.
inline double peak(View signal) {
  double most = 0;
  for (const float sample : signal)
    most = std::isnan(sample) ? INFINITY : std::max<double>(most, std::abs(sample));
  return most;
}

inline double rms(View signal) {
  double sum = 0;
  for (const double sample : signal) sum += sample * sample;
  return std::sqrt(sum / static_cast<double>(signal.size()));
}

inline double largest_difference(View a, View b) {
  if (a.size() != b.size()) return INFINITY;
  Signal difference(a.size());
  std::ranges::transform(a, b, difference.begin(), std::minus{});
  return peak(difference);
}

/// The largest second difference. For a low tone it is tiny, and a click shows at its full size.
inline double sharpest_bend(View signal) {
  Signal bends;
  for (std::size_t i = 2; i < signal.size(); ++i)
    bends.push_back(signal[i] - 2 * signal[i - 1] + signal[i - 2]);
  return peak(bends);
}

/// The index of the first sample louder than `threshold`, or the signal's size.
inline std::ptrdiff_t onset(View signal, double threshold = 0.01) {
  return std::ranges::find_if(signal, [=](float s) { return std::abs(s) > threshold; }) -
         signal.begin();
}

struct Tone {
  double level;     ///< Its amplitude.
  double sinad_db;  ///< Against everything else in the signal, over the whole band.
};

/// Fits a sine of a known frequency by least squares.
inline Tone fit_tone(View signal, double hertz, int rate = 48'000) {
  const auto angle = [&](std::size_t i) { return tau * hertz * static_cast<double>(i) / rate; };
  double ss = 0;
  double sc = 0;
  double cc = 0;
  double xs = 0;
  double xc = 0;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    const double s = std::sin(angle(i));
    const double c = std::cos(angle(i));
    ss += s * s;
    sc += s * c;
    cc += c * c;
    xs += signal[i] * s;
    xc += signal[i] * c;
  }
  const double a = (xs * cc - xc * sc) / (ss * cc - sc * sc);
  const double b = (xc * ss - xs * sc) / (ss * cc - sc * sc);
  double rest = 0;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    rest += std::pow(signal[i] - a * std::sin(angle(i)) - b * std::cos(angle(i)), 2);
  }
  const double level = std::hypot(a, b);
  return {level, decibels(level / std::sqrt(2 * rest / static_cast<double>(signal.size())))};
}

/// The average frequency of a tone, from its rising zero crossings.
inline double hertz_in(View signal, int rate = 48'000) {
  std::vector<double> crossings;
  for (std::size_t i = 1; i < signal.size(); ++i) {
    if (signal[i - 1] < 0 && signal[i] >= 0)
      crossings.push_back(static_cast<double>(i) - signal[i] / (signal[i] - signal[i - 1]));
  }
  if (crossings.size() < 2) return 0;
  return rate * static_cast<double>(crossings.size() - 1) / (crossings.back() - crossings.front());
}

/// Where in `whole`, from `first` to `last`, `part` fits best.
inline std::ptrdiff_t locate(View part, View whole, std::ptrdiff_t first, std::ptrdiff_t last) {
  std::ptrdiff_t best = first;
  double best_score = 0;
  last = std::min(last, std::ssize(whole) - std::ssize(part));
  for (std::ptrdiff_t at = std::max<std::ptrdiff_t>(first, 0); at <= last; ++at) {
    double score = 0;
    for (std::size_t i = 0; i < part.size(); ++i) score += part[i] * whole[at + i];
    if (score > best_score) {
      best_score = score;
      best = at;
    }
  }
  return best;
}

}  // namespace earshot::test
