#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/game.hpp"
#include "world/spatial_index.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;

class Audiences : public testing::Test {
 protected:
  Audiences() { game.files->add("secret.wav", float_wav(sine(200, 1))); }

  /// The fates that one player's copy of a sound went through.
  [[nodiscard]] std::vector<Fate> fates(SoundId sound, const Player& player) const {
    std::vector<Fate> found;
    for (const Verdict& verdict : verdicts) {
      if (verdict.sound == sound && verdict.player == player.id) found.push_back(verdict.fate);
    }
    return found;
  }

  Hearing hearing;
  std::vector<Verdict> verdicts;
  Game game{{.hearing = [this](PlayerId, Vec3, Vec3) { return hearing; },
             .on_verdict = [this](const Verdict& verdict) { verdicts.push_back(verdict); }}};
};

TEST_F(Audiences, OnlyTheAudienceHearsOrIsToldTheName) {
  const std::array players{&game.join(), &game.join(), &game.join()};
  game.server->set_owner(EntityId{1}, players[2]->id);
  int round = 0;
  for (const auto& [audience, who] : std::vector<std::pair<Audience, std::string>>{
           {Audience::everyone(), "yyy"},
           {Audience::only({players[1]->id, players[0]->id, players[1]->id}), "yyn"},
           {Audience::all_but(players[0]->id), "nyy"},
           {Audience::owner(), "nny"},
           {Audience::only(std::vector<PlayerId>{}), "nnn"}}) {
    const std::string name = "secret " + std::to_string(++round);
    game.files->add(name, float_wav(sine(200, 0.2)));
    const Time start = game.now();
    game.play(name, {.on = EntityId{1}, .unplaced = true, .to = audience});
    game.wait(500ms);
    for (std::size_t i = 0; i < players.size(); ++i) {
      EXPECT_NEAR(peak(players[i]->left(start, start + 200ms)), who[i] == 'y' ? 0.5 : 0, 1e-3)
          << who;
      EXPECT_EQ(players[i]->was_told(name), who[i] == 'y') << who;
    }
  }
}

TEST_F(Audiences, TheHostCanBlockASoundMuffleItAndLetItThrough) {
  Signal chord = sine(200, 1, 48'000, 0.25);
  std::ranges::transform(chord, sine(5000, 1, 48'000, 0.25), chord.begin(), std::plus{});
  game.files->add("chord.wav", float_wav(chord));
  const Player& ann = game.join();
  hearing = {.audible = false};
  const SoundId sound = game.play("chord.wav", {.at = Vec3{-1, 0, 0}, .loop = true});
  game.wait(1s);
  EXPECT_FALSE(ann.was_told("chord"));
  for (const Hearing next :
       {Hearing{.volume = 0.64F, .cutoff = 625}, Hearing{}, Hearing{.audible = false}}) {
    hearing = next;
    game.wait(1s);
  }
  EXPECT_EQ(peak(ann.left(0s, 900ms)), 0);
  EXPECT_NEAR(fit_tone(ann.left(1500ms, 1900ms), 200).level, 0.16, 2e-3);
  EXPECT_NEAR(decibels(fit_tone(ann.left(1500ms, 1900ms), 5000).level / 0.16), -36.7,
              0.5);  // 12 dB an octave.
  EXPECT_LT(largest_difference(ann.left(2700ms, 2900ms), View{chord}.first(9600)), 1e-4);
  EXPECT_EQ(peak(ann.left(3400ms, 3900ms)), 0);
  EXPECT_THAT(fates(sound, ann),
              ElementsAre(Fate::blocked, Fate::sent, Fate::heard, Fate::blocked));
}

TEST_F(Audiences, MufflingComesAndGoesWithoutAClick) {
  const Player& ann = game.join();
  game.play("secret.wav", {.at = Vec3{-1, 0, 0}, .pitch = 1.2F, .loop = true});
  for (const Hearing next : {Hearing{},
                             {.cutoff = 100},
                             {.cutoff = 9000},
                             {.volume = 0.1F, .cutoff = 300},
                             {},
                             {.audible = false},
                             {}}) {
    hearing = next;
    game.wait(703ms);
  }
  EXPECT_LT(sharpest_bend(ann.left(5ms, 4800ms)), 0.002);
}

TEST_F(Audiences, ASoundThroughWallsOrWithNoPlaceIsNotAskedAbout) {
  const Player& ann = game.join();
  hearing = {.audible = false};
  game.play("secret.wav", {.at = Vec3{-1, 0, 0}, .volume = 0.5, .through_walls = true});
  game.play("secret.wav", {.volume = 0.5});
  game.wait(1200ms);
  EXPECT_NEAR(fit_tone(ann.left(0s, 1s), 200).level, 0.5, 1e-4);
}

TEST_F(Audiences, EachPlayerGetsAVerdictOnEachSound) {
  game.files->add("short.wav", float_wav(sine(200, 0.5)));
  Player& ann = game.join({.client = {.rules = {.voices = 1}, .loading = Loading::in_step}});
  const SoundId heard = game.play("secret.wav", {.priority = 1});
  const SoundId capped = game.play("short.wav");
  const SoundId far = game.play("secret.wav", {.at = Vec3{0, 101, 0}});
  const SoundId others = game.play("secret.wav", {.to = Audience::all_but(ann.id)});
  const SoundId missing = game.play("missing.wav");
  const SoundId silent = game.play("secret.wav", {.volume = 0});
  game.wait(2s);
  ann.down.set_conditions({.loss = 1});
  const SoundId late = game.play("short.wav");
  game.wait(400ms);
  ann.down.set_conditions({});
  game.wait(1s);

  EXPECT_THAT(fates(heard, ann), ElementsAre(Fate::sent, Fate::heard));
  EXPECT_THAT(fates(capped, ann), ElementsAre(Fate::sent, Fate::over_a_cap));
  EXPECT_THAT(fates(far, ann), ElementsAre(Fate::out_of_range));
  EXPECT_THAT(fates(others, ann), ElementsAre(Fate::not_in_audience));
  EXPECT_THAT(fates(missing, ann), ElementsAre(Fate::sent, Fate::file_missing));
  EXPECT_THAT(fates(silent, ann), ElementsAre(Fate::sent, Fate::inaudible));
  EXPECT_THAT(fates(late, ann), ElementsAre(Fate::sent, Fate::too_late));
  EXPECT_EQ(game.server->stats(ann.id).value_or(PlayerStats{}).bytes_sent, ann.bytes());
}

RC_GTEST_PROP(SpatialIndex, FindsWhatAScanOfEverythingFinds, ()) {
  std::mt19937 random{*rc::gen::arbitrary<unsigned>()};
  const float scale = *rc::gen::element(5.0F, 300.0F, 1e6F);
  const auto any = [&] { return (static_cast<float>(random() >> 8) * 0x1p-23F - 1) * scale; };
  SpatialIndex index;
  std::map<std::uint32_t, std::pair<Vec3, float>> spheres;
  for (int step = 0; step < 300; ++step) {
    const auto item = static_cast<std::uint32_t>(random() % 60);
    if (random() % 4 == 0) {
      index.remove(item);
      spheres.erase(item);
    } else {
      auto& [centre, radius] = spheres.try_emplace(item, Vec3{}, std::abs(any())).first->second;
      centre = {any(), any(), any() / 8};
      index.place(item, centre, radius);
    }
    const Vec3 point{any(), any(), 0};
    std::multiset<std::uint32_t> found;
    std::multiset<std::uint32_t> expected;
    for (const std::uint32_t each : index.holding(point)) found.insert(each);
    for (const auto& [each, sphere] : spheres) {
      if (dot(sphere.first - point, sphere.first - point) < sphere.second * sphere.second)
        expected.insert(each);
    }
    RC_ASSERT(found == expected);
  }
}

}  // namespace
}  // namespace earshot::test
