// How late a player hears, under default options, through stalls and changes of their link.

#include <gmock/gmock.h>

#include "support/shots.hpp"

namespace earshot::test {
namespace {

constexpr Time sixtieth{16'667};
/// A cut in the test tone bends the wave by up to 0.05. The tone itself bends it by 0.00004.
constexpr double no_click = 0.0002;

class Delay : public testing::Test {
 protected:
  Delay() {
    game.tick = sixtieth;
    wait(300ms);
    game.files->add("click.wav", click_wav());
    game.files->add("hum.wav", float_wav(sine(200, 1, 48'000, 0.05)));
    game.files->add("noise.wav", float_wav(hiss));
    Signal inverted = hiss;
    for (float& sample : inverted) sample = -sample;
    game.files->add("inverted.wav", float_wav(inverted));
  }

  void wait(Time duration) { game.wait(duration / game.tick * game.tick); }
  /// Plays a click, and returns how many milliseconds later it is heard.
  double delay_of(const Player& player, Time within = 1s) {
    const Time played = game.now();
    game.play("click.wav", {.to = Audience::only(player.id)});
    wait(within + 2 * game.tick);
    return in_ms(click_delay(player, played, within));
  }
  /// A click every 100 ms. Returns how many.
  int shoot(Time duration) {
    const int count = static_cast<int>(duration / 100ms);
    for (int shot = 0; shot < count; ++shot) {
      game.play("click.wav");
      game.wait(6 * sixtieth);
    }
    return count;
  }

  Signal hiss = noise(192'000);
  Game game;
};

TEST_F(Delay, ASixtyHertzServerIsHeardWithin35MillisecondsOfItsLink) {
  for (const int block : {256, 480, 512}) {
    for (const Time frame : {Time{0}, Time{6944}, sixtieth, Time{16'900}}) {
      for (const Time phase : {0ms, 5ms, 10ms, 15ms}) {
        Player& ann = game.join({.link = {.latency = 40ms}});
        ann.block = block;
        ann.frame_length = frame;
        ann.next_frame = game.now() + phase;
        wait(2s);
        EXPECT_THAT(delay_of(ann, 200ms) - 40, testing::AllOf(testing::Gt(0), testing::Le(35)))
            << block << " frames, an update each " << frame.count() << " us";
        game.leave(ann);
      }
    }
  }
}

TEST(FirstTick, OfAServerIsHeardExactlyAndAsSoonAsAnyOther) {
  const Signal hiss = noise(96'000);
  for (const Time tick : {sixtieth, Time{20ms}, Time{50ms}}) {
    Game game{{}, 0s, /*has_run=*/false};
    game.tick = tick;
    game.files->add("noise.wav", float_wav(hiss));
    const Player& ann = game.join();
    game.play("noise.wav");
    game.wait(2200ms / tick * tick);
    EXPECT_LT(largest_difference(ann.left(0s, 2s), hiss), 1e-4);
    EXPECT_LT(ann.client->delay(), 35ms);
  }
}

TEST_F(Delay, TheBufferFollowsTheTickUnlessTheHostSetsIt) {
  for (const auto& [tick, usual] : {std::pair{8ms, 8}, {33ms, 40}, {50ms, 65}, {100ms, 115}}) {
    game.tick = tick;
    game.wait(20 * tick);
    Player& ann = game.join();
    Player& bob = game.join({.client = {.buffer = 90ms, .loading = Loading::in_step}});
    wait(2s);
    EXPECT_NEAR(delay_of(ann), usual + 2, 3);
    EXPECT_NEAR(delay_of(bob), 92, 3);
    for (Player* player : {&ann, &bob}) game.leave(*player);
  }
}

TEST_F(Delay, NewSoundsAreBackThreeSecondsAfterAStallAndALoopPlaysOnSmoothly) {
  game.play("hum.wav", {.loop = true});
  for (const Time jitter : {0ms, 30ms}) {
    for (const Time stall : {40ms, 300ms, 450ms}) {
      for (const auto stop : {&Player::stall_audio, &Player::freeze}) {
        Player& ann = game.join({.link = {.latency = 40ms, .jitter = jitter}});
        wait(5s);
        const double before = delay_of(ann);
        (ann.*stop)(stall);
        const Time resumed = game.now() + stall + 20ms;
        wait(stall + 3s);
        EXPECT_LT(sharpest_bend(ann.left_by_the_clock(resumed, game.now())), no_click);
        EXPECT_NEAR(delay_of(ann), before, 20) << stall.count() << " " << jitter.count();
        game.leave(ann);
      }
    }
  }
}

TEST_F(Delay, NewSoundsAreBackTenSecondsAfterASpikeAndALoopPlaysOnSmoothly) {
  game.play("hum.wav", {.loop = true});
  for (const Time spike : {100ms, 300ms, 800ms}) {
    for (const bool is_busy : {false, true}) {
      Player& ann = game.join({.link = {.latency = 40ms, .jitter = 10ms}});
      wait(5s);
      const double before = delay_of(ann);
      const Time began = game.now();
      ann.set_link({.latency = 40ms + spike, .jitter = 10ms});
      is_busy ? (void)shoot(1500ms) : wait(1500ms);
      ann.set_link({.latency = 40ms, .jitter = 10ms});
      wait(10s);
      EXPECT_LT(sharpest_bend(ann.left_by_the_clock(began + 3s, game.now())), no_click);
      EXPECT_NEAR(delay_of(ann), before, 20) << spike.count() << " " << is_busy;
      game.leave(ann);
    }
  }
}

TEST_F(Delay, NoShotIsLostToASpikeOrToTheRecoveryFromIt) {
  Player& ann = game.join({.link = {.latency = 40ms}});
  wait(2s);
  int shots = shoot(3s);
  ann.set_link({.latency = 340ms});
  shots += shoot(1500ms);
  ann.set_link({.latency = 40ms});
  shots += shoot(12s);
  wait(1s);
  EXPECT_EQ(clicks(ann.left_by_the_clock(1s, game.now())).size(), shots);
}

TEST_F(Delay, ASilentLoopStaysWithAMixedOneToTheSample) {
  for (const int crowd : {0, 1500}) {
    Player& ann = game.join({.link = {.latency = 40ms}});
    wait(2s);
    std::vector<SoundId> sounds{game.play("noise.wav", {.loop = true}),
                                game.play("inverted.wav", {.volume = 0, .loop = true})};
    for (int i = 0; i < crowd; ++i)
      sounds.push_back(game.play("hum.wav", {.volume = 0, .loop = true}));
    wait(1s);
    ann.stall_audio(300ms);
    wait(2s);
    for (int i = 0; i < 2 && crowd == 0; ++i) game.server->set_pitch(sounds[i], 0.8F);
    ann.set_link({.latency = 200ms});
    wait(3s);
    EXPECT_GT(rms(ann.left_by_the_clock(game.now() - 1s, game.now())), 0.2);
    // The two cancel only if they are together. A tenth of a sample apart, they would leave 0.05.
    game.server->set_volume(sounds[1], 1);
    wait(2s);
    EXPECT_LT(rms(ann.left_by_the_clock(game.now() - 1s, game.now())), 0.002) << crowd;
    for (const SoundId sound : sounds) game.server->stop(sound);
    game.leave(ann);
  }
}

TEST_F(Delay, AfterALongStallALoopCrossesOverToItsTruePoint) {
  Player& ann = game.join();
  const Time began = game.now();
  game.play("noise.wav", {.loop = true});
  wait(2s);
  ann.freeze(1500ms);
  wait(4500ms);
  for (Time at = 3900ms; at < 6700ms; at += 10ms)
    ASSERT_GT(rms(ann.left_by_the_clock(at, at + 10ms)), 0.17) << at.count();
  const std::int64_t expected =
      to_frames(6s - began - ann.client->delay(), 48'000) % std::ssize(hiss);
  EXPECT_LT(
      std::abs(locate(ann.left_by_the_clock(6s, 6005ms), hiss, 0, std::ssize(hiss)) - expected),
      480);
}

TEST_F(Delay, IsReportedTrulyWithinASecondOfALastingStep) {
  for (const bool both_ways : {true, false}) {
    for (const bool is_busy : {false, true}) {
      Player& ann = game.join({.link = {.latency = 20ms}});
      wait(3s);
      for (const Time latency : {400ms, 20ms}) {
        ann.down.set_conditions({.latency = latency});
        if (both_ways) ann.up.set_conditions({.latency = latency});
        is_busy ? (void)shoot(500ms) : wait(500ms);
        wait(500ms);
        for (int second = 0; second < 6; ++second) {
          const double heard = delay_of(ann, 600ms);
          EXPECT_NEAR(in_ms(ann.client->delay()), heard, 15) << latency.count() << " " << second;
          EXPECT_GT(heard, in_ms(latency));
        }
        wait(10s);
      }
      game.leave(ann);
    }
  }
}

}  // namespace
}  // namespace earshot::test
