// Sounds are state: whoever comes, and whatever is lost, they hear what is true.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/game.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;

class State : public testing::Test {
 protected:
  State() {
    game.files->add("noise.wav", float_wav(hiss));
    game.files->add("shot.wav", float_wav(Signal(24'000, 0.5)));
    game.files->add("tone.wav", float_wav(sine(200, 1)));
    game.files->add("high.wav", float_wav(sine(300, 1)));
  }
  [[nodiscard]] double error_against_noise(const Player& player, Time from, Time position) const {
    return largest_difference(player.left(from, from + 200ms),
                              View{hiss}.subspan(to_frames(position, 48'000), 9600));
  }

  Signal hiss = noise(192'000);
  std::vector<std::pair<SoundId, Time>> ended;
  Game game{{.replicate_entities = true,
             .on_sound_ended = [this](SoundId sound) { ended.emplace_back(sound, game.now()); }}};
};

TEST_F(State, JoiningAndReconnectingPickUpALongSoundAtItsTruePointButNotAShortOne) {
  game.play("noise.wav");
  game.wait(700ms);
  game.play("shot.wav");
  game.wait(300ms);
  Player& ann = game.join();
  game.wait(1s);
  EXPECT_LT(error_against_noise(ann, 1s, 1s), 1e-4);
  game.reconnect(ann);
  game.wait(1s);
  EXPECT_LT(error_against_noise(ann, 2100ms, 2100ms), 1e-4);
}

TEST_F(State, WalkingIntoRangePicksUpALoopAfterEveryChangeItHasHad) {
  const Player& ann = game.join({.at = {500, 0, 0}});
  const SoundId sound =
      game.play("noise.wav", {.at = Vec3{0, 9, 0}, .volume = 0.1F, .pitch = 2, .loop = true});
  game.wait(3s);
  game.server->set_pitch(sound, 1);
  game.server->set_volume(sound, 1);
  game.server->set_position(sound, {-1, 0, 0});
  for (const Time arrives : {4s, 6s}) {
    game.wait(1s);
    game.server->place_player(ann.id, {});
    ann.client->set_listener({});
    game.wait(1s);
    EXPECT_LT(error_against_noise(ann, arrives + 500ms, (arrives + 3500ms) % 4s), 1e-4);
    game.server->place_player(ann.id, {500, 0, 0});
  }
}

TEST_F(State, ALateJoinerHearsAFadeAtTheLevelThatItHasReached) {
  const SoundId sound = game.play("shot.wav", {.loop = true, .fade_in = 4s});
  game.wait(1s);
  const Player& ann = game.join();
  game.wait(4s);
  game.server->stop(sound, 4s);
  game.wait(2s);
  const Player& bob = game.join();
  game.wait(2200ms);
  EXPECT_NEAR(ann.left(2s, 3s)[0], 0.25, 2e-3);
  EXPECT_NEAR(bob.left(8s, 9s)[0], 0.125, 2e-3);
  EXPECT_EQ(peak(bob.left(9010ms, 9100ms)), 0);
}

TEST_F(State, TheServerIsToldWhenEachSoundEnds) {
  const SoundId shot = game.play("shot.wav");
  const SoundId loop = game.play("tone.wav", {.loop = true});
  const SoundId hum = game.play("tone.wav", {.on = EntityId{1}, .loop = true});
  game.wait(1s);
  game.server->stop(loop, 1s);
  game.server->remove_entity(EntityId{1});
  game.wait(2s);
  EXPECT_THAT(ended, ElementsAre(std::pair{shot, 500ms}, std::pair{hum, 1s}, std::pair{loop, 2s}));
}

TEST_F(State, ALoopThatDoesNotChangeCostsNoBytes) {
  const Player& ann = game.join();
  const Player& bob = game.join({.at = {500, 0, 0}});
  for (int i = 0; i < 50; ++i) {
    game.server->place_entity(static_cast<EntityId>(i), {1, 0, 0});
    game.play("tone.wav", {.on = static_cast<EntityId>(i), .loop = true});
  }
  game.wait(2s);
  const std::size_t difference = ann.bytes() - bob.bytes();
  for (int tick = 0; tick < 200; ++tick) {
    game.server->place_entity(EntityId{7}, {1, 0, 0});
    game.wait(50ms);
  }
  EXPECT_EQ(ann.bytes() - bob.bytes(), difference);
  EXPECT_LT(
      game.server->stats(ann.id).value_or(PlayerStats{.bytes_per_second = 99}).bytes_per_second,
      10);
}

TEST_F(State, ANewSoundOnAChannelReplacesTheOldAsItStarts) {
  const Player& ann = game.join();
  const auto on = [](std::uint64_t entity, std::uint8_t channel, Time delay = 0s) {
    return SoundOptions{.on = EntityId{entity},
                        .channel = channel,
                        .unplaced = true,
                        .volume = 0.25,
                        .loop = true,
                        .delay = delay};
  };
  for (const SoundOptions& options : {on(1, 1), on(1, 0), on(1, 2), on(2, 1)})
    game.play("tone.wav", options);
  game.wait(1s);
  game.play("tone.wav", on(1, 1, 1s));
  game.play("high.wav", on(1, 1, 500ms));
  game.wait(2s);
  const auto levels = [&](Time from) {
    const View heard = ann.left(from + 10ms, from + 490ms);
    return std::pair{std::lround(8 * fit_tone(heard, 200).level),
                     std::lround(8 * fit_tone(heard, 300).level)};
  };
  EXPECT_EQ(levels(1000ms), std::pair(4L, 0L));
  EXPECT_EQ(levels(1500ms), std::pair(3L, 1L));
  EXPECT_EQ(levels(2000ms), std::pair(4L, 0L));
}

TEST_F(State, TheListenersOwnSoundIsAtFullLevelAnywhereAndIsNeverStolen) {
  const Player& ann = game.join({.client = {.rules = {.voices = 1}, .loading = Loading::in_step}});
  game.server->set_player_entity(ann.id, EntityId{1});
  game.server->place_entity(EntityId{1}, {900, 0, 0});
  game.play("tone.wav", {.on = EntityId{1}, .volume = 0.5, .loop = true, .priority = -5});
  game.play("high.wav", {.loop = true, .priority = INT16_MAX});
  game.wait(1s);
  game.server->set_player_entity(ann.id, std::nullopt);
  game.wait(1s);
  EXPECT_NEAR(fit_tone(ann.left(0s, 900ms), 200).level, 0.25, 1e-4);
  EXPECT_NEAR(fit_tone(ann.right(0s, 900ms), 200).level, 0.25, 1e-4);
  EXPECT_GT(fit_tone(ann.left(1100ms, 1900ms), 300).sinad_db, 90);
}

TEST_F(State, APlayerWhoStepsOutOfRangeAndBackDoesNotHearAShotTwice) {
  game.files->add("click.wav", float_wav(View{hiss}.first(9600)));
  const Player& ann = game.join();
  game.wait(1s);
  game.play("click.wav", {.at = Vec3{-1, 0, 0}, .range = 10});
  for (const float x : {0.0F, 50.0F, 0.0F}) {
    game.server->place_player(ann.id, {x, 0, 0});
    game.wait(50ms);
  }
  game.wait(500ms);
  EXPECT_LT(largest_difference(ann.left(1110ms, 1200ms), View{hiss}.subspan(5280, 4320)), 1e-4);
  EXPECT_EQ(peak(ann.left(1200ms, 1500ms)), 0);
}

TEST_F(State, APlayersOwnCryGoesOnWhenTheyLeaveTheirBody) {
  const Player& ann = game.join();
  game.server->set_player_entity(ann.id, EntityId{1});
  game.server->place_entity(EntityId{1}, {-1, 0, 0});
  game.play("shot.wav", {.on = EntityId{1}});
  game.wait(200ms);
  game.server->set_player_entity(ann.id, std::nullopt);
  game.wait(500ms);
  EXPECT_NEAR(rms(ann.left(0s, 490ms)), 0.5, 0.002);
}

TEST_F(State, ASoundOnAnEntityThatGoesInTheSameTickKeepsItsPlace) {
  const Player& ann = game.join();
  game.server->place_entity(EntityId{2}, {5000, 0, 0});
  game.wait(50ms);
  game.server->glide_entity(EntityId{1}, {5000, 0, 0}, 0s);
  game.play("shot.wav", {.on = EntityId{1}});
  game.server->remove_entity(EntityId{1});
  game.server->remove_entity(EntityId{2});
  game.play("shot.wav", {.on = EntityId{2}});
  game.wait(300ms);
  EXPECT_FALSE(ann.was_told("shot"));
}

TEST_F(State, RemovingAnEntityEndsALoopThatWasToBeReplacedLater) {
  const SoundId loop = game.play("tone.wav", {.on = EntityId{1}, .channel = 1, .loop = true});
  game.play("shot.wav", {.on = EntityId{1}, .channel = 1, .delay = 6s});
  game.wait(1s);
  game.server->remove_entity(EntityId{1});
  game.wait(50ms);
  EXPECT_FALSE(game.server->is_playing(loop));
}

/// Each sound is a steady level, a power of two, so every sample says which are playing.
RC_GTEST_PROP(BadNetwork, NothingPlaysTwiceAndNoLoopOutlivesItsStop, ()) {
  constexpr int sounds = 7;
  constexpr int rate = 8000;
  const auto any = [](int limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit));
  };
  Game game;
  game.seed = any(1'000'000);
  game.tick = 1ms * (10 + any(90));
  Player& ann =
      game.join({.link = {1ms * any(300), 1ms * any(400), any(40) / 100.0, any(50) / 100.0},
                 .client = {.rate = rate, .buffer = 100ms, .loading = Loading::in_step}});
  std::array<SoundId, sounds> loops{};
  unsigned left_running = 0;
  for (int i = 0; i < sounds; ++i) {
    game.files->add(std::to_string(i),
                    float_wav(Signal(rate / 10, static_cast<float>(1 << i) / 256), rate));
    game.wait(1ms * any(400));
    const bool loop = any(2) == 0;
    const SoundId sound = game.play(std::to_string(i), {.loop = loop});
    if (!loop) continue;
    loops[i] = sound;
    left_running |= 1U << i;
    game.wait(1ms * any(300));
    if (const int stopped = any(sounds); any(3) > 0) {
      game.server->stop(loops[stopped]);
      left_running &= ~(1U << stopped);
    }
  }
  game.wait(15s);

  const View heard = ann.left_by_the_clock(0s, game.now());
  const auto playing = [&](std::size_t at) {
    return static_cast<unsigned>(std::lround(heard[at] * 256));
  };
  RC_ASSERT(playing(heard.size() - 1) == left_running);
  std::array<int, sounds> frames{};
  for (std::size_t at = 40; at < heard.size(); ++at) {
    if (std::abs(heard[at] - heard[at - 40]) > 2e-4 || std::abs(heard[at] - heard[at - 20]) > 2e-4)
      continue;
    for (int i = 0; i < sounds; ++i) frames[i] += static_cast<int>(playing(at) >> i & 1);
  }
  for (int i = 0; i < sounds; ++i)
    RC_ASSERT((loops[i] != SoundId{} || frames[i] <= rate / 10) == true);
}

TEST_F(State, AtTenPercentLossAlmostEveryShotIsHeardOnTime) {
  game.files->add("click.wav", float_wav(Signal(24, 0.5)));
  Player& ann = game.join({.link = {.latency = 150ms, .loss = 0.1}});
  game.wait(2s);
  for (int shot = 0; shot < 500; ++shot) {
    game.play("click.wav");
    game.wait(50ms);
  }
  game.wait(1s);
  const auto loud = std::ranges::count_if(ann.left_by_the_clock(0s, 28s),
                                          [](float sample) { return sample > 0.25; });
  EXPECT_GE(loud, 497 * 24);
  EXPECT_LE(loud, 500 * 24);
}

}  // namespace
}  // namespace earshot::test
