#include "mixer/spatial/hrtf_table.hpp"

#include <gmock/gmock.h>

#include <complex>

#include "support/signal.hpp"

namespace earshot::test {
namespace {

Vec3 towards(double azimuth, double elevation) {
  const double level = std::cos(elevation * tau / 360);
  return {static_cast<float>(level * std::sin(azimuth * tau / 360)),
          static_cast<float>(level * std::cos(azimuth * tau / 360)),
          static_cast<float>(std::sin(elevation * tau / 360))};
}

EarResponses look_up(const HrtfTable& table, Vec3 direction) {
  EarResponses responses;
  table.look_up(direction, responses);
  return responses;
}

/// The left ear's gain for a tone, against equal-power panning to the middle.
class ToneGain {
 public:
  ToneGain(const HrtfTable& table, double hertz, int rate = 48'000) : table_{table} {
    const auto delay = std::polar(1.0, -tau * hertz / rate);
    for (std::size_t i = 0; i < table.filters().size(); ++i) {
      auto& gain = gains_[i % Hrtf::filter_count];
      gain = gain * delay + table.filters()[i] * std::numbers::sqrt2;
    }
  }

  double operator()(Vec3 direction) const {
    const EarResponses responses = look_up(table_, direction);
    std::complex<double> sum;
    for (int f = 0; f < Hrtf::filter_count; ++f) sum += gains_[f] * double{responses.weights[0][f]};
    return std::abs(sum);
  }

 private:
  const HrtfTable& table_;
  std::array<std::complex<double>, Hrtf::filter_count> gains_{};
};

class BuiltInTable : public testing::Test {
 protected:
  BuiltInTable() {
    constexpr int count = 500;
    for (int i = 0; i < count; ++i) {
      sphere.push_back(towards(137.508 * i, std::asin((2.0 * i + 1) / count - 1) * 360 / tau));
    }
  }

  /// No step along `path`, from 0 to 1, is much larger than a smooth path would make.
  void expect_smooth(const std::function<Vec3(float)>& path) const {
    constexpr int steps = 20'000;
    double weight_step = 0;
    double delay_step = 0;
    EarResponses last = look_up(table, path(0));
    for (int step = 1; step <= steps; ++step) {
      const EarResponses next = look_up(table, path(static_cast<float>(step) / steps));
      for (int ear = 0; ear < 2; ++ear) {
        weight_step =
            std::max(weight_step, largest_difference(next.weights[ear], last.weights[ear]));
      }
      delay_step = std::max(delay_step, largest_difference(next.delays, last.delays));
      ASSERT_GE(std::ranges::min(next.delays), 0);
      last = next;
    }
    EXPECT_LT(weight_step, 0.003);
    EXPECT_LT(delay_step, 0.02);
  }

  HrtfTable table{kemar_hrtf(), 48'000};
  std::vector<Vec3> sphere;
};

TEST_F(BuiltInTable, HasNoJumpRoundTheHeadOverThePolesOrThroughTheMiddle) {
  for (const double angle : {-87, -65, -40, 0, 3, 47, 90}) {
    SCOPED_TRACE(angle);
    expect_smooth([=](float t) { return towards(-5 + 370 * t, angle); });
    expect_smooth([=](float t) { return towards(angle, 360 * t); });
    expect_smooth([=](float t) { return towards(2 * angle, angle) * (2 * t - 1); });
  }
}

TEST_F(BuiltInTable, GivesAnEarHalfOfThePowerOnAverage) {
  for (const double hertz : {50, 300, 1'000, 3'000, 8'000, 15'000}) {
    const ToneGain gain{table, hertz};
    Signal gains;
    for (const Vec3 direction : sphere) gains.push_back(static_cast<float>(gain(direction)));
    EXPECT_NEAR(decibels(rms(gains)), 0, 0.7) << hertz;
  }
}

TEST_F(BuiltInTable, PassesTheBassFromEveryDirection) {
  for (const double hertz : {20, 50, 100}) {
    const ToneGain gain{table, hertz};
    for (const Vec3 direction : sphere) ASSERT_NEAR(decibels(gain(direction)), 0, 0.75) << hertz;
  }
}

TEST_F(BuiltInTable, IsFlatAndTheSameInBothEarsInTheMiddleOfTheHead) {
  const EarResponses middle = look_up(table, {});
  EXPECT_EQ(middle.weights[0], middle.weights[1]);
  EXPECT_EQ(middle.delays[0], middle.delays[1]);
  for (int hertz = 50; hertz <= 17'000; hertz += 50) {
    ASSERT_NEAR(decibels(ToneGain(table, hertz)({})), 0, 1) << hertz;
  }
}

TEST_F(BuiltInTable, TakesADirectionThatIsNotFiniteAsTheMiddle) {
  for (const Vec3 direction : {Vec3{NAN, 0, 0}, Vec3{0, 1, INFINITY}, Vec3{1e30F, 1e30F, 0}}) {
    EXPECT_EQ(look_up(table, direction).weights, look_up(table, {}).weights);
  }
}

TEST_F(BuiltInTable, DoesNotCombBetweenMeasuredDirections) {
  Signal losses;
  for (int hertz = 500; hertz <= 16'000; hertz += 250) {
    const ToneGain gain{table, hertz * 1.0};
    for (int elevation = -20; elevation < 20; elevation += 10) {
      for (int azimuth = 0; azimuth < 360; azimuth += 5) {
        double around = 0;
        for (const int corner : {0, 1, 2, 3}) {
          const int above = corner / 2;
          around += gain(towards(azimuth + 5 * (corner % 2), elevation + 10 * above)) / 4;
        }
        const double between = gain(towards(azimuth + 2.5, elevation + 5));
        losses.push_back(static_cast<float>(decibels(around / between)));
      }
    }
  }
  // The few large losses are notches of the head that move between one measurement and the next.
  std::ranges::sort(losses);
  EXPECT_LT(losses[losses.size() / 2], 0.1);
  EXPECT_LT(losses[losses.size() * 95 / 100], 2);
}

TEST_F(BuiltInTable, HasTheSameResponseAtEveryRate) {
  for (const int rate : {8'000, 11'025, 32'000, 47'999, 48'001, 192'000, 384'000}) {
    SCOPED_TRACE(rate);
    const HrtfTable converted{kemar_hrtf(), rate};
    for (int hertz = 100; hertz < std::min(0.4 * rate, 18'000.0); hertz += 450) {
      const ToneGain expected{table, hertz * 1.0};
      const ToneGain gain{converted, hertz * 1.0, rate};
      for (const Vec3 direction : sphere)
        ASSERT_NEAR(gain(direction), expected(direction), 0.03) << hertz;
    }
    EXPECT_NEAR(look_up(converted, {1, 0, 0}).delays[0] / static_cast<float>(rate),
                look_up(table, {1, 0, 0}).delays[0] / 48'000, 1e-8);
  }
}

TEST(HrtfTable, FindsEachPointAmongRingsADegreeApart) {
  Hrtf hrtf;
  for (int elevation = -90; elevation <= 90; ++elevation) {
    Hrtf::Ring& ring = hrtf.rings.emplace_back();
    ring.elevation_degrees = static_cast<float>(elevation);
    ring.points.resize(std::abs(elevation) == 90 ? 1 : 4 + (elevation & 1) * 4);
    for (std::size_t i = 0; i < ring.points.size(); ++i) {
      ring.points[i][1].weights = {static_cast<float>(elevation % 3),
                                   static_cast<float>(i) / static_cast<float>(ring.points.size())};
    }
  }
  ASSERT_TRUE(check_hrtf(hrtf));
  const HrtfTable table{hrtf, 48'000};
  for (int elevation = -89; elevation < 90; ++elevation) {
    for (int azimuth = 0; azimuth < 360; azimuth += 90) {
      const auto weights = look_up(table, towards(azimuth, elevation)).weights[1];
      ASSERT_NEAR(weights[0], elevation % 3, 0.001) << elevation;
      ASSERT_NEAR(weights[1], azimuth / 360.0, 0.001) << elevation;
    }
  }
}

TEST(CheckHrtf, NamesWhatIsWrong) {
  const auto fault = [](const std::function<void(Hrtf&)>& spoil) {
    Hrtf hrtf = kemar_hrtf();
    spoil(hrtf);
    const auto checked = check_hrtf(hrtf);
    return checked ? "" : checked.error().message;
  };
  using testing::HasSubstr;
  EXPECT_EQ(fault([](Hrtf&) {}), "");
  EXPECT_THAT(fault([](Hrtf& h) { h.filters[15][127] = NAN; }), HasSubstr("a tap"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings.clear(); }), HasSubstr("start at -90"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings.pop_back(); }), HasSubstr("end at 90"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings[2].elevation_degrees = -79.5; }),
              HasSubstr("-79.5 degrees follows one at -80"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings[0].points.resize(2); }), HasSubstr("a pole has one"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings[9].points.clear(); }), HasSubstr("has 0 points"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings[9].points.resize(1441); }), HasSubstr("1 to 1440"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings[9].points[3][1].weights[2] = INFINITY; }),
              HasSubstr("ring at 0 degrees has a weight"));
  EXPECT_THAT(fault([](Hrtf& h) { h.rings[9].points[3][0].delay_seconds = 0.002F; }),
              HasSubstr("a delay of 0.002 s"));
}

}  // namespace
}  // namespace earshot::test
