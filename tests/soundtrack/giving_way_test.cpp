#include "support/concert.hpp"

namespace earshot::test {
namespace {

using testing::DoubleNear;

/// Ann performs, and Bob hears her over the soundtrack, which is a steady tone.
class MusicGivingWay : public testing::Test {
 protected:
  static constexpr int music_key = 48;
  static constexpr double music_level = 0.1;

  MusicGivingWay() {
    game.files->add("zone", float_wav(sine(hertz_of(music_key), 60, 48'000, 0.1)));
  }

  void begin(float metres, ClientOptions options = {}) {
    options.loading = Loading::in_step;
    options.bank = tones();
    bob = &game.join({.at = {metres, 0, 0}, .client = std::move(options)});
    game.put(*bob, {metres, 0, 0});
    ASSERT_TRUE(game.server->soundtrack().set_background({"zone"}));
    game.wait(1s);
  }
  /// A chord that is about as loud as a levelled song.
  static std::shared_ptr<const Song> chords(const std::vector<Crop>& times) {
    std::vector<Note> notes;
    for (const auto& [from, to] : times) {
      for (const int key : {60, 64, 67, 72})
        notes.push_back(note(from.count(), (to - from).count(), key, 127));
    }
    return shared(song_of(std::move(notes), held_tone));
  }
  void perform(const std::vector<Crop>& times = {{0s, 50s}}) {
    ASSERT_TRUE(ann.client->performer().play(chords(times)));
    game.wait(3s);
  }
  /// The gain of the music, over the last 0.4 s.
  [[nodiscard]] double music(const Player& player) const {
    return fit_tone(player.left_by_the_clock(game.now() - 410ms, game.now() - 10ms),
                    hertz_of(music_key))
               .level /
           music_level;
  }
  /// The least and the greatest gain of Bob's music, while this much time passes.
  std::pair<double, double> music_over(Time length) {
    std::vector<double> gains;
    for (Time passed{0}; passed < length; passed += 200ms) {
      game.wait(200ms);
      gains.push_back(music(*bob));
    }
    return {std::ranges::min(gains), std::ranges::max(gains)};
  }

  Concert game;
  Player& ann = game.enter();
  Player* bob = nullptr;
};

auto is_down() { return DoubleNear(0.03, 0.02); }
auto is_up() { return DoubleNear(1, 0.02); }

TEST_F(MusicGivingWay, TheMusicStaysDownThroughRestsAndReturnsGraduallyAfterTheSong) {
  begin(3);
  EXPECT_THAT(music(*bob), is_up());
  perform({{0s, 3s}, {6s, 6200ms}, {9s, 10s}});
  EXPECT_THAT(music(ann), is_down());
  EXPECT_THAT(music_over(game.start_of(ann) + 12s - game.now()).second, is_down());
  game.wait(3s);
  EXPECT_THAT(music(*bob), testing::AllOf(testing::Gt(0.1), testing::Lt(0.7)));
  game.wait(3s);
  EXPECT_THAT(music(*bob), is_up());
}

TEST_F(MusicGivingWay, AFarPerformerLeavesTheMusicAloneAndSoDoesOneWhoIsLeftBehind) {
  begin(37);
  perform();
  EXPECT_THAT(music_over(2s).first, is_up());
  EXPECT_GT(game.notes_begun(ann), 0);
  game.put(*bob, {3, 0, 0});
  game.wait(2s);
  EXPECT_THAT(music(*bob), is_down());
  game.put(*bob, {39, 0, 0});
  game.wait(8s);
  EXPECT_THAT(music(*bob), is_up());
}

TEST_F(MusicGivingWay, AMutedPerformerLeavesTheMusicAlone) {
  begin(3);
  bob->client->musicians().set_muted(ann.id, true);
  perform();
  EXPECT_THAT(music_over(1s).first, is_up());
}

TEST_F(MusicGivingWay, APreviewCountsUnlessThePlayerHasTurnedPerformancesFarDown) {
  begin(3);
  bob->client->set_preferences({.performances = {.volume = 0.05F}});
  game.wait(200ms);
  ASSERT_TRUE(bob->client->songs().play(chords({{0s, 50s}})));
  EXPECT_THAT(music_over(2s).first, is_up());
  bob->client->set_preferences({});
  game.wait(1500ms);
  EXPECT_THAT(music(*bob), is_down());
}

TEST_F(MusicGivingWay, AGameChangesItWithADuckingOfItsOwn) {
  begin(3, {.mix = {.buses = {{.bus = Bus::soundtrack,
                               .ducking = {{.under = Bus::performance, .volume = 0.5F}}}}}});
  perform({{0s, 3s}, {5s, 9s}});
  const auto [least, most] = music_over(5s);
  EXPECT_NEAR(least, 0.5, 0.02);
  EXPECT_NEAR(most, 0.5, 0.02);
}

TEST_F(MusicGivingWay, DefinitionsSwitchItOff) {
  game.files->add("sounds.toml",
                  "[bus.soundtrack]\nducking = [{ under = \"performance\", volume = 1 }]\n");
  begin(3, {.definitions = "sounds.toml"});
  perform();
  EXPECT_THAT(music_over(1s).first, is_up());
  EXPECT_THAT(music(ann), is_down());
}

TEST_F(MusicGivingWay, DuckMusicUnderPerformancesKeepsItsOwnVolume) {
  begin(3, {.rules = {.duck_music_under = Bus::performance}});
  perform();
  EXPECT_NEAR(music(*bob), 0.3, 0.02);
}

TEST_F(MusicGivingWay, MusicThatFeedsThePerformancesBusDoesNotDuckItself) {
  begin(3, {.mix = {.buses = {{.bus = Bus::soundtrack,
                               .sends = {{.to = Bus::performance, .volume = 0.5F}}}}}});
  EXPECT_NEAR(music_over(2s).first, 1.5, 0.02);
}

TEST_F(MusicGivingWay, ASongThatIsTheSoundtrackDoesNotDuckItself) {
  game.files->add("zone", written(*chords({{0s, 9s}}), SongFormat::midi));
  begin(3);
  const double first = game.level(*bob, 60);
  game.wait(3s);
  EXPECT_GT(first, near_level);
  EXPECT_NEAR(game.level(*bob, 60), first, first / 5);
}

}  // namespace
}  // namespace earshot::test
