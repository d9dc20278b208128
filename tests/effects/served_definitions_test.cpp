// Defined sounds that a server plays: draws, lengths, parameters, reloading and saves.

#include <gmock/gmock.h>

#include "support/defined_game.hpp"
#include "support/disk.hpp"
#include "support/paths.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

constexpr LinkConditions lossy{.latency = 20ms, .loss = 0.1};

constexpr const char* engine = R"(
    [sound.engine]
    loop = true
    layer = [{file = "200.wav", volume = {by = "rpm", points = [[800, 1], [3000, 0]]}},
             {file = "300.wav", volume = {by = "rpm", points = [[800, 0], [3000, 1]]}},
             {file = "500.wav", volume = {by = "tilt", points = [[-1, 0], [0, 1]]}}])";

/// The height of each pulse.
std::vector<float> pulses(View signal) {
  std::vector<float> heights;
  for (std::size_t i = 1; i < signal.size(); ++i) {
    if (signal[i] < 0.01F) continue;
    if (signal[i - 1] < 0.01F) heights.push_back(0);
    heights.back() = std::max(heights.back(), signal[i]);
  }
  return heights;
}

TEST(Draws, AreTheSameForEveryoneOverTenThousandPlaysOnALossyLink) {
  constexpr int rate = 8000, plays = 10'000;
  DefinedGame game{R"(sound.shot = {files = ["1.wav", "2.wav", "4.wav"], volume = [0.8, 1]})"};
  for (const int height : {1, 2, 4})
    game.files->add(std::to_string(height) + ".wav",
                    float_wav(Signal(24, 0.1F * static_cast<float>(height)), rate));
  game.tick = 32ms;  // One block, so that each predicted shot is heard apart.
  const auto enter = [&]() -> Player& {
    return game.enter(
        {.link = lossy, .client = {.rate = rate, .buffer = 300ms, .loading = Loading::in_step}});
  };
  const Player& shooter = enter();
  const Player& witness = enter();
  const Player* latecomer = nullptr;
  game.wait(64 * game.tick);
  for (int count = 0; count < plays; ++count) {
    if (count == plays / 2) latecomer = &enter();
    const auto key = static_cast<PredictionKey>(3 * count);
    ASSERT_TRUE(shooter.client->predict(key, "shot"));
    game.play("shot", {.predicted = Prediction{shooter.id, key}});
    game.wait(game.tick);
  }
  game.wait(1s);

  const std::vector<float> fired = pulses(shooter.left_by_the_clock(0s, game.now()));
  ASSERT_EQ(fired.size(), plays);
  const auto same = testing::FloatNear(1e-5F);
  EXPECT_THAT(pulses(witness.left_by_the_clock(0s, game.now())), testing::Pointwise(same, fired));
  // A new client's clock settles within its first two seconds.
  const std::vector<float> late = pulses(latecomer->left_by_the_clock(165s, game.now()));
  ASSERT_GT(late.size(), 4500);
  EXPECT_THAT(late,
              testing::Pointwise(same, std::vector(fired.end() - std::ssize(late), fired.end())));

  const auto variant = [](float height) { return std::lround(std::log2(height / 0.09F)); };
  EXPECT_EQ(std::ranges::adjacent_find(fired, {}, variant), fired.end());
  EXPECT_NEAR(static_cast<double>(std::ranges::count(fired, 1, variant)), plays / 3.0, 200);
  EXPECT_GT(std::set(fired.begin(), fired.end()).size(), 5000);
}

TEST(Draws, APlayerWhoJoinsOrReconnectsHearsTheSameOne) {
  DefinedGame game{
      R"(sound.hum = {files = ["200.wav", "700.wav"], pitch = [0.5, 2], loop = true})"};
  Player& ann = game.enter();
  for (const int key : {1, 2, 3}) {
    game.server->stop_all();
    game.reconnect(ann);
    game.wait(200ms);
    ASSERT_TRUE(ann.client->predict(PredictionKey(key), "hum"));
    game.wait(200ms);
    const double predicted = hertz_in(game.lately(ann));
    game.play("hum", {.predicted = Prediction{ann.id, PredictionKey(key)}});
    game.wait(1300ms);
    const Player& bob = game.enter();
    game.wait(500ms);
    EXPECT_GT(predicted, 99);
    EXPECT_NEAR(hertz_in(game.lately(bob)) / predicted, 1, 0.003);
  }
}

TEST(Draws, CostAtMostTwoBytesEach) {
  const auto bytes_for = [](const char* name) {
    DefinedGame game{R"(sound.varies = {files = ["200.wav", "300.wav"], pitch = [0.9, 1.1]})"};
    const Player& ann = game.enter();
    game.play(name);
    game.wait(10s);
    const std::size_t before = ann.bytes();
    for (int count = 0; count < 200; ++count) {
      game.play(name, {.at = Vec3{1, 2, 0}});
      game.wait(50ms);
    }
    return ann.bytes() - before;
  };
  const std::size_t plain = bytes_for("200.wav");
  EXPECT_THAT(bytes_for("varies"), testing::AllOf(testing::Gt(plain), testing::Le(plain + 400)));
}

TEST(ServedDefinitions, ASoundEndsWithItsLongestLayerAtItsSlowest) {
  DefinedGame game{R"(
      sound.late.layer = [{file = "200.wav"}, {file = "300.wav", pitch = 2, delay = 1.5}]
      sound.bent = {file = "200.wav", pitch = {by = "rpm", points = [[0, 2], [1, 0.25], [2, 1]]}}
      sound.chosen.files = {by = "surface", choices = [{from = 0, files = ["200.wav"]},
                                                       {from = 1, files = ["long.wav"]}]}
      sound.given.file = "missing.wav")"};
  ASSERT_TRUE(game.server->set_length("long.wav", 3s));
  ASSERT_TRUE(game.server->set_length("given", 5s));
  for (const auto& [name, length] :
       {std::pair{"late", 2s}, {"bent", 4s}, {"chosen", 3s}, {"given", 5s}}) {
    const SoundId sound = game.play(name);
    game.wait(length);
    EXPECT_TRUE(game.server->is_playing(sound)) << name;
    game.wait(50ms);
    EXPECT_FALSE(game.server->is_playing(sound)) << name;
  }
  EXPECT_THAT(game.problems, testing::IsEmpty());
}

TEST(ServedDefinitions, TheServerEndsADrawnSoundWhenItsPlayersDo) {
  DefinedGame game{R"(sound.ring = {files = ["200.wav", "short.wav"], pitch = [0.5, 2]})"};
  game.files->add("short.wav", float_wav(sine(300, 0.3)));
  const Player& ann = game.enter();
  for (int count = 0; count < 6; ++count) {
    const SoundId sound = game.play("ring");
    while (game.server->is_playing(sound)) game.wait(50ms);
    const Time ended = game.now() - 50ms;
    game.wait(300ms);
    EXPECT_GT(peak(ann.left(ended - 60ms, ended)), 0.05);
    EXPECT_LT(peak(ann.left(ended + 2ms, ended + 100ms)), 1e-4);
  }
}

TEST(ServedDefinitions, MistakesAreReportedWithTheirCause) {
  const auto files = tone_files();
  files->add("sounds.toml", "[sound.a]\nfile = \"200.wav\"\nrnage = 3");
  const auto refused = Server::create(
      {.send = [](auto...) {}, .mounts = mounts_of(files), .definitions = "sounds.toml"});
  EXPECT_THAT(refused.error().message, HasSubstr("rnage"));

  DefinedGame game{R"(sound.step.files = ["200.wav", "gone.wav"])"};
  EXPECT_THAT(game.server->play("step", {.relative = true}).error().message, HasSubstr("relative"));
  for (int count = 0; count < 5; ++count) game.play("step");
  ASSERT_EQ(game.problems.size(), 1);
  EXPECT_THAT(game.problems[0].message, HasSubstr("gone.wav"));
  EXPECT_EQ(game.files->opens("200.wav"), 1);
}

TEST(ServedDefinitions, ACooldownDropsAPlayAndCancelsItsPrediction) {
  DefinedGame game{R"(sound.cry = {file = "200.wav", cooldown = 2})"};
  const Player& ann = game.enter();
  const SoundOptions mine{.on = EntityId{1}, .unplaced = true};
  EXPECT_TRUE(game.server->is_playing(game.play("cry", mine)));
  EXPECT_TRUE(game.server->is_playing(game.play("cry", {.on = EntityId{2}, .unplaced = true})));
  game.wait(1500ms);

  ASSERT_TRUE(ann.client->predict(PredictionKey{1}, "cry"));
  game.wait(150ms);
  EXPECT_NEAR(game.level(ann, 200), 0.1, 1e-3);
  SoundOptions predicted = mine;
  predicted.predicted = {ann.id, PredictionKey{1}};
  EXPECT_EQ(game.play("cry", predicted), SoundId{});
  game.wait(350ms);
  EXPECT_EQ(peak(game.lately(ann)), 0);
  EXPECT_TRUE(game.server->is_playing(game.play("cry", mine)));
}

TEST(ServedDefinitions, AnEventInASnapshotPlaysADefinedSound) {
  DefinedGame game{R"(sound.hit = {files = ["200.wav", "700.wav"], pitch = [0.9, 1.1]})"};
  const std::array players{&game.enter(), &game.enter()};
  game.wait(1s);
  game.server->raise_event(EntityId{1}, {EntityEvent::attack, game.server->index("hit").value()});
  game.wait(50ms);
  for (const Player* player : players) {
    ASSERT_TRUE(player->client->play_event(
        EntityId{1}, game.server->event_for(player->id, EntityId{1}), 1s, {.unplaced = true}));
  }
  game.wait(500ms);
  EXPECT_GT(hertz_in(game.lately(*players[0])), 179);
  EXPECT_NEAR(hertz_in(game.lately(*players[0])), hertz_in(game.lately(*players[1])), 0.1);
}

TEST(ServedDefinitions, StopAllAndAPauseFollowTheTreeOfBuses) {
  DefinedGame game{R"(
      bus = {guns = {parent = "effects"}, menus = {parent = "interface"}}
      sound.gun = {file = "200.wav", loop = true, bus = "guns"}
      sound.menu = {file = "300.wav", loop = true, bus = "menus"})"};
  const Player& ann = game.enter();
  EXPECT_EQ(game.server->bus("guns"), ann.client->bus("guns").value());
  EXPECT_EQ(game.server->bus("nothing"), std::nullopt);
  const SoundId gun = game.play("gun");
  game.play("menu");
  game.server->set_paused(true);
  game.wait(500ms);
  EXPECT_LT(game.level(ann, 200), 1e-4);
  EXPECT_NEAR(game.level(ann, 300), 0.1, 1e-3);
  game.server->set_paused(false);
  game.wait(500ms);

  game.server->stop_all(Bus{99});
  EXPECT_TRUE(game.server->is_playing(gun));
  game.server->stop_all(Bus::effects, 1s);
  game.play("500.wav", {.loop = true});
  game.wait(1500ms);
  EXPECT_NEAR(fit_tone(ann.left(1450ms, 1550ms), 200).level, 0.05, 0.002);
  EXPECT_LT(game.level(ann, 200), 1e-4);
  EXPECT_NEAR(game.level(ann, 300), 0.1, 1e-3);
  EXPECT_NEAR(game.level(ann, 500), 0.1, 1e-3);
  game.server->stop_all();
  game.wait(300ms);
  EXPECT_EQ(peak(game.lately(ann)), 0);
}

TEST(ServedParameters, AreStateThatSurvivesLossAndReachesLateJoiners) {
  DefinedGame game{engine};
  Player& ann = game.enter({.link = lossy});
  const SoundId motor = game.play("engine", {.parameters = {{"rpm", 1350}, {"tilt", -0.5F}}});
  game.wait(1s);
  EXPECT_NEAR(game.level(ann, 200), 0.075, 1e-3);
  EXPECT_NEAR(game.level(ann, 500), 0.05, 1e-3);

  ann.set_link({.latency = 20ms, .loss = 1});
  game.server->set_parameter(motor, "rpm", 2450);
  game.server->set_parameter(motor, "rpm", NAN);
  game.wait(300ms);
  ann.set_link(lossy);
  const Player& bob = game.enter();
  game.wait(1500ms);
  for (const Player* player : std::array<const Player*, 2>{&ann, &bob}) {
    EXPECT_NEAR(game.level(*player, 300), 0.075, 1e-3);
    EXPECT_NEAR(game.level(*player, 500), 0.05, 1e-3);
  }
}

TEST(ServedParameters, CostNothingUnlessTheRoundedValueOfAUsedOneChanges) {
  const auto bytes_with = [](const char* name, float step) {
    DefinedGame game{engine};
    const Player& ann = game.enter();
    const SoundId motor = game.play("engine", {.parameters = {{"rpm", 1000}}});
    for (int tick = 0; tick < 40; ++tick) {
      game.server->set_parameter(motor, name, 1000 + step * static_cast<float>(tick));
      game.wait(50ms);
    }
    return ann.bytes();
  };
  const std::size_t steady = bytes_with("rpm", 0);
  EXPECT_EQ(bytes_with("rpm", 0.01F), steady);
  EXPECT_EQ(bytes_with("unused", 10), steady);
  EXPECT_GT(bytes_with("rpm", 10), steady);
}

TEST(ServedParameters, EightMovingVehiclesCostUnderThreeKilobytesAtThirtyTicks) {
  DefinedGame game{engine};
  game.tick = Time{33'333};
  const Player& ann = game.enter();
  std::vector<SoundId> motors;
  for (int car = 0; car < 8; ++car) motors.push_back(game.play("engine", {.on = EntityId(car)}));
  for (int tick = 0; tick < 270; ++tick) {
    for (int car = 0; car < 8; ++car) {
      const float angle = 0.01F * static_cast<float>(tick) + 2.4F * static_cast<float>(car);
      game.server->place_entity(EntityId(car), Vec3{std::cos(angle), std::sin(angle), 0} * 40);
      game.server->set_parameter(motors[car], "rpm", 800 + 8 * static_cast<float>(tick));
    }
    game.wait(game.tick);
  }
  EXPECT_LT(game.server->stats(ann.id).value_or(PlayerStats{}).bytes_per_second, 3000);
  EXPECT_GT(rms(game.lately(ann)), 1e-4);
  EXPECT_GT(game.level(ann, 300), 4 * game.level(ann, 200));
}

TEST(ServerReload, RunningSoundsTakeTheChangesThatTheHostLeftOpen) {
  DefinedGame game{R"(sound.hum = {file = "200.wav", loop = true, range = 20, min_distance = 19})"};
  const Player& ann = game.enter({.at = {0, -200, 0}});
  const SoundId hum = game.play("hum", {.at = Vec3{}});
  const SoundId own_range = game.play("hum", {.at = Vec3{}, .loop = true, .range = 30});
  game.wait(1s);
  EXPECT_EQ(peak(game.lately(ann)), 0);

  const std::string far =
      R"(sound.hum = {file = "200.wav", range = 900, min_distance = 800, bus = "movie")";
  game.edit(far + ", loop = true}");
  ASSERT_TRUE(game.server->reload());
  ASSERT_TRUE(ann.client->reload());
  game.wait(1s);
  EXPECT_NEAR(game.level(ann, 200), 0.1 * std::sqrt(0.5), 0.002);
  EXPECT_EQ(game.server->reach_of(own_range).value_or(Reach{}).range, 30);

  game.edit("[sound.hum");
  EXPECT_THAT(game.server->reload("SOUNDS.toml").error().message, HasSubstr("sounds.toml"));
  game.server->stop_all(Bus::effects);
  game.wait(500ms);
  EXPECT_GT(game.level(ann, 200), 0.05);

  game.edit(far + "}");
  ASSERT_TRUE(game.server->reload("sounds.toml"));
  ASSERT_TRUE(ann.client->reload());
  game.wait(1s);
  EXPECT_GT(rms(ann.left(2800ms, 2990ms)), 0.04) << "the last repeat was cut short";
  EXPECT_EQ(peak(game.lately(ann)), 0);
  EXPECT_FALSE(game.server->is_playing(hum));
  EXPECT_TRUE(game.server->is_playing(own_range));
  EXPECT_THAT(ann.problems, testing::IsEmpty());
}

TEST(ServerReload, AFileThatHasChangedMovesTheEnd) {
  DefinedGame game{R"(sound.ring.file = "200.wav")"};
  const std::array sounds{game.play("ring"), game.play("200.wav")};
  const SoundId untouched = game.play("300.wav");
  game.wait(500ms);
  for (const char* name : {"200.wav", "300.wav"}) game.files->add(name, float_wav(sine(200, 2)));
  ASSERT_TRUE(game.server->reload("200.wav"));
  game.wait(1500ms);
  EXPECT_FALSE(game.server->is_playing(untouched));
  for (const SoundId sound : sounds) EXPECT_TRUE(game.server->is_playing(sound));
  game.wait(50ms);
  for (const SoundId sound : sounds) EXPECT_FALSE(game.server->is_playing(sound));
  EXPECT_EQ(game.server->reload("../x").error().code, Errc::bad_name);
}

TEST(ServerReload, AClientThatKeepsOtherDefinitionsIsTold) {
  DefinedGame game{R"(sound.ring.file = "200.wav")"};
  const Player& ann = game.enter({.link = lossy});
  game.wait(5s);
  EXPECT_THAT(ann.problems, testing::IsEmpty());
  game.edit(R"(sound.ring.file = "300.wav")");
  ASSERT_TRUE(game.server->reload());
  game.wait(5s);
  ASSERT_EQ(ann.problems.size(), 1);
  EXPECT_THAT(ann.problems[0].message, HasSubstr("definitions"));
}

TEST(DefinedSaves, HoldTheDrawsTheirSequencesTheParametersAndTheTimeScale) {
  const std::string definitions = engine + std::string{R"(
      [sound.hum]
      file = "700.wav"
      pitch = [1.5, 4]
      loop = true)"};
  const auto hums_of = [](DefinedGame& game) {
    const Player& player = game.enter();
    game.wait(500ms);
    EXPECT_NEAR(game.level(player, 150), 0.075, 0.003);
    game.server->stop({0, 1});
    std::vector<double> hertz;
    for (int count = 0; count < 3; ++count) {
      game.wait(500ms);
      hertz.push_back(hertz_in(game.lately(player)));
      game.server->stop_all();
      game.play("hum");
    }
    return hertz;
  };
  DefinedGame first{definitions};
  first.server->set_parameter(first.play("engine"), "rpm", 2450);
  first.server->stop(first.play("hum"));
  first.play("hum");
  first.server->set_time_scale(0.5F);
  first.wait(1s);
  const auto saved = first.server->save(first.now());

  if (const char* path = std::getenv("EARSHOT_WRITE_SAVE"))  // To make a new version's fixture.
    TemporaryFolder{}.write(path, Blob(saved.begin(), saved.end()));
  const std::vector<double> expected = hums_of(first);
  EXPECT_GT(std::abs(expected[1] - expected[0]), 5);

  const Blob stored = read_blob(source_path("tests/fixtures/version-3-defined.save"));
  for (const auto& bytes : {saved, std::vector<std::uint8_t>(stored.begin(), stored.end())}) {
    DefinedGame second{definitions};
    ASSERT_TRUE(second.server->restore(bytes, second.now()));
    EXPECT_EQ(second.server->save(second.now()), saved);
    EXPECT_THAT(hums_of(second), testing::Pointwise(testing::DoubleNear(0.5), expected));
  }
}

TEST(DefinedSaves, OpenAfterTheirDefinitionsHaveChangedOrGone) {
  DefinedGame first{engine +
                    std::string{"\n[sound.hum]\nfiles = ['200.wav', '300.wav']\nloop = true"}};
  const SoundId motor = first.play("engine", {.parameters = {{"rpm", 900}}});
  const SoundId hum = first.play("hum");
  first.wait(5s);
  const auto saved = first.server->save(first.now());

  DefinedGame second{R"(sound.engine = {file = "700.wav", loop = true, bus = "movie"})"};
  const Player& ann = second.enter();
  ASSERT_TRUE(second.server->restore(saved, second.now()));
  second.wait(500ms);
  EXPECT_NEAR(rms(second.lately(ann)) * std::sqrt(2), second.level(ann, 700), 1e-4);
  EXPECT_NEAR(second.level(ann, 700), 0.1, 1e-3);
  ASSERT_EQ(second.problems.size(), 1);
  EXPECT_THAT(second.problems[0].message, HasSubstr("hum"));
  second.server->stop_all(Bus::movie);
  EXPECT_FALSE(second.server->is_playing(motor));
  EXPECT_TRUE(second.server->is_playing(hum));
}

}  // namespace
}  // namespace earshot::test
