#include <gmock/gmock.h>

#include "support/concert.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr EntityId door{4};
constexpr Vec3 on_the_left{-1, 0, 0};

/// An occlusion test that gives one answer, and remembers what it was asked.
struct Wall {
  [[nodiscard]] OcclusionTest test() {
    return [this](std::span<HearingQuery> queries) {
      batches.push_back(queries.size());
      for (HearingQuery& query : queries) {
        asked[std::string{query.name}] = query;
        if (query.name != "open") query.answer = answer;
      }
    };
  }

  Hearing answer;
  std::vector<std::size_t> batches;
  std::map<std::string, HearingQuery> asked;
};

class Occlusion : public testing::Test {
 protected:
  Occlusion() {
    game.files->add("level", float_wav(Signal(48'000, 0.5)));
    game.files->add("open", float_wav(sine(300, 1, 48'000, 0.25)));
    game.files->add("high", float_wav(sine(5000, 1)));
  }
  [[nodiscard]] View latest() const {
    return ann.left_by_the_clock(game.now() - 110ms, game.now() - 10ms);
  }

  Wall on_server, on_client;
  Concert game{{.performances = {.allowed = true}, .occlusion = on_server.test()}};
  Player& ann = game.join(
      {.client = {.loading = Loading::in_step, .bank = tones(), .occlusion = on_client.test()}});
};

TEST_F(Occlusion, BothTestsLearnWhatTheyJudgeAndGetAllThatIsDueInOneCall) {
  on_server.answer = {.volume = 0.64F};
  game.server->place_entity(door, on_the_left);
  const SoundId sound = game.play("high", {.on = door, .loop = true, .bus = Bus{7}});
  game.play("open", {.at = on_the_left, .loop = true});
  for (int i = 0; i < 48; ++i) game.play("level", {.at = on_the_left, .volume = 0, .loop = true});
  game.play("level", {.volume = 0, .loop = true});
  game.play("level", {.at = on_the_left, .volume = 0, .loop = true, .through_walls = true});
  game.wait(2s);
  EXPECT_NEAR(fit_tone(latest(), 5000).level, 0.32, 0.005);
  EXPECT_NEAR(fit_tone(latest(), 300).level, 0.25, 0.005);
  EXPECT_THAT(on_server.batches.size(), testing::AnyOf(10, 11));
  EXPECT_THAT(on_client.batches.size(), testing::AnyOf(19, 20, 21));
  for (Wall* wall : {&on_server, &on_client}) {
    EXPECT_THAT(wall->batches, testing::Each(50));
    const HearingQuery& query = wall->asked.at("high");
    EXPECT_EQ(query.at, on_the_left);
    EXPECT_EQ(query.entity, door);
    EXPECT_EQ(query.bus, Bus{7});
    EXPECT_EQ(query.sound, wall == &on_server ? sound : SoundId{});
  }
}

TEST_F(Occlusion, TheVolumesMultiplyAndTheLowerCutoffWins) {
  game.play("high", {.at = on_the_left, .loop = true});
  const auto level = [&](Hearing server, Hearing client) {
    on_server.answer = server;
    on_client.answer = client;
    game.wait(1s);
    return fit_tone(latest(), 5000).level;
  };
  EXPECT_NEAR(level({.volume = 0.64F}, {.volume = 0.5F}), 0.16, 1e-3);
  EXPECT_NEAR(level({.volume = NAN}, {.cutoff = NAN}), 0.16, 1e-3);
  EXPECT_NEAR(level({}, {.volume = INFINITY, .cutoff = INFINITY}), 0.5, 1e-3);
  EXPECT_LT(level({}, {.audible = false}), 1e-6);
  EXPECT_LT(level({}, {.cutoff = -INFINITY}), 1e-3);
  const double muffled = level({.cutoff = 1250}, {});
  EXPECT_LT(muffled, 0.05);
  EXPECT_NEAR(level({.cutoff = 1250}, {.cutoff = 2500}), muffled, 1e-4);
  EXPECT_NEAR(level({.cutoff = 2500}, {.cutoff = 1250}), muffled, 1e-4);
}

TEST_F(Occlusion, AMergedLoopIsFilteredAsAnyOtherIs) {
  on_client.answer = {.cutoff = 1250};
  std::vector<double> levels;
  for (const bool merged : {false, true}) {
    const SoundId sound =
        game.play("high", {.at = on_the_left, .loop = true, .merged_loop = merged});
    game.wait(1s);
    levels.push_back(fit_tone(latest(), 5000).level);
    game.server->stop(sound);
  }
  EXPECT_NEAR(levels[1], levels[0], 1e-3);
}

TEST_F(Occlusion, AClientsTestHoldsFromTheFirstSampleOfEveryKindOfSound) {
  const SoundIndex index = game.server->precache("level").value();
  ann.client->place_entity(door, on_the_left);
  game.wait(1s);
  const std::vector<std::function<void()>> starts{
      [&] { game.play("level", {.at = on_the_left}); },
      [&] { game.play("level", {.at = on_the_left, .delay = 1300ms}); },
      [&] { game.server->stop(game.play("level", {.at = on_the_left, .merged_loop = true}), 2s); },
      [&] {
        const auto key = static_cast<PredictionKey>(game.now().count());
        EXPECT_TRUE(ann.client->predict(key, "level", {.at = on_the_left}));
      },
      [&] { EXPECT_TRUE(ann.client->play_event(door, {EntityEvent::attack, index}, game.now())); }};
  for (const auto& start : starts) {
    for (const float volume : {0.0F, 0.2F}) {
      on_client.answer = {.volume = volume};
      const Time began = game.now();
      start();
      game.wait(2550ms);
      EXPECT_NEAR(peak(ann.left_by_the_clock(began, game.now() - 10ms)), volume / 2, volume / 10)
          << &start - starts.data();
    }
  }
}

TEST_F(Occlusion, BothTestsJudgePerformers) {
  const Player& bob =
      game.join({.at = {0, 1, 0}, .client = {.loading = Loading::in_step, .bank = tones()}});
  game.server->set_player_entity(bob.id, door);
  on_client.answer = {.audible = false};
  ASSERT_TRUE(bob.client->performer().play(drone(81)));
  game.wait(2s);
  EXPECT_EQ(peak(ann.left_by_the_clock(0s, 1900ms)), 0);
  on_client.answer = {};
  game.wait(1s);
  const double open = game.level(ann, 81);
  EXPECT_GT(open, near_level / 2);
  on_server.answer = {.volume = 0.64F};
  on_client.answer = {.volume = 0.5F};
  game.wait(1s);
  EXPECT_NEAR(game.level(ann, 81) / open, 0.32, 0.01);
  on_client.answer = {.cutoff = 100};
  game.wait(1s);
  EXPECT_LT(game.level(ann, 81) / open, 0.05);
  for (Wall* wall : {&on_server, &on_client}) {
    const HearingQuery& query = wall->asked.at("");
    EXPECT_EQ(query.performer, bob.id);
    EXPECT_EQ(query.entity, door);
    EXPECT_EQ(query.bus, Bus::performance);
  }
}

TEST(OcclusionOptions, QueriesAreInTheHostsSpace) {
  constexpr Space space{.units_per_metre = 32, .right = {0, -1, 0}, .ahead = {1, 0, 0}};
  Wall on_server;
  Wall on_client;
  Game game{{.space = space, .occlusion = on_server.test()}};
  game.join(
      {.at = {32, 0, 0},
       .client = {.space = space, .loading = Loading::in_step, .occlusion = on_client.test()}});
  game.files->add("open", float_wav(sine(300, 1)));
  game.play("open", {.at = Vec3{64, 96, 0}});
  game.wait(100ms);
  for (Wall* wall : {&on_server, &on_client}) {
    const HearingQuery& query = wall->asked.at("open");
    EXPECT_THAT((std::array{query.listener, query.at}),
                ElementsAre(Vec3{32, 0, 0}, Vec3{64, 96, 0}));
  }
}

TEST(OcclusionOptions, AServerTakesOnlyOneFormOfTheTest) {
  const auto server = Server::create({.send = [](auto...) {},
                                      .hearing = [](auto...) { return Hearing{}; },
                                      .occlusion = [](auto) {}});
  EXPECT_THAT(server.error().message, HasSubstr("not both"));
}

}  // namespace
}  // namespace earshot::test
