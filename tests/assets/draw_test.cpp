#include "assets/definitions/draw.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace earshot::test {
namespace {

using Choice = LayerDefinition::Choice;
using Order = LayerDefinition::Order;
using testing::DoubleNear;
using testing::ElementsAre;

Choice choice_of(std::size_t count, std::vector<float> weights = {}) {
  return {.files = std::vector(count, AssetName::parse("a.wav").value()),
          .weights = std::move(weights)};
}

/// A run of plays, as the server draws them.
std::vector<Draw> plays(const SoundDefinition& sound, std::size_t count,
                        std::uint64_t entropy = 0) {
  std::vector<Draw> draws;
  for (std::optional<Draw> last; draws.size() < count; draws.push_back(*last))
    last = next_draw(sound, last, entropy++);
  return draws;
}

std::vector<std::size_t> variants(const SoundDefinition& sound, const std::vector<Draw>& draws,
                                  std::size_t layer = 0, std::size_t choice = 0) {
  std::vector<std::size_t> all;
  all.reserve(draws.size());
  for (const Draw draw : draws)
    all.push_back(draw_variant(sound, layer, sound.layers[layer].choices[choice], draw));
  return all;
}

std::vector<double> shares(const Choice& choice) {
  const SoundDefinition sound{.layers = {{.choices = {choice}}}};
  std::vector<double> counts(choice.files.size());
  for (const std::size_t variant : variants(sound, plays(sound, 40'000)))
    counts.at(variant) += 1.0 / 40'000;
  return counts;
}

RC_GTEST_PROP(Draws, NoChoiceOfAnyLayerPlaysAFileTwiceRunning, (std::uint64_t entropy)) {
  SoundDefinition sound;
  sound.layers.resize(*rc::gen::inRange<std::size_t>(1, SoundDefinition::most_layers + 1));
  for (LayerDefinition& layer : sound.layers) {
    layer.choices.resize(*rc::gen::inRange<std::size_t>(1, 4));
    for (Choice& choice : layer.choices) choice = choice_of(*rc::gen::inRange<std::size_t>(3, 9));
  }
  const std::vector<Draw> draws = plays(sound, 50, entropy);
  for (std::size_t layer = 0; layer < sound.layers.size(); ++layer) {
    for (std::size_t choice = 0; choice < sound.layers[layer].choices.size(); ++choice) {
      const auto played = variants(sound, draws, layer, choice);
      RC_ASSERT(std::ranges::adjacent_find(played) == played.end());
      RC_ASSERT(std::ranges::max(played) < sound.layers[layer].choices[choice].files.size());
    }
  }
}

RC_GTEST_PROP(Draws, NoWeightsMakeAFilePlayTwiceRunning, (std::uint64_t entropy)) {
  std::vector<float> weights(*rc::gen::inRange<std::size_t>(2, 9));
  for (float& weight : weights) weight = static_cast<float>(*rc::gen::inRange(1, 101));
  const SoundDefinition sound{.layers = {{.choices = {choice_of(weights.size(), weights)}}}};
  const auto played = variants(sound, plays(sound, 100, entropy));
  RC_ASSERT(std::ranges::adjacent_find(played) == played.end());
}

TEST(Draws, EightLayersOfTwoFilesAllAlternate) {
  const SoundDefinition sound{.layers = std::vector(8, LayerDefinition{.choices = {choice_of(2)}})};
  const std::vector<Draw> draws = plays(sound, 2000);
  for (std::size_t layer = 0; layer < sound.layers.size(); ++layer) {
    const auto played = variants(sound, draws, layer);
    EXPECT_EQ(std::ranges::adjacent_find(played), played.end());
  }
}

TEST(Draws, WeightsAreTheChancesAmongTheFilesThatDidNotJustPlay) {
  const auto near = [](double share) { return DoubleNear(share, 0.012); };
  EXPECT_THAT(shares(choice_of(4)), testing::Each(near(0.25)));
  // In the long run, a file's share goes with its weight times the sum of the others'.
  EXPECT_THAT(shares(choice_of(3, {8, 1, 1})),
              ElementsAre(near(16 / 34.0), near(9 / 34.0), near(9 / 34.0)));
  EXPECT_THAT(shares(choice_of(4, {10, 10, 10, 1})),
              ElementsAre(near(7 / 22.0), near(7 / 22.0), near(7 / 22.0), near(1 / 22.0)));
}

RC_GTEST_PROP(Draws, LayersThatGoInTurnKeepTheirOrderBesideARandomOne, (std::uint64_t entropy)) {
  const std::size_t first = *rc::gen::inRange<std::size_t>(1, 13);
  const std::size_t second = *rc::gen::inRange<std::size_t>(1, 13);
  const SoundDefinition sound{.layers = {{.choices = {choice_of(first)}, .order = Order::in_turn},
                                         {.choices = {choice_of(second)}, .order = Order::in_turn},
                                         {.choices = {choice_of(3)}}}};
  const std::vector<Draw> draws = plays(sound, 300, entropy);
  const auto a = variants(sound, draws, 0), b = variants(sound, draws, 1);
  for (std::size_t play = 0; play < draws.size(); ++play) {
    RC_ASSERT(a[play] == play % first && b[play] == play % second);
    RC_ASSERT(static_cast<int>(draws[play]) < 1 << draw_bits);
  }
  const auto random = variants(sound, draws, 2);
  RC_ASSERT(std::ranges::adjacent_find(random) == random.end());
}

TEST(Draws, RangesAreCoveredEvenlyAndTheSoundsRangeMovesAllLayersTogether) {
  const SoundDefinition sound{
      .layers = {{.choices = {choice_of(1)}, .volume = {0.5F, 1}},
                 {.choices = {choice_of(1)}, .volume = {0.5F, 1}, .pitch = {2, 2}}},
      .pitch = {0.9F, 1.1F}};
  std::vector<double> fifths(5);
  double first_is_louder = 0;
  for (const Draw draw : plays(sound, 20'000)) {
    const DrawnLayer a = draw_layer(sound, 0, draw), b = draw_layer(sound, 1, draw);
    ASSERT_TRUE(a.pitch >= 0.9F && a.pitch <= 1.1F && a.volume >= 0.5F && a.volume <= 1);
    ASSERT_EQ(b.pitch, 2 * a.pitch);
    fifths.at(std::min(4, static_cast<int>((a.pitch - 0.9F) / 0.04F))) += 1.0 / 20'000;
    first_is_louder += a.volume > b.volume ? 1.0 / 20'000 : 0;
  }
  EXPECT_THAT(fifths, testing::Each(DoubleNear(0.2, 0.02)));
  EXPECT_NEAR(first_is_louder, 0.5, 0.02);
}

TEST(Draws, ASoundThatNeverVariesAlwaysDrawsZero) {
  const SoundDefinition sound{
      .layers = {{.choices = {choice_of(1), choice_of(1)},
                  .volume = {.curve = ParameterCurve{.points = {{0, 0.5F}}}}}}};
  EXPECT_FALSE(varies(sound));
  EXPECT_THAT(plays(sound, 10), testing::Each(Draw{}));
}

TEST(Draws, AValueTakesTheLastChoiceThatStartsAtOrBelowIt) {
  const LayerDefinition layer{.choices = {{.from = 0}, {.from = 1}, {.from = 5}}};
  EXPECT_EQ(choose(layer, std::nullopt).from, 0);
  EXPECT_EQ(choose(layer, -9).from, 0);
  EXPECT_EQ(choose(layer, 1).from, 1);
  EXPECT_EQ(choose(layer, 4.9F).from, 1);
  EXPECT_EQ(choose(layer, 99).from, 5);
}

// Saves hold draws and parameters' keys. If this test fails, older saves would sound different.
TEST(Draws, WhatADrawMeansNeverChanges) {
  const SoundDefinition sound{.layers = {{.choices = {choice_of(5), choice_of(3, {1, 2, 5})},
                                          .volume = {0, 1},
                                          .pitch = {1, 2},
                                          .cutoff = {1000, 2000},
                                          .delay = {0, 1}},
                                         {.choices = {choice_of(5)}},
                                         {.choices = {choice_of(3)}, .order = Order::in_turn}},
                              .volume = {1, 2},
                              .pitch = {1, 2},
                              .cutoff = {3000, 4000}};
  const std::vector draws{Draw{0}, Draw{1}, Draw{2}, Draw{77}, Draw{4097}, Draw{16'383}};
  EXPECT_THAT(variants(sound, draws, 0, 0), ElementsAre(4, 0, 2, 3, 2, 0));
  EXPECT_THAT(variants(sound, draws, 0, 1), ElementsAre(2, 0, 2, 2, 2, 0));
  EXPECT_THAT(variants(sound, draws, 1), ElementsAre(1, 2, 0, 0, 1, 3));
  EXPECT_THAT(variants(sound, draws, 2), ElementsAre(0, 1, 2, 2, 2, 0));
  const DrawnLayer first = draw_layer(sound, 0, Draw{77});
  EXPECT_NEAR(first.volume, 0.042229, 1e-5);
  EXPECT_NEAR(first.pitch, 2.288952, 1e-5);
  EXPECT_NEAR(first.cutoff, 1237.243, 0.01);
  EXPECT_NEAR(Seconds{first.delay}.count(), 0.283278, 1e-5);
  EXPECT_NEAR(draw_layer(sound, 1, Draw{77}).cutoff, 3596.162, 0.01);
  EXPECT_EQ(parameter_key("rpm"), ParameterKey{62222});
}

}  // namespace
}  // namespace earshot::test
