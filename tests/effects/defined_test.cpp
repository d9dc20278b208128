// Defined sounds on one client: layers, variants, parameters, caps, captions and reloading.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/listening.hpp"
#include "support/solo.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;

class Defined : public testing::Test {
 protected:
  struct Shown {
    std::string text;
    Caption caption;
  };

  Client& define(const std::string& text) {
    files->add("sounds.toml", text);
    ClientOptions options{.definitions = "sounds.toml"};
    options.on_caption = [this](const Caption& caption) {
      captions.push_back({std::string{caption.text}, caption});
    };
    return solo.emplace(files, options).client;
  }
  ClientSoundId play(const char* name, const SoundOptions& options = {}) {
    return alone().client.play(name, options).value();
  }
  Solo& alone() { return solo.value(); }
  void wait(Time duration) { alone().wait(duration); }
  [[nodiscard]] double level(double hertz, int ear = 0) { return alone().level(hertz, ear); }
  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> all;
    for (const Shown& shown : captions) all.push_back(shown.text);
    return all;
  }

  std::shared_ptr<MemoryFiles> files = tone_files();
  std::vector<Shown> captions;
  std::optional<Solo> solo;
};

TEST_F(Defined, LayersPlayTogetherEachWithItsOwnDelayPitchAndFilter) {
  files->add("step.wav", float_wav(Signal(48, 0.5F)));
  Client& client = define(R"(
      [sound.all]
      volume = 0.5
      layer = [{files = ["200.wav"], pitch = 2}, {files = ["8000.wav"], cutoff = 800},
               {files = ["missing.wav"]}, {files = ["step.wav"], delay = 1.5}])");
  const ClientSoundId sound = play("ALL", {.volume = 2});
  wait(400ms);
  EXPECT_NEAR(level(400), 0.1, 1e-4);
  EXPECT_NEAR(decibels(level(8000) / 0.1), -41.7, 0.2);
  wait(1s);
  EXPECT_TRUE(client.is_playing(sound));
  wait(200ms);
  EXPECT_FALSE(client.is_playing(sound));
  EXPECT_EQ(onset(alone().left(1100ms, 1600ms)), 19'200);
  EXPECT_EQ(alone().problems.size(), 1);
}

TEST_F(Defined, VariantsNeverRepeatAndAParameterChoosesAmongThem) {
  Client& client = define(R"(
      [sound.step.files]
      by = "surface"
      choices = [{from = 0, files = ["200.wav", "300.wav", "500.wav"]}, {from = 1, files = ["700.wav"]}])");
  const auto step = [&] {
    const ClientSoundId sound = play("step", {.on = EntityId{1}, .unplaced = true});
    wait(120ms);
    const int heard =
        std::ranges::max({200, 300, 500, 700}, {}, [&](int hertz) { return level(hertz); });
    client.stop(sound);
    return heard;
  };
  std::vector<int> steps(30);
  std::ranges::generate(steps, step);
  EXPECT_EQ(std::ranges::adjacent_find(steps), steps.end());
  EXPECT_THAT(std::set(steps.begin(), steps.end()), ElementsAre(200, 300, 500));
  client.set_parameter(EntityId{1}, "surface", 1);
  EXPECT_EQ(step(), 700);
}

constexpr const char* engine = R"(
    [sound.engine]
    loop = true
    [[sound.engine.layer]]
    files = ["200.wav"]
    volume = { by = "rpm", points = [[800, 1], [3000, 0]] }
    [[sound.engine.layer]]
    files = ["500.wav"]
    volume = { by = "rpm", points = [[800, 0], [3000, 1]] }
    pitch = { by = "rpm", points = [[1900, 1], [3000, 2]] })";

TEST_F(Defined, TheNearestValueOfAParameterDrivesTheCurves) {
  Client& client = define(engine);
  client.place_entity(EntityId{1}, {-1, 0, 0});
  const ClientSoundId sound = play("engine", {.on = EntityId{1}});
  wait(300ms);
  EXPECT_NEAR(level(200), 0.1, 1e-4);
  client.set_parameter("rpm", 1900);
  wait(300ms);
  EXPECT_NEAR(level(200), 0.05, 1e-4);
  EXPECT_NEAR(level(500), 0.05, 1e-4);
  client.set_parameter(EntityId{1}, "rpm", 5000);
  wait(400ms);
  EXPECT_NEAR(level(1000), 0.1, 1e-4);
  client.set_parameter(sound, "rpm", 0);
  wait(400ms);
  EXPECT_NEAR(level(200), 0.1, 1e-4);
  EXPECT_LT(sharpest_bend(alone().left(10ms, 1400ms)), no_click);
}

TEST_F(Defined, DistanceIsAParameterAndASoundCanHaveItsOwnFalloff) {
  Client& client = define(R"(
      [sound.gun]
      loop = true
      falloff = [[0, 1], [100, 0.5], [200, 0]]
      layer = [{files = ["200.wav"], volume = {by = "distance", points = [[10, 1], [50, 0]]}},
               {files = ["300.wav"], volume = {by = "distance", points = [[10, 0], [50, 1]]}}])");
  play("gun", {.at = Vec3{}});
  for (const auto& [metres, near, far] :
       {std::tuple{10.0F, 0.095, 0.0}, {30.0F, 0.0425, 0.0425}, {150.0F, 0.0, 0.025}}) {
    client.set_listener({.at = {metres, 0, 0}});
    wait(300ms);
    EXPECT_NEAR(level(200), near, 1e-4) << metres;
    EXPECT_NEAR(level(300), far, 1e-4) << metres;
  }
}

TEST_F(Defined, ACapStealsByItsRule) {
  for (const auto& [rule, kept] : {std::pair{"oldest", std::array{300, 400}},
                                   {"quietest", {200, 400}},
                                   {"none", {200, 300}}}) {
    define(fmt::format("sound.shot = {{files = ['200.wav'], cap = 2, steal = '{}'}}", rule));
    for (const auto& [pitch, volume] : {std::pair{1.0F, 1.0F}, {1.5F, 0.5F}, {2.0F, 1.0F}}) {
      play("shot", {.volume = volume, .pitch = pitch});
      wait(50ms);
    }
    wait(100ms);
    for (const int hertz : {200, 300, 400})
      EXPECT_EQ(level(hertz) > 0.01, std::ranges::count(kept, hertz) > 0) << rule << hertz;
  }
}

TEST_F(Defined, ACooldownDropsOnlyTheSameEntitysPlays) {
  Client& client = define("sound.pain = {files = ['200.wav'], cooldown = 0.5}");
  const auto plays = [&](std::uint64_t entity) {
    return client.is_playing(play("pain", {.at = Vec3{}, .on = EntityId{entity}}));
  };
  EXPECT_TRUE(plays(1));
  wait(400ms);
  EXPECT_FALSE(plays(1));
  EXPECT_TRUE(plays(2));
  wait(150ms);
  EXPECT_TRUE(plays(1));
}

TEST_F(Defined, ACaptionHasItsBearingAndLoudnessEvenWhenMuted) {
  Client& client = define("sound.alarm = {files = ['200.wav'], loop = true, caption = 'Alarm'}");
  client.set_preferences({.master = {.on = false}});
  client.set_bus_volume(Bus::effects, 0);
  const ClientSoundId alarm = play("alarm", {.at = Vec3{4, 0, 0}});
  wait(1s);
  client.set_listener({.at = {4, 2, 0}});
  wait(1s);
  client.set_listener({.at = {500, 0, 0}});
  wait(100ms);
  ASSERT_THAT(texts(), ElementsAre("Alarm", "Alarm", ""));
  EXPECT_EQ(captions[0].caption.sound, alarm);
  EXPECT_NEAR(captions[0].caption.bearing.value_or(0), 90, 0.01);
  EXPECT_NEAR(captions[0].caption.loudness, 0.25, 1e-4);
  EXPECT_NEAR(std::abs(captions[1].caption.bearing.value_or(0)), 180, 0.01);
  EXPECT_NEAR(captions[1].caption.loudness, 0.5, 1e-4);
}

TEST_F(Defined, ACaptionsLinesFollowTheSoundFromWhereverItIsJoined) {
  files->add("line.wav", float_wav(sine(200, 4)));
  define(
      "sound.line = {files = ['line.wav'], caption = [[0, 'One'], [1, 'Two'], [2, ''], [3, "
      "'Three']]}");
  play("line", {.offset = 1250ms});
  wait(3s);
  ASSERT_THAT(texts(), ElementsAre("Two", "", "Three", ""));
  EXPECT_NEAR(Seconds{captions[0].caption.elapsed}.count(), 0.25, 0.02);
  EXPECT_NEAR(Seconds{captions[0].caption.remaining.value_or(0s)}.count(), 0.75, 0.02);
  EXPECT_EQ(captions[0].caption.bearing, std::nullopt);
}

TEST_F(Defined, AReloadReachesARunningLoopWhichKeepsItsPlace) {
  Signal hiss = noise(96'000);
  files->add("noise.wav", float_wav(hiss));
  Client& client = define("sound.wind = {files = ['noise.wav'], loop = true}");
  const ClientSoundId wind = play("wind");
  wait(500ms);
  const auto expect_in_place = [&](float gain) {
    wait(300ms);
    const Time now = alone().now();
    Signal expected{hiss.begin() + to_frames(now, 48'000) - 4800,
                    hiss.begin() + to_frames(now, 48'000)};
    for (float& sample : expected) sample *= gain;
    EXPECT_LT(largest_difference(alone().left(now - 100ms, now), expected), 2e-3) << gain;
    EXPECT_TRUE(client.is_playing(wind));
  };
  files->add("sounds.toml",
             "bus.weather = {volume = 0.5}\nsound.wind = {files = ['noise.wav'], loop = true, "
             "volume = 0.5, bus = 'weather'}");
  ASSERT_TRUE(client.reload("sounds.toml"));
  expect_in_place(0.25F);
  EXPECT_GT(client.meter(client.bus("weather").value_or(Bus::movie)).rms, 0.05);

  files->add("sounds.toml", "sound.wind = {files = ['noise.wav'], volme = 1}");
  EXPECT_THAT(client.reload().error().message, testing::HasSubstr("volume"));
  expect_in_place(0.25F);

  hiss = noise(96'000, 2);
  files->add("noise.wav", float_wav(hiss));
  ASSERT_TRUE(client.reload("noise.wav"));
  expect_in_place(0.25F);
}

TEST_F(Defined, AReloadDoesNotClickOrForgetTheMix) {
  Client& client = define(engine);
  const ClientSoundId sound = play("engine", {.parameters = {{"rpm", 1900}}});
  client.set_volume(sound, 4);
  client.set_bus_volume(Bus::effects, 0.5F);
  ASSERT_TRUE(client.set_snapshot("stunned", 0.5F));
  wait(1s);
  const double before = level(200);
  for (int edit = 0; edit < 3; ++edit) {
    files->add("sounds.toml",
               fmt::format("sound.other = {{files = ['{}.wav']}}\n{}", edit, engine));
    ASSERT_TRUE(client.reload());
    wait(edit * 100ms);
  }
  EXPECT_NEAR(level(200), before, 1e-4);
  EXPECT_LT(sharpest_bend(alone().left(100ms, alone().now())), 1e-3);
  EXPECT_EQ(client.stats().mixer.mixed_voices, 2);
}

TEST_F(Defined, ABusKeepsTheHostsVolumeWhenAReloadGivesItAnotherNumber) {
  const std::string text =
      "bus.weather = {}\nsound.wind = {files = ['200.wav'], loop = true, bus = 'weather'}\n";
  Client& client = define(text);
  const std::optional<Bus> before = client.bus("weather");
  client.set_bus_volume(before.value_or(Bus::movie), 0.5F);
  play("wind");
  wait(200ms);
  files->add("sounds.toml",
             text + "bus.birds = {}\nsound.bird = {files = ['300.wav'], bus = 'birds'}");
  ASSERT_TRUE(client.reload());
  ASSERT_NE(client.bus("weather"), before);
  play("bird");
  wait(400ms);
  EXPECT_NEAR(level(200), 0.05, 1e-4);
  EXPECT_NEAR(level(300), 0.1, 1e-4);
}

TEST_F(Defined, ALoopThatAnEditHasBrokenComesBackWithTheNextAndTakesItsNewCaption) {
  const auto hum = [](const char* file, const char* caption) {
    return fmt::format("sound.hum = {{files = ['{}'], loop = true, caption = '{}'}}", file,
                       caption);
  };
  Client& client = define(hum("200.wav", "Old"));
  play("hum");
  for (const auto& [text, heard] :
       {std::pair{hum("typo.wav", "Old"), 0.0}, {"", 0.0}, {hum("200.wav", "New"), 0.1}}) {
    wait(100ms);
    files->add("sounds.toml", text);
    ASSERT_TRUE(client.reload());
    wait(2s);
    EXPECT_NEAR(level(200), heard, 1e-4) << text;
  }
  EXPECT_THAT(texts(), ElementsAre("Old", "", "New"));
}

TEST_F(Defined, ACooldownCountsFromWhenAPlayIsDue) {
  Client& client = define("sound.shot = {files = ['200.wav'], cooldown = 0.06}");
  EXPECT_TRUE(client.is_playing(play("shot", {.delay = 10ms})));
  EXPECT_TRUE(client.is_playing(play("shot", {.delay = 76ms})));
  EXPECT_FALSE(client.is_playing(play("shot", {.delay = 100ms})));
}

TEST_F(Defined, APlaysOwnParametersBeatItsEntitys) {
  define(engine).set_parameter(EntityId{1}, "rpm", 3000);
  play("engine", {.on = EntityId{1}, .unplaced = true, .parameters = {{"rpm", 800}}});
  wait(200ms);
  EXPECT_NEAR(level(200), 0.1, 1e-4);
}

/// A server and one client that read the same definitions.
class DefinedForBoth : public testing::Test {
 protected:
  Player& start(const std::string& text) {
    files->add("sounds.toml", text);
    ServerOptions server{.mounts = mounts_of(files)};
    server.definitions = "sounds.toml";
    game = std::make_unique<Game>(server);
    PlayerSetup setup;
    setup.client.mounts = mounts_of(files);
    setup.client.definitions = "sounds.toml";
    setup.client.on_caption = [this](const Caption& caption) {
      captions.emplace_back(caption.text);
    };
    return game->join(setup);
  }
  void edit(const Player& player, const std::string& text) {
    files->add("sounds.toml", text);
    ASSERT_TRUE(game->server->reload() && player.client->reload());
  }

  std::shared_ptr<MemoryFiles> files = tone_files();
  std::unique_ptr<Game> game;
  std::vector<std::string> captions;
};

TEST_F(DefinedForBoth, PlainFilesStayOnTheirBusWhenItGetsAnotherNumber) {
  Player& ann = start("bus.weapons = {}");
  const Bus weapons = ann.client->bus("weapons").value_or(Bus::movie);
  game->play("200.wav", {.loop = true, .bus = weapons});
  ASSERT_TRUE(ann.client->play("300.wav", {.loop = true, .bus = weapons}));
  game->wait(500ms);
  edit(ann, "bus.weapons = {}\nbus.ambience = {volume = 0.1}");
  game->wait(1s);
  for (const int hertz : {200, 300}) EXPECT_NEAR(level_now(*game, ann, hertz), 0.1, 1e-3) << hertz;
}

TEST_F(DefinedForBoth, EachOfASplitScreensEntitiesHasItsOwnParameters) {
  Player& ann = start(engine);
  game->server->set_player_entities(ann.id, std::array{EntityId{1}, EntityId{2}});
  ann.client->set_parameter(EntityId{1}, "rpm", 800);
  ann.client->set_parameter(EntityId{2}, "rpm", 3000);
  game->play("engine", {.on = EntityId{2}});
  game->wait(600ms);
  EXPECT_NEAR(level_now(*game, ann, 1000), 0.1, 1e-3);
}

TEST_F(DefinedForBoth, CaptionsAndReloadsFollowTheSoundAsItIsHeard) {
  files->add("line.wav", float_wav(sine(800, 2, 48'000, 0.1)));
  const std::string line =
      "sound.line = {files = ['line.wav'], pitch = 0.5, caption = [[0, 'One'], [1, 'Two']]}\n";
  Player& ann = start(line);
  ann.client->set_time_scale(0.5F);
  game->play("line");
  game->wait(3900ms);
  EXPECT_THAT(captions, ElementsAre("One"));
  game->wait(1s);
  EXPECT_THAT(captions, ElementsAre("One", "Two"));
  edit(ann, line + "bus.other = {}");
  game->wait(3s);
  EXPECT_NEAR(level_now(*game, ann, 200), 0.1, 1e-3);
  game->wait(600ms);
  EXPECT_EQ(level_now(*game, ann, 200), 0);
}

TEST_F(Defined, ADefinedNameAlsoPlaysAsMusic) {
  Client& client = define("sound.title = {files = ['300.wav']}");
  ASSERT_TRUE(client.play_menu_music({"title"}));
  wait(700ms);
  EXPECT_NEAR(level(300), 0.1, 1e-3);
}

}  // namespace
}  // namespace earshot::test
