// Synthesises the shooter's sounds into the folder given as its argument.

#include <cmath>
#include <iostream>
#include <numbers>
#include <random>
#include <vector>

#include "wav.hpp"

namespace {

using Samples = std::vector<float>;
constexpr double tau = 2 * std::numbers::pi;

/// A tone and a burst of noise that die away together. A `brightness` of 1 leaves the noise white.
Samples hit(double seconds, double hertz, double tone, double noise, double brightness) {
  std::mt19937 random{static_cast<unsigned>(hertz)};
  Samples samples(static_cast<std::size_t>(seconds * shooter::rate));
  double dulled = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double t = static_cast<double>(i) / shooter::rate;
    dulled += brightness * (static_cast<double>(random()) * 0x1p-31 - 1 - dulled);
    samples[i] = static_cast<float>((tone * std::cos(tau * hertz * t) + noise * dulled) *
                                    std::exp(-9 * t / seconds));
  }
  return samples;
}

/// One second of a sawtooth. `hertz` is whole, so the loop has no seam.
Samples drone(int hertz, int harmonics) {
  Samples samples(shooter::rate);
  for (int i = 0; i < shooter::rate; ++i) {
    for (int n = 1; n <= harmonics; ++n)
      samples[i] += static_cast<float>(0.25 / n * std::sin(tau * hertz * n * i / shooter::rate));
  }
  return samples;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
  const auto write = [&](const char* name, const Samples& samples) {
    shooter::write_wav(folder / name, samples, 1);
  };
  write("click.wav", hit(0.08, 1500, 0.4, 0, 1));
  write("grass1.wav", hit(0.25, 70, 0.3, 0.8, 0.3));
  write("grass2.wav", hit(0.25, 80, 0.3, 0.8, 0.2));
  write("metal1.wav", hit(0.4, 900, 0.6, 0.2, 0.6));
  write("metal2.wav", hit(0.4, 1000, 0.6, 0.2, 0.6));
  write("rifle1.wav", hit(0.1, 140, 0.4, 0.4, 0.9));
  write("rifle2.wav", hit(0.1, 160, 0.4, 0.4, 0.8));
  write("rifle3.wav", hit(0.1, 180, 0.4, 0.4, 0.7));
  write("rifle_far.wav", hit(0.6, 65, 0.7, 0.9, 0.03));
  write("idle.wav", drone(50, 6));
  write("roar.wav", drone(100, 20));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
