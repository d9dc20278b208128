#include <gmock/gmock.h>
#include <mysofa.h>

#include "ears.hpp"
#include "sofa/fit.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

/// A ball with a shadow and an echo for each ear. The ears differ, and `speaker` colours both.
struct ModelHead {
  [[nodiscard]] double delay(Vec3 from, int ear) const {
    return width_seconds / 2 * (1 - facing(from, ear));
  }
  [[nodiscard]] static std::complex<double> filter(Vec3 from, int ear, double hz) {
    const std::complex<double> s{0, hz / (ear == 0 ? 1500 : 2200)};
    const double echo_seconds = (ear == 0 ? 90e-6 : 70e-6) - 25e-6 * from.z + 10e-6 * from.y;
    const double speaker = 3 / (1 + hz / 4000);
    return speaker * (1.0 + (1 + 0.7 * facing(from, ear)) * s) / (1.0 + s) *
           (1.0 + std::polar(0.5, -tau * hz * echo_seconds));
  }
  [[nodiscard]] static double facing(Vec3 from, int ear) { return ear == 0 ? -from.x : from.x; }

  double width_seconds = 600e-6;
};

std::vector<Vec3> spiral(int count, double first_azimuth = 0) {
  std::vector<Vec3> directions;
  for (int i = 0; i < count; ++i) {
    const double elevation = std::asin((2.0 * i + 1) / count - 1) * 360 / tau;
    directions.push_back(sofa_direction(first_azimuth + 137.508 * i, elevation));
  }
  return directions;
}

std::vector<Vec3> rings(int step_degrees) {
  std::vector<Vec3> directions;
  for (int elevation = -90; elevation <= 90; elevation += step_degrees) {
    for (int azimuth = 0; azimuth < 360; azimuth += step_degrees) {
      directions.push_back(sofa_direction(azimuth, elevation));
    }
  }
  return directions;
}

/// What libmysofa reads from a file of the model head, in cartesian coordinates.
class ModelFile : public testing::Test {
 protected:
  /// The delays are in `Data.Delay` if `delays_apart`, and otherwise in the responses.
  void measure(const std::vector<Vec3>& directions, bool delays_apart = true) {
    for (const Vec3 from : directions) {
      positions.insert(positions.end(), {from.y * 2, -from.x * 2, from.z * 2});
      for (int ear = 0; ear < 2; ++ear) {
        const double delay = head.delay(from, ear);
        delays.push_back(delays_apart ? static_cast<float>(delay * rates[0]) : 0);
        add_response(from, ear, 0.0007 + (delays_apart ? 0 : delay));
      }
    }
  }

  void add_response(Vec3 from, int ear, double delay) {
    const int length = static_cast<int>(rates[0]) / 375;
    Signal response(length);
    for (int k = 0; 2 * k < length; ++k) {
      const double hz = double{rates[0]} * k / length;
      // Fading out toward half the rate keeps the response short.
      auto wave = ModelHead::filter(from, ear, hz) * std::polar(1.0, -tau * hz * delay) *
                  std::cos(tau / 2 * k / length) * (k == 0 ? 0.5 : 1.0);
      const auto step = std::polar(1.0, tau * k / length);
      for (float& sample : response)
        sample += static_cast<float>(std::exchange(wave, wave * step).real());
    }
    samples.resize(samples.size() + silence);
    samples.insert(samples.end(), response.begin(), response.end());
    samples.resize(samples.size() + silence);
  }

  Result<Hrtf> fit() {
    const auto array = [](Signal& values) {
      return MYSOFA_ARRAY{values.data(), static_cast<unsigned>(values.size())};
    };
    std::array<std::string, 4> text{"DataType", "FIR", "SOFAConventions", "SimpleFreeFieldHRIR"};
    MYSOFA_ATTRIBUTE type{nullptr, text[0].data(), text[1].data()};
    MYSOFA_ATTRIBUTE convention{&type, text[2].data(), text[3].data()};
    const auto count = static_cast<unsigned>(positions.size() / 3);
    const MYSOFA_HRTF file{.R = receivers,
                           .N = static_cast<unsigned>(samples.size() / count / 2),
                           .M = count,
                           .SourcePosition = array(positions),
                           .ListenerView = array(views),
                           .DataIR = array(samples),
                           .DataSamplingRate = array(rates),
                           .DataDelay = array(delays),
                           .attributes = &convention};
    return sofa::read_measurements(file).and_then(sofa::fit);
  }

  /// Listens from directions that were not measured.
  void expect_the_model(double top_hz = 19'000) {
    const std::vector<Vec3> directions = spiral(100, 11);
    std::vector<Ears> model;
    for (const Vec3 from : directions) {
      Ears& ears = model.emplace_back();
      for (int ear = 0; ear < 2; ++ear) {
        for (std::size_t k = 0; k < bin_count; ++k) {
          const auto hz = static_cast<double>(k * bin_hz);
          ears[ear].push_back(ModelHead::filter(from, ear, hz) *
                              std::polar(1.0, -tau * hz * head.delay(from, ear)));
        }
      }
    }
    const auto hrtf = fit();
    ASSERT_TRUE(hrtf) << hrtf.error();
    expect_within(
        compare(hear(directions, 48'000, std::make_shared<Hrtf>(*hrtf)), equalised(model), top_hz),
        {.spectrum_db = 0.25,
         .level_difference_db = 0.25,
         .fine_db = 0.4,
         .time_difference_us = 10,
         .envelope_difference_us = 30});
  }

  void expect_refusal(Errc code, const std::string& cause) {
    const auto hrtf = fit();
    ASSERT_FALSE(hrtf) << cause;
    EXPECT_EQ(hrtf.error().code, code);
    EXPECT_THAT(hrtf.error().message, HasSubstr(cause));
  }

  ModelHead head;
  unsigned receivers = 2;
  std::size_t silence = 0;  ///< Before and after each response.
  Signal rates{48'000}, positions, samples, delays, views;
};

TEST_F(ModelFile, WithScatteredDirectionsAndSeparateDelaysIsFitted) {
  measure(spiral(250));
  expect_the_model();
}

TEST_F(ModelFile, OnRingsAt96KilohertzIsFitted) {
  rates = {96'000};
  measure(rings(15), /*delays_apart=*/false);
  expect_the_model();
}

TEST_F(ModelFile, At24KilohertzIsFittedAsFarAsItGoes) {
  rates = {24'000};
  measure(rings(15));
  expect_the_model(10'000);
}

TEST_F(ModelFile, WithLongResponsesIsFitted) {
  silence = 3000;
  measure(rings(15), /*delays_apart=*/false);
  expect_the_model();
}

TEST_F(ModelFile, WithTheMostMeasurementsIsFittedAndOneMoreIsRefused) {
  rates = {12'000};
  measure(spiral(100'000));
  expect_the_model(5'000);
  measure(spiral(1));
  expect_refusal(Errc::over_limit, "100001 measurements");
}

TEST_F(ModelFile, WithSeveralDistancesIsFittedAtTheFarthest) {
  measure(rings(15));
  // The nearer set is back to front, so any use of it would show.
  for (float& coordinate : positions) coordinate *= -0.25F;
  measure(rings(15));
  expect_the_model();
}

TEST_F(ModelFile, FromARigThatTurnsTheListenerIsFitted) {
  measure(spiral(250));
  for (std::size_t i = 0; i < positions.size(); i += 3) {
    views.insert(views.end(), {positions[i], -positions[i + 1], 0});
    positions[i] = std::hypot(positions[i], positions[i + 1]);
    positions[i + 1] = 0;
  }
  expect_the_model();
}

TEST_F(ModelFile, WithASilentDirectionIsFittedFromTheOthers) {
  measure(spiral(250));
  std::fill_n(samples.begin() + std::ssize(samples) / 2, samples.size() / 250, 0);
  expect_the_model();
}

TEST_F(ModelFile, WithEarsTooFarApartIsRefused) {
  head.width_seconds = 0.0013;
  measure(rings(90));
  EXPECT_TRUE(fit());
  for (float& delay : delays) delay *= 1.1F;
  expect_refusal(Errc::over_limit, "the limit is 1.5 ms");
}

TEST_F(ModelFile, WithTooFewDirectionsIsRefused) {
  measure(spiral(3));
  measure(spiral(3));
  expect_refusal(Errc::bad_table, "3 directions");
  measure({{0, 0, 1}});
  EXPECT_TRUE(fit());
}

TEST_F(ModelFile, WithABadRateIsRefused) {
  measure(spiral(8));
  for (const float rate : {8'000.0F, 384'000.0F}) {
    rates = {rate};
    std::ranges::fill(delays, 0);
    EXPECT_TRUE(fit()) << rate;
  }
  for (const float rate : {7'999.0F, 384'001.0F, NAN}) {
    rates = {rate};
    expect_refusal(Errc::over_limit, "sample rate");
  }
  rates = {48'000, 44'100};
  expect_refusal(Errc::bad_table, "different sample rates");
}

TEST_F(ModelFile, WithABadValueNamesWhere) {
  measure(spiral(8));
  samples.back() = NAN;
  expect_refusal(Errc::bad_table, "measurement 8 has a sample that is not a finite number");
  delays[4] = 1e6;
  expect_refusal(Errc::bad_table, "measurement 3 delays the ears");
  positions[3] = INFINITY;
  expect_refusal(Errc::bad_table, "measurement 2 has no direction");
  delays.pop_back();
  expect_refusal(Errc::bad_table, "Data.Delay is missing or has the wrong size");
  samples.pop_back();
  expect_refusal(Errc::bad_table, "Data.IR is missing or has the wrong size");
  receivers = 4;
  expect_refusal(Errc::bad_table, "4 receivers");
}

}  // namespace
}  // namespace earshot::test
