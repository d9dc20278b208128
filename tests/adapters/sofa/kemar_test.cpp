#include <gtest/gtest.h>
#include <mysofa.h>

#include "ears.hpp"
#include "earshot/sofa.hpp"

namespace earshot::test {
namespace {

struct Kemar {
  std::vector<Vec3> directions;
  std::vector<Ears> ears;
};

Kemar read_kemar() {
  int error = 0;
  const std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)> file{mysofa_load(KEMAR_SOFA, &error),
                                                                  mysofa_free};
  if (!file) throw std::runtime_error{"cannot read " KEMAR_SOFA};
  const auto response = [&](std::size_t index) {
    return spectrum_of({file->DataIR.values + index * file->N, file->N}, 44'100);
  };
  Kemar kemar;
  for (std::size_t m = 0; m < file->M; ++m) {
    const float* position = file->SourcePosition.values + 3 * m;
    kemar.directions.push_back(sofa_direction(position[0], position[1]));
    kemar.ears.push_back({response(2 * m), response(2 * m + 1)});
  }
  kemar.ears = equalised(std::move(kemar.ears));
  return kemar;
}

class HeadphonesAt : public testing::TestWithParam<int> {};

TEST_P(HeadphonesAt, SoundLikeTheMeasuredHeadFromAllItsDirections) {
  const int rate = GetParam();
  const Kemar kemar = read_kemar();
  ASSERT_EQ(kemar.directions.size(), 710);
  expect_within(compare(hear(kemar.directions, rate), kemar.ears, std::min(20'000.0, 0.42 * rate)),
                {.spectrum_db = 0.5,
                 .level_difference_db = 0.5,
                 .fine_db = 1,
                 .time_difference_us = 10,
                 .envelope_difference_us = 50});
}

INSTANTIATE_TEST_SUITE_P(Rate, HeadphonesAt, testing::Values(48'000, 44'100, 96'000, 22'050),
                         testing::PrintToStringParamName());

// If this fails after a change to the fit, run `make kemar-table`. The limits leave room for
// another processor's rounding to end the search in a slightly different place.
TEST(BuiltInHead, SoundsLikeAFreshFit) {
  std::vector<Vec3> directions;
  for (int step = 0; step <= 180; ++step)
    directions.push_back(sofa_direction(37 * step, step - 90));
  const auto fresh = std::make_shared<Hrtf>(fit_hrtf(KEMAR_SOFA).value());
  expect_within(compare(hear(directions), hear(directions, 48'000, fresh)),
                {.spectrum_db = 0.05,
                 .level_difference_db = 0.07,
                 .fine_db = 0.15,
                 .time_difference_us = 0.5,
                 .envelope_difference_us = 10});
}

}  // namespace
}  // namespace earshot::test
