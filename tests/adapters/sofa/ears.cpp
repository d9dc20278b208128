#include "ears.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <unsupported/Eigen/FFT>

#include "support/game.hpp"

namespace earshot::test {
namespace {

constexpr std::size_t size = 2048;

Spectrum transform(Spectrum values, bool inverse = false) {
  static Eigen::FFT<double> fft;
  Spectrum out(values.size());
  if (inverse) {
    fft.inv(out.data(), values.data(), std::ssize(values));
  } else {
    fft.fwd(out.data(), values.data(), std::ssize(values));
  }
  return out;
}

std::size_t first_bin_from(double hz) { return static_cast<std::size_t>(std::ceil(hz / bin_hz)); }

/// The positive frequencies in a band, ready for a transform.
Spectrum band(const Spectrum& spectrum, double from_hz, double to_hz) {
  Spectrum part(size);
  for (auto k = first_bin_from(from_hz); k < first_bin_from(to_hz); ++k) part[k] = spectrum[k];
  return part;
}

double level_db(const Spectrum& spectrum, double from_hz, double to_hz) {
  double power = 0;
  for (auto k = first_bin_from(from_hz); k < first_bin_from(to_hz); ++k)
    power += std::norm(spectrum[k]);
  return 10 * std::log10(power);
}

double lag_us(Spectrum left, const Spectrum& right) {
  for (std::size_t k = 0; k < size; ++k) left[k] *= std::conj(right[k]);
  const Spectrum correlation = transform(left, /*inverse=*/true);
  const auto at = [&](std::size_t i) { return correlation[i % size].real(); };
  std::size_t best = size;
  for (std::size_t i = size / 2; i < size * 3 / 2; ++i) best = at(i) > at(best) ? i : best;
  const double fraction =
      (at(best - 1) - at(best + 1)) / (at(best - 1) - 2 * at(best) + at(best + 1)) / 2;
  return (static_cast<double>(best) - size + fraction) * 1e6 / (size * bin_hz);
}

double time_difference_us(const Ears& ears) {
  return lag_us(band(ears[0], 50, 1200), band(ears[1], 50, 1200));
}

double envelope_difference_us(const Ears& ears, double top_hz) {
  const auto envelope = [&](const Spectrum& ear) {
    Spectrum analytic = transform(band(ear, 2500, top_hz), /*inverse=*/true);
    for (auto& sample : analytic) sample = std::sqrt(std::norm(sample));
    return transform(analytic);
  };
  return lag_us(envelope(ears[0]), envelope(ears[1]));
}

}  // namespace

Vec3 sofa_direction(double azimuth, double elevation) {
  const double level = std::cos(elevation * tau / 360);
  return {static_cast<float>(-level * std::sin(azimuth * tau / 360)),
          static_cast<float>(level * std::cos(azimuth * tau / 360)),
          static_cast<float>(std::sin(elevation * tau / 360))};
}

Spectrum spectrum_of(View response, int rate) {
  Spectrum samples(response.begin(), response.end());
  samples.resize(rate / bin_hz);
  Spectrum spectrum = transform(samples);
  spectrum.resize(bin_count);
  return spectrum;
}

std::vector<Ears> equalised(std::vector<Ears> all) {
  Spectrum log_rms(size);
  for (std::size_t k = 0; k < size; ++k) {
    const std::size_t bin = std::clamp<std::size_t>(std::min(k, size - k), 1, bin_count - 1);
    double power = 0;
    for (const Ears& ears : all) power += std::norm(ears[0][bin]) + std::norm(ears[1][bin]);
    log_rms[k] = std::log(power / 2 / static_cast<double>(all.size())) / 2;
  }
  Spectrum cepstrum = transform(log_rms, /*inverse=*/true);
  for (std::size_t n = 1; n < size / 2; ++n) cepstrum[n] += std::exchange(cepstrum[size - n], 0);
  const Spectrum log_mean = transform(cepstrum);
  for (std::size_t k = 0; k < bin_count; ++k) {
    const auto gain = std::exp(-log_mean[k]);
    for (Ears& ears : all) {
      for (Spectrum& ear : ears) ear[k] *= gain;
    }
  }
  return all;
}

std::vector<Ears> hear(const std::vector<Vec3>& directions, int rate,
                       std::shared_ptr<const Hrtf> hrtf) {
  constexpr float height = 0.25F;
  Signal impulse(rate / 50);
  impulse[rate / 100] = height;
  Game game;
  game.files->add("impulse.wav", float_wav(impulse, rate));
  const Player& player = game.join({.client = {.rate = rate,
                                               .loading = Loading::in_step,
                                               .speakers = Speakers::headphones,
                                               .hrtf = std::move(hrtf)}});
  game.wait(1s);
  const Time start = game.now();
  for (const Vec3 direction : directions) {
    // The server rounds positions, which from this far off does not change the direction.
    game.play("impulse.wav", {.at = direction * 500, .min_distance = 600, .range = 2000});
    game.wait(game.tick);
  }
  game.wait(1s);

  std::vector<Ears> heard;
  for (Time from = start; heard.size() < directions.size(); from += game.tick) {
    Ears& ears = heard.emplace_back(Ears{spectrum_of(player.left(from, from + 40ms), rate),
                                         spectrum_of(player.right(from, from + 40ms), rate)});
    for (Spectrum& ear : ears) {
      for (auto& bin : ear) bin *= std::numbers::sqrt2 / height;
    }
  }
  return heard;
}

std::ostream& operator<<(std::ostream& out, const Errors& errors) {
  return out << fmt::format(
             "spectrum {:.2f} dB, level difference {:.2f} dB, fine detail {:.2f} dB, time "
             "difference {:.1f} us, of envelopes {:.1f} us",
             errors.spectrum_db, errors.level_difference_db, errors.fine_db,
             errors.time_difference_us, errors.envelope_difference_us);
}

Errors compare(const std::vector<Ears>& heard, const std::vector<Ears>& reference, double top_hz) {
  Signal spectrum;
  Signal level_difference;
  Signal fine;
  Signal time;
  Signal envelope;
  for (std::size_t d = 0; d < heard.size(); ++d) {
    const auto add_band = [&](Signal& errors, double octaves_from_1k, double width) {
      const double from = 1000 * std::exp2(octaves_from_1k - width / 2);
      const double to = from * std::exp2(width);
      for (int ear = 0; ear < 2 && to <= top_hz; ++ear) {
        errors.push_back(static_cast<float>(level_db(heard[d][ear], from, to) -
                                            level_db(reference[d][ear], from, to)));
      }
    };
    for (int third = -7; third <= 12; ++third) add_band(spectrum, third / 3.0, 1 / 3.0);
    for (int twelfth = 24; twelfth <= 48; ++twelfth) add_band(fine, twelfth / 12.0, 1 / 12.0);
    time.push_back(
        static_cast<float>(time_difference_us(heard[d]) - time_difference_us(reference[d])));
    envelope.push_back(static_cast<float>(envelope_difference_us(heard[d], top_hz) -
                                          envelope_difference_us(reference[d], top_hz)));
  }
  for (std::size_t i = 0; i < spectrum.size(); i += 2) {
    level_difference.push_back(spectrum[i] - spectrum[i + 1]);
  }
  return {rms(spectrum), rms(level_difference), rms(fine), rms(time), rms(envelope)};
}

void expect_within(const Errors& errors, const Errors& limits) {
  std::cout << errors << '\n';
  EXPECT_LE(errors.spectrum_db, limits.spectrum_db);
  EXPECT_LE(errors.level_difference_db, limits.level_difference_db);
  EXPECT_LE(errors.fine_db, limits.fine_db);
  EXPECT_LE(errors.time_difference_us, limits.time_difference_us);
  EXPECT_LE(errors.envelope_difference_us, limits.envelope_difference_us);
}

}  // namespace earshot::test
