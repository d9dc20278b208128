// Who is heard when there are more sounds than voices, and what the others cost.

#include <gmock/gmock.h>

#include "support/game.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class Crowd : public testing::Test {
 protected:
  Crowd() {
    game.tick = 20ms;
    // It does not die away, which is the hardest case for a newer shot.
    game.files->add("gun.wav", float_wav(sine(500, 2, 48'000, 0.01)));
    game.files->add("tone.wav", float_wav(sine(200, 1)));
  }

  /// Whether each of these was mixed when it began.
  [[nodiscard]] std::ptrdiff_t count_begun(const std::vector<SoundId>& sounds) {
    return std::ranges::count_if(sounds, [&](SoundId sound) {
      const std::vector<Fate>& seen = fates_of(sound);
      return seen.size() > 1 && seen[1] == Fate::heard;
    });
  }
  std::vector<Fate>& fates_of(SoundId sound) { return fates[{sound.slot, sound.generation}]; }

  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Fate>> fates;
  Game game{
      {.on_verdict = [this](const Verdict& each) { fates_of(each.sound).push_back(each.fate); }}};
};

TEST_F(Crowd, NoGunStarvesAnotherOfTheSameKind) {
  const Player& ann = game.join();
  game.server->set_player_entity(ann.id, EntityId{0});
  const std::array distances{0.0F, 1.0F, 5.0F, 40.0F};
  for (std::size_t i = 0; i < distances.size(); ++i)
    game.server->place_entity(EntityId{i}, {0, distances[i], 0});
  std::vector<SoundId> shots;
  for (int round = 0; round < 74; ++round) {
    for (std::size_t i = 0; i < distances.size(); ++i)
      shots.push_back(game.play("gun.wav", {.on = EntityId{i}}));
    shots.push_back(game.play("gun.wav", {.at = Vec3{20, 0, 0}}));
    game.wait(60ms);
  }
  game.wait(1s);
  EXPECT_EQ(count_begun(shots), std::ssize(shots));
}

TEST_F(Crowd, AnEnemyIsHeardThroughThePlayersOwnFire) {
  const Player& ann = game.join();
  game.server->place_entity(EntityId{1}, {5, 0, 0});
  game.wait(1s);
  for (std::uint64_t round = 0; round < 74; ++round) {
    ASSERT_TRUE(ann.client->predict(PredictionKey{round}, "gun.wav"));
    game.play("gun.wav", {.on = EntityId{1}, .pitch = 1.5F});
    game.wait(60ms);
  }
  for (Time at = 3s; at < 5s; at += 100ms)
    EXPECT_GT(fit_tone(ann.right(at, at + 100ms), 750).level, 0.0019) << at.count();
}

TEST_F(Crowd, TailsThatHaveDiedAwayGiveWayToAFaintAttack) {
  Signal shot = sine(500, 3);
  for (std::size_t i = 0; i < shot.size(); ++i)
    shot[i] *= std::pow(0.01F, static_cast<float>(i) / 48'000);
  game.files->add("shot.wav", float_wav(shot));
  game.join();
  for (std::uint64_t i = 0; i < 16; ++i) {
    game.server->place_entity(EntityId{i}, {0, 1, 0});
    game.play("shot.wav", {.on = EntityId{i}});
  }
  game.wait(1s);
  const SoundId far = game.play("shot.wav", {.at = Vec3{0, 40, 0}});
  game.wait(500ms);
  EXPECT_EQ(count_begun({far}), 1);
}

TEST_F(Crowd, AShotAndALoopCloseByAreHeardAmongMoreFaintLoopsThanAPlayerIsSent) {
  game.files->add("high.wav", float_wav(sine(300, 1)));
  const Player& ann = game.join();
  for (int i = 0; i < 17'000; ++i) game.play("gun.wav", {.at = Vec3{0, 70, 0}, .loop = true});
  game.wait(300ms);
  game.play("tone.wav", {.at = Vec3{-1, 0, 0}, .volume = 0.5});
  game.play("high.wav", {.at = Vec3{-1, 0, 0}, .volume = 0.5, .loop = true});
  game.wait(400ms);
  for (const double hertz : {200, 300})
    EXPECT_NEAR(fit_tone(ann.left(300ms, 500ms), hertz).level, 0.25, 0.01);
  EXPECT_EQ(game.server->stats(ann.id).value_or(PlayerStats{}).sounds, 16'384);
}

TEST_F(Crowd, ASoundThatLosesItsVoiceForMostOfItsLengthIsPartlyHeard) {
  for (const Stealing rule : {Stealing::quietest, Stealing::soonest_to_end}) {
    Player& ann = game.join(
        {.client = {.rules = {.voices = 1, .stealing = rule}, .loading = Loading::in_step}});
    for (const auto& [after, fate] :
         {std::pair{200ms, Fate::partly_heard}, {1500ms, Fate::heard}}) {
      const SoundId victim = game.play("gun.wav");
      game.wait(after);
      const SoundId thief = game.play("tone.wav", {.loop = true});
      game.wait(2500ms);
      game.server->stop(thief);
      game.wait(200ms);
      EXPECT_EQ(fates_of(victim).back(), fate);
      EXPECT_THAT(fates_of(thief), ElementsAre(Fate::sent, Fate::heard));
    }
    game.leave(ann);
  }
}

/// Serves one file under every name.
class AnyName final : public Mount {
 public:
  explicit AnyName(const Blob& blob)
      : bytes_{std::make_shared<const std::vector<std::uint8_t>>(blob.begin(), blob.end())} {}
  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& /*name*/) const override {
    return open_memory_file(bytes_);
  }

 private:
  std::shared_ptr<const std::vector<std::uint8_t>> bytes_;
};

constexpr std::size_t small_cache = 4 << 20;

TEST(SilentLoops, KeepToTheCacheAndComeBackInTheirPlace) {
  const Signal hiss = noise(96'000);
  const Mounts mounts = mounts_of(std::make_shared<AnyName>(float_wav(hiss)));
  Game game{{.mounts = mounts}};
  const Player& ann = game.join(
      {.client = {.mounts = mounts, .loading = Loading::in_step, .cache_bytes = small_cache}});
  SoundId last;
  for (int i = 0; i < 300; ++i) last = game.play(std::to_string(i), {.volume = 0, .loop = true});
  game.wait(1s);
  EXPECT_LT(ann.client->stats().cache_bytes, small_cache);
  EXPECT_EQ(ann.client->stats().open_streams, 0);
  game.server->set_volume(last, 1);
  game.wait(1500ms);
  EXPECT_LT(largest_difference(ann.left(1300ms, 2s), View{hiss}.subspan(62'400)), 1e-4);
  EXPECT_LT(largest_difference(ann.left(2s, 2300ms), View{hiss}.first(14'400)), 1e-4);
}

TEST(SilentLoops, OpenNoFileForALateJoiner) {
  const Mounts mounts = mounts_of(std::make_shared<AnyName>(float_wav(noise(160'000), 8000)));
  Game game{{.mounts = mounts}};
  for (int i = 0; i < 1000; ++i) game.play(std::to_string(i % 2), {.volume = 0.01F, .loop = true});
  game.wait(5s);
  const Player& ann = game.join({.client = {.mounts = mounts, .loading = Loading::in_step}});
  std::size_t most_open = 0;
  for (int tick = 0; tick < 60; ++tick) {
    game.wait(50ms);
    most_open = std::max(most_open, ann.client->stats().open_streams);
  }
  EXPECT_LE(most_open, 64);
  EXPECT_EQ(ann.client->stats().open_streams, 32);
  EXPECT_GT(rms(ann.left(5100ms, 5200ms)), 0.02);
}

TEST(Precaching, MoreThanTheCacheHoldsIsSaidOnce) {
  const Mounts mounts = mounts_of(std::make_shared<AnyName>(float_wav(noise(96'000))));
  Game game{{.mounts = mounts}};
  const Player& ann = game.join(
      {.client = {.mounts = mounts, .loading = Loading::in_step, .cache_bytes = small_cache}});
  const auto precache = [&](int first, int count) {
    for (int i = first; i < first + count; ++i)
      ASSERT_TRUE(game.server->precache(std::to_string(i)));
    game.wait(100ms);
  };
  precache(0, 8);
  for (int i = 0; i < 8; ++i) game.server->unload(static_cast<SoundIndex>(i));
  precache(8, 8);
  EXPECT_THAT(ann.problems, ElementsAre());
  precache(16, 8);
  EXPECT_THAT(ann.problems,
              ElementsAre(Field(&Error::message, HasSubstr("do not fit the cache of 4 MB"))));
}

}  // namespace
}  // namespace earshot::test
