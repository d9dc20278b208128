// What a player is sent on links that are narrow or lose packets.

#include <gmock/gmock.h>

#include <map>

#include "net/server/rate_control.hpp"
#include "support/shots.hpp"

namespace earshot::test {
namespace {

using testing::AllOf;
using testing::Gt;
using testing::Lt;

/// Short shots all around one player, about 10 kB a second of them.
class Battle {
 public:
  explicit Battle(const LinkConditions& link, Time tick = 50ms, std::uint64_t seed = 1,
                  double cap = 0)
      : game{{.max_bytes_per_second = cap,
              .on_verdict = [this](const Verdict& verdict) { note(verdict); }}},
        random_{seed} {
    game.tick = tick;
    game.seed = seed;
    for (int name = 0; name < names; ++name)
      game.files->add(std::to_string(name), float_wav(Signal(160, 0.01F), rate));
    game.files->add("loop.wav", float_wav(Signal(rate, 0.25F), rate));
    ann = &game.join({.link = link, .client = {.rate = rate, .loading = Loading::in_step}});
    game.wait(4s);
  }

  /// Returns the bytes a second that were sent.
  double fight(Time duration, double shots_per_second = 1100) {
    const std::size_t before = ann->bytes();
    const Time began = game.now();
    std::uniform_real_distribution<float> around{-35, 35};
    std::poisson_distribution shots{shots_per_second * Seconds{game.tick}.count()};
    while (game.now() < began + duration) {
      for (int count = shots(random_); count > 0; --count) {
        const Vec3 at{around(random_), around(random_), 0};
        const SoundId id = game.play(std::to_string(random_() % names), {.at = at});
        shots_[{id.generation, id.slot}] = {game.now(), length(at)};
      }
      game.wait(game.tick);
    }
    return static_cast<double>(ann->bytes() - before) / Seconds{game.now() - began}.count();
  }

  /// Of the shots between two times and two distances.
  [[nodiscard]] double share(Fate fate, Time from, Time to, float nearest = 0,
                             float farthest = 99) const {
    double all = 0;
    double matching = 0;
    for (const auto& [id, shot] : shots_) {
      if (shot.time < from || shot.time >= to || shot.distance < nearest ||
          shot.distance > farthest)
        continue;
      ++all;
      matching += shot.fate == fate ? 1 : 0;
    }
    return matching / all;
  }

  static constexpr int rate = 8000, names = 40;
  Game game;
  Player* ann = nullptr;

 private:
  struct Shot {
    Time time{0};
    float distance = 0;
    Fate fate = Fate::sent;
  };

  void note(const Verdict& verdict) {
    const auto shot = shots_.find({verdict.sound.generation, verdict.sound.slot});
    if (shot != shots_.end()) shot->second.fate = verdict.fate;
  }

  std::mt19937_64 random_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Shot> shots_;
};

class Rate : public testing::TestWithParam<std::tuple<int, int>> {
 protected:
  Time tick{1'000'000 / std::get<0>(GetParam())};
  Time latency = 1ms * std::get<1>(GetParam());
};
INSTANTIATE_TEST_SUITE_P(TicksAndLatencies, Rate,
                         testing::Combine(testing::Values(20, 60), testing::Values(15, 50, 150)));

TEST_P(Rate, ABattleThatFitsItsLinkIsHeardWholeAndDoesNotFloodIt) {
  Battle battle{{.latency = latency, .bytes_per_second = 16'000}, tick};
  battle.fight(3s);
  battle.ann->set_link({.latency = latency, .loss = 0.3, .bytes_per_second = 16'000});
  battle.fight(1s);
  battle.ann->set_link({.latency = latency, .bytes_per_second = 16'000});
  battle.fight(5s);
  EXPECT_THAT(battle.fight(20s), AllOf(Gt(9000), Lt(16'000)));
  EXPECT_GT(battle.share(Fate::heard, 13s, 32s), 0.99);
}

TEST_P(Rate, FallsBackWithinFiveSecondsOfABurstOfLoss) {
  for (const double loss : {0.3, 0.7, 1.0}) {
    Battle battle{{.latency = latency}, tick};
    const double before = battle.fight(4s);
    battle.ann->set_link({.latency = latency, .loss = loss});
    battle.fight(1s);
    battle.ann->set_link({.latency = latency});
    battle.fight(5s);
    EXPECT_LT(battle.fight(3s), 1.05 * before) << loss;
    EXPECT_GT(battle.share(Fate::heard, 9s, 14s), 0.75) << loss;
    EXPECT_EQ(battle.share(Fate::heard, 14s, 16s), 1) << loss;
  }
}

TEST_P(Rate, OnANarrowLinkTheFaintestShotsAreLeftOutAndTheVerdictSaysSo) {
  for (const auto& [width, loss] : {std::pair{6000.0, 0.0}, {3000.0, 0.0}, {8000.0, 0.1}}) {
    Battle battle{{.latency = latency, .loss = loss, .bytes_per_second = width}, tick};
    battle.fight(5s);
    for (int part = 0; part < 4; ++part)
      EXPECT_THAT(battle.fight(5s) / width, AllOf(Gt(0.6), Lt(1.15))) << width << " " << part;
    EXPECT_GT(battle.share(Fate::heard, 9s, 27s, 0, 10), loss > 0 ? 0.85 : 0.95) << width;
    EXPECT_GT(battle.share(Fate::over_the_rate, 9s, 27s, 40), 0.7) << width;
    EXPECT_GT(battle.game.server->stats(battle.ann->id).value_or(PlayerStats{}).sounds_left_out,
              1000);

    battle.ann->set_link({.latency = latency});
    battle.fight(15s);
    EXPECT_EQ(battle.share(Fate::over_the_rate, 42s, 43s), 0) << width;
  }
}

TEST_P(Rate, LossAtRandomIsNotTakenForANarrowLink) {
  for (const double loss : {0.05, 0.25}) {
    Battle battle{{.latency = latency, .jitter = 20ms, .loss = loss}, tick};
    battle.fight(30s);
    EXPECT_LT(battle.share(Fate::over_the_rate, 4s, 33s), 0.01) << loss;
    EXPECT_GT(battle.share(Fate::heard, 4s, 33s), 1 - 2 * loss * loss) << loss;
  }
}

TEST_P(Rate, ALongerPathIsNotTakenForAQueue) {
  for (const double loss : {0.0, 0.1}) {
    Battle battle{{.latency = latency}, tick};
    battle.fight(3s);
    battle.ann->set_link({.latency = latency + 200ms, .loss = loss});
    battle.fight(20s);
    EXPECT_LT(battle.share(Fate::over_the_rate, 4s, 26s), loss > 0 ? 0.08 : 0.01);
  }
}

TEST(RateCap, IsKeptAndNoStopIsLostUnderIt) {
  for (const double cap : {2000.0, 0.0}) {
    Battle battle{
        {.latency = 50ms, .loss = 0.1, .bytes_per_second = cap > 0 ? 0 : 2000.0}, 50ms, 1, cap};
    std::vector<SoundId> loops(16);
    for (SoundId& loop : loops) loop = battle.game.play("loop.wav", {.volume = 0.1F, .loop = true});
    battle.fight(4s);
    EXPECT_THAT(battle.fight(10s), AllOf(Gt(1400), Lt(cap > 0 ? 2050 : 2300)));
    const auto level = [&] {
      return rms(battle.ann->left_by_the_clock(battle.game.now() - 100ms, battle.game.now()));
    };
    EXPECT_GT(level(), 0.39);
    for (const SoundId loop : loops) battle.game.server->stop(loop);
    battle.fight(1500ms);
    EXPECT_LT(level(), 0.02);
  }
}

TEST(RateCap, LetsAFaintLoopThroughInTheEndAndCanBeLifted) {
  Battle battle{{.latency = 50ms}};
  battle.game.server->set_max_rate(battle.ann->id, 2000);
  battle.fight(2s);
  const SoundId loop = battle.game.play("loop.wav", {.at = Vec3{-70, 0, 0}, .loop = true});
  battle.fight(3s);
  battle.game.server->set_max_rate(battle.ann->id, 0);
  EXPECT_TRUE(battle.ann->was_told("loop.wav"));
  battle.game.server->stop(loop);
  battle.fight(2s);
  EXPECT_EQ(battle.share(Fate::heard, 9s, 10s), 1);
}

TEST(RateCap, WithRoomToSpareResendsALongSoundAfterAnOutage) {
  Game game{{.max_bytes_per_second = 1e6}};
  game.files->add("fanfare.wav", float_wav(Signal(144'000, 0.25F)));
  Player& ann = game.join({.link = {.latency = 150ms}});
  game.wait(5s);
  ann.down.set_conditions({.loss = 1});
  game.play("fanfare.wav");
  game.wait(400ms);
  ann.down.set_conditions({.latency = 150ms});
  game.wait(1500ms);
  EXPECT_NEAR(rms(ann.left_by_the_clock(game.now() - 100ms, game.now())), 0.25, 0.01);
}

TEST(NarrowLink, UnderAKilobyteASecondIsNotFlooded) {
  for (const double width : {500.0, 700.0}) {
    Battle battle{{.latency = 40ms, .bytes_per_second = width}, Time{16'667}};
    battle.fight(10s, 240);
    EXPECT_THAT(battle.fight(40s, 240) / width, AllOf(Gt(0.6), Lt(1.15))) << width;
  }
}

TEST(NarrowLink, ALateJoinerToACrowdGetsTheLoudestFirstAndInTheEndAll) {
  Game game;
  game.files->add("far.wav", float_wav(Signal(800, 1e-4F), 8000));
  game.files->add("near.wav", float_wav(Signal(800, 0.25F), 8000));
  for (int loop = 0; loop < 3000; ++loop)
    game.play("far.wav", {.at = Vec3{static_cast<float>(10 + loop % 50), 0, 0}, .loop = true});
  game.play("near.wav", {.at = Vec3{-1, 0, 0}, .loop = true});
  game.wait(3s);
  const Player& ann = game.join({.link = {.latency = 40ms, .bytes_per_second = 4000}});
  game.wait(2s);
  EXPECT_NEAR(rms(ann.left_by_the_clock(game.now() - 1s, game.now())), 0.25, 0.01);
  EXPECT_LT(ann.bytes(), 2 * 2 * 4000);
  game.wait(20s);
  const MixerStats mixer = ann.client->stats().mixer;
  EXPECT_EQ(mixer.mixed_voices + mixer.virtual_voices, 3001);
}

TEST(Outage, OfAnIdleLinksHeartbeatsDoesNotSlowAResend) {
  Game game;
  game.files->add("fanfare.wav", float_wav(Signal(144'000, 0.25F)));
  Player& ann = game.join({.link = {.latency = 20ms}});
  game.wait(8s);
  ann.down.set_conditions({.loss = 1});
  game.wait(2s);
  game.play("fanfare.wav");
  game.wait(150ms);
  ann.down.set_conditions({.latency = 20ms});
  game.wait(300ms);
  EXPECT_NEAR(rms(ann.left_by_the_clock(game.now() - 50ms, game.now())), 0.25, 0.01);
}

TEST(RateCap, WithRoomToSpareResumesAShortSoundAfterAPause) {
  Game game{{.max_bytes_per_second = 1e6}};
  game.files->add("short.wav", float_wav(Signal(45'000, 0.25F)));
  const Player& ann = game.join();
  game.wait(2s);
  game.play("short.wav");
  game.wait(200ms);
  game.server->set_paused(true);
  game.wait(1s);
  game.server->set_paused(false);
  game.wait(400ms);
  EXPECT_NEAR(rms(ann.left_by_the_clock(game.now() - 100ms, game.now())), 0.25, 0.01);
}

TEST(Outage, GivesEachOneShotItsTrueFate) {
  for (const auto& [outage, expected] : {std::pair{50ms, Fate::heard}, {8000ms, Fate::too_late}}) {
    std::optional<Fate> fate;
    Game game{{.on_verdict = [&](const Verdict& verdict) { fate = verdict.fate; }}};
    game.files->add("pip.wav", float_wav(Signal(480, 0.25F)));
    Player& ann = game.join({.link = {.latency = 60ms}});
    game.wait(8s);
    ann.down.set_conditions({.loss = 1});
    game.play("pip.wav");
    game.wait(outage);
    ann.down.set_conditions({.latency = 60ms});
    game.wait(3s);
    EXPECT_EQ(fate, expected);
  }
}

TEST(FirstLoss, OnACleanLinkCostsNoSoundUpTo300MillisecondsOfPing) {
  for (const Time tick : {Time{16'667}, Time{33'333}, Time{50'000}, Time{100'000}}) {
    for (const Time ping : {20ms, 60ms, 120ms, 300ms}) {
      Game game;
      game.tick = tick;
      game.files->add("click.wav", click_wav());
      Player& ann = game.join({.link = {.latency = ping / 2}});
      ann.frame_length = Time{16'900};
      game.wait(20s / tick * tick);
      const Time played = game.now();
      game.play("click.wav");
      ann.down.set_conditions({.loss = 1});
      game.wait(tick);
      ann.down.set_conditions({.latency = ping / 2});
      game.wait(1s);
      EXPECT_EQ(clicks(ann.left_by_the_clock(played, game.now())).size(), 1)
          << "tick " << tick.count() << ", ping " << ping.count();
      EXPECT_LT(click_delay(ann, played, 1s), ping / 2 + 135ms);
    }
  }
}

TEST(RateControl, ALossyLinkKeepsItsSpareCopiesOnceItIsNoLongerBusy) {
  constexpr Time trip = 400ms, busy_until = 7800ms;
  RateControl control;
  int cuts_while_busy = 0, cuts_once_quiet = 0;
  for (Time now = trip; now < 20s; now += 20ms) {
    control.advance(now);
    const Time sent = now - trip;
    // A lost heartbeat is noted only once a later one arrives.
    if (sent < busy_until || sent % 4s == 3s) {
      control.note_round_trip(trip);
      control.note_packet(sent, sent < busy_until ? 100 : 7, /*arrived=*/sent % 80ms != 0ms);
    }
    if (!control.wants_fewer_copies()) continue;
    if (now < busy_until) ++cuts_while_busy;
    if (now > busy_until + trip + 1s) ++cuts_once_quiet;
  }
  EXPECT_GT(cuts_while_busy, 0);
  EXPECT_EQ(cuts_once_quiet, 0);
}

}  // namespace
}  // namespace earshot::test
