#include <gmock/gmock.h>

#include "support/shots.hpp"

namespace earshot::test {
namespace {

class Clock : public testing::Test {
 protected:
  explicit Clock(Time start = 0s) : game{{}, start} {
    game.files->add("click.wav", float_wav(Signal(24, 0.5)));
    game.files->add("tone.wav", float_wav(sine(200, 1)));
    game.files->add("noise.wav", float_wav(hiss));
  }

  /// How far behind the server a player is, by where in the looping noise they are.
  Time measured_delay(const Player& player, Time loop_began = 0s) const {
    const Time at = game.now() - 10ms;
    const Time expected = at - loop_began - player.client->delay();
    const std::int64_t frame = to_frames(expected, 48'000) % std::ssize(hiss);
    const std::int64_t found =
        locate(player.left_by_the_clock(at, at + 5ms), hiss, frame - 24'000, frame + 24'000);
    return player.client->delay() + to_time(frame - found, 48'000);
  }

  Signal hiss = noise(384'000);
  Game game;
};

TEST_F(Clock, SoundsFired50MillisecondsApartAreHeardSoWhateverTheJitter) {
  std::vector<const Player*> players;
  for (const Time jitter : {0ms, 20ms, 60ms, 150ms, 250ms}) {
    players.push_back(
        &game.join({.link = {.latency = 80ms, .jitter = jitter, .duplication = 0.1}}));
  }
  game.wait(4s);
  for (int shot = 0; shot < 200; ++shot) {
    game.play("click.wav");
    game.wait(50ms);
  }
  game.wait(1s);
  for (const Player* player : players) {
    const auto heard = clicks(player->left_by_the_clock(0s, 15s));
    ASSERT_EQ(heard.size(), 200);
    for (std::size_t i = 1; i < heard.size(); ++i)
      EXPECT_LE(std::abs(heard[i] - heard[i - 1] - 2400), 4) << i;
  }
}

TEST_F(Clock, ADriftingSoundCardIsFollowedWithNoJumpThatCanBeHeard) {
  for (const double drift : {-400e-6, 400e-6}) {
    const Time began = game.now();
    const Player& hissing = game.join({.link = {.latency = 30ms, .jitter = 10ms}, .drift = drift});
    const Player& humming = game.join({.link = {.latency = 30ms, .jitter = 10ms}, .drift = drift});
    const std::array sounds{
        game.play("noise.wav", {.to = Audience::only(hissing.id), .loop = true}),
        game.play("tone.wav", {.to = Audience::only(humming.id), .loop = true})};
    game.wait(203s);  // Left alone, it would be 81 ms out by now.
    const Time delay = measured_delay(hissing, began);
    EXPECT_LT(std::chrono::abs(delay - 100ms), 30ms) << drift;
    EXPECT_LT(std::chrono::abs(delay - hissing.client->delay()), 10ms) << drift;
    EXPECT_LT(sharpest_bend(humming.left_by_the_clock(began + 1s, began + 200s)), 0.0005) << drift;
    for (const SoundId sound : sounds) game.server->stop(sound);
  }
}

TEST_F(Clock, APlayerWhoJoins40SecondsLateOnABadLinkHearsWhereTheOthersAre) {
  const LinkConditions bad{.latency = 150ms, .jitter = 20ms, .loss = 0.1};
  const Player& close = game.join();
  const Player& far = game.join({.link = bad});
  game.play("noise.wav", {.loop = true});
  game.wait(40s);
  std::vector<const Player*> late;
  late.reserve(20);
  for (int i = 0; i < 20; ++i) late.push_back(&game.join({.link = bad}));
  game.wait(2s);
  const auto unreported = [&](const Player& player) {
    return measured_delay(player) - player.client->delay();
  };
  for (const Player* player : late) {
    EXPECT_LT(std::chrono::abs(unreported(*player) - unreported(close)), 20ms);
    EXPECT_LT(std::chrono::abs(unreported(*player) - unreported(far)), 20ms);
    EXPECT_LT(std::chrono::abs(measured_delay(*player) - measured_delay(far)), 50ms);
  }
}

TEST_F(Clock, ALinkThatChangesForGoodIsFollowed) {
  Player& ann = game.join({.link = {.latency = 20ms}});
  game.play("noise.wav", {.loop = true});
  for (const Time latency : {20ms, 700ms, 20ms}) {
    ann.down.set_conditions({.latency = latency});
    ann.up.set_conditions({.latency = latency});
    game.wait(48s);
    game.wait(2s);
    EXPECT_LT(std::chrono::abs(measured_delay(ann) - latency - 70ms), 20ms) << latency.count();
    game.wait(6s);
  }
}

TEST_F(Clock, AGameThatFreezesForAMomentDisturbsNothingThatIsPlaying) {
  const Player& ann = game.join();
  game.play("noise.wav", {.loop = true});
  game.wait(2s);
  const Time before = ann.client->delay();
  Player& bob = game.join();
  for (int hitch = 0; hitch < 3; ++hitch) {
    bob.block = 256;
    game.wait(1s);
    bob.block = 24'000;  // Half a second of audio with no update.
    game.wait(10ms);
  }
  bob.block = 256;
  game.wait(1s);
  EXPECT_LT(std::chrono::abs(measured_delay(bob) - before), 8ms);
}

TEST_F(Clock, APitchChangeThatArrivesLateIsMadeUpFor) {
  Player& ann = game.join();
  const SoundId sound = game.play("noise.wav", {.pitch = 0.5, .loop = true});
  game.wait(2s);
  ann.down.set_conditions({.loss = 1});
  game.server->set_pitch(sound, 1);
  game.wait(100ms);
  ann.down.set_conditions({});
  game.wait(33s);
  EXPECT_LT(std::chrono::abs(measured_delay(ann, 1s) - ann.client->delay()), 8ms);
}

class ClockAfterYears : public Clock {
 protected:
  ClockAfterYears() : Clock{std::chrono::years{56}} {}
};

TEST_F(ClockAfterYears, ALoopThatHasRunForWeeksIsJoinedAtItsVerySample) {
  game.play("noise.wav", {.loop = true});
  game.tick = 1h;
  game.wait(std::chrono::weeks{60} + 1s);
  game.tick = 50ms;
  const Player& ann = game.join();
  const Time joined = game.now();
  game.wait(1s);
  EXPECT_LT(
      largest_difference(ann.left(joined, joined + 500ms), View{hiss}.subspan(48'000, 24'000)),
      1e-4);
}

}  // namespace
}  // namespace earshot::test
