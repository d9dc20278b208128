#include "mixer/spatial/head_centre.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace earshot {
namespace {

constexpr int frequency_count = 128;
using Spectrum = std::array<std::complex<double>, frequency_count>;

/// The mean of both ears over the sphere.
Hrtf::Ear mean_ear(const Hrtf& hrtf) {
  const auto z_between = [&](std::size_t a, std::size_t b) {
    const float degrees = (hrtf.rings[a].elevation_degrees + hrtf.rings[b].elevation_degrees) / 2;
    return std::sin(degrees * std::numbers::pi_v<float> / 180);
  };
  Hrtf::Ear mean;
  for (std::size_t r = 0; r < hrtf.rings.size(); ++r) {
    const float thickness = z_between(r, std::min(r + 1, hrtf.rings.size() - 1)) -
                            z_between(r, std::max<std::size_t>(r, 1) - 1);
    const float share = thickness / 4 / static_cast<float>(hrtf.rings[r].points.size());
    for (const auto& point : hrtf.rings[r].points) {
      for (const Hrtf::Ear& ear : point) {
        for (int f = 0; f < Hrtf::filter_count; ++f) mean.weights[f] += share * ear.weights[f];
        mean.delay_seconds += share * ear.delay_seconds;
      }
    }
  }
  return mean;
}

/// The frequencies are closer in the bass, where the ear is keener.
Spectrum spectrum_of(const std::array<float, Hrtf::taps>& filter) {
  Spectrum spectrum{};
  for (int k = 0; k < frequency_count; ++k) {
    const double part = (k + 0.5) / frequency_count;
    const auto delay = std::polar(1.0, -std::numbers::pi * part * part);
    for (int tap = Hrtf::taps; tap-- > 0;) spectrum[k] = spectrum[k] * delay + double{filter[tap]};
  }
  return spectrum;
}

}  // namespace

Hrtf::Ear head_centre(const Hrtf& hrtf) {
  Hrtf::Ear centre = mean_ear(hrtf);
  std::vector<Spectrum> filters;
  Spectrum response{};
  const auto add = [&](int f, double weight) {
    for (int k = 0; k < frequency_count; ++k) response[k] += weight * filters[f][k];
  };
  for (int f = 0; f < Hrtf::filter_count; ++f) {
    filters.push_back(spectrum_of(hrtf.filters[f]));
    add(f, centre.weights[f]);
  }

  // The mean is dull, so each weight in turn moves to where the response is nearest to flat.
  constexpr int rounds = 8;
  for (int step = 0; step < rounds * Hrtf::filter_count; ++step) {
    const int f = step % Hrtf::filter_count;
    double pull = 0;
    double energy = 1e-6;  // A filter may be silent.
    for (int k = 0; k < frequency_count; ++k) {
      const auto lack = response[k] / std::sqrt(std::norm(response[k]) + 1e-12) - response[k];
      pull += (lack * std::conj(filters[f][k])).real();
      energy += std::norm(filters[f][k]);
    }
    centre.weights[f] += static_cast<float>(pull / energy);
    add(f, pull / energy);
  }
  return centre;
}

}  // namespace earshot
