// The music natives, by their names.

#include "support/eventually.hpp"
#include "support/music.hpp"
#include "support/warcraft3.hpp"
#include "support/watched_files.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;
using war3::Race;

class War3Music : public MusicTest {
 protected:
  War3Music() {
    game.files->add(
        "UI/war3skins.txt",
        "[Human]\nMusic_V1=a;b;c;d\n[Orc]\nMusic_V1=L\n[Default]\nGlueMusic_V1=L\nChatMusic_V1=t");
  }
  /// The level of the long track's noise at that moment, against its own.
  [[nodiscard]] double gain_at(const Player& player, Time at, Time position) const {
    return rms(player.left(at, at + 20ms)) /
           rms(View{tracks.at('L')}.subspan(to_frames(position, 48'000), 960));
  }

  Script jass{game};
};

TEST_F(War3Music, StartUpMusicIsHeardOnConnectingAndFollowsEachPlayersRace) {
  jass.audio().set_player(PlayerId{1}, Race::orc);
  jass("SetMapMusic", "Music", false, 1);
  const Player& human = jass.join();
  const Player& orc = jass.join(Race::orc);
  jass.wait(3500ms);
  EXPECT_EQ(each_second(human, 0, 3), "bcd");
  EXPECT_TRUE(hears(orc, 2s, 'L', 2s));
}

class War3LongFile : public War3Music {
 protected:
  War3LongFile() {
    for (MemoryFiles* files : {game.files.get(), &watched->files})
      files->add("long.mp3", float_wav(tracks.at('L')));
    audio.set_player(ann.id, Race::human);
  }
  war3::Value call(std::string_view native, const std::vector<war3::Value>& arguments) {
    return audio.call(*war3::find_native(native), arguments);
  }
  [[nodiscard]] bool is_read_ahead() const {
    return eventually([this] { return watched->read_elsewhere > 0; });
  }

  std::shared_ptr<WatchedFiles> watched = std::make_shared<WatchedFiles>();
  war3::Audio audio{*game.server, war3::Data{mounts_of(watched)}};
  const Player& ann = game.join();
};

TEST_F(War3LongFile, NeitherStartingMusicNorALateJoinerReadsItInTheTick) {
  (void)call("PlayMusic", {war3::Value{"long.wav"}});
  ASSERT_TRUE(is_read_ahead());
  const Player& bob = game.join();
  audio.set_player(bob.id, Race::orc);
  game.wait(2s);
  for (const Player* player : {&ann, &bob}) EXPECT_GT(rms(player->left(1s, 1500ms)), 0.01);
  EXPECT_EQ(watched->read_here, 0);
}

TEST_F(War3LongFile, ASoundThatWasCreatedEarlierStartsWithoutAReadInTheTick) {
  const war3::Value sound = call("CreateSound", {"long.mp3", false, false, false, 0, 0, ""});
  ASSERT_TRUE(is_read_ahead());
  (void)call("StartSound", {sound});
  game.wait(2s);
  EXPECT_GT(rms(ann.left(1s, 1500ms)), 0.01);
  EXPECT_EQ(std::get<int>(call("GetSoundDuration", {sound})), tracks.at('L').size() / 48);
  EXPECT_EQ(watched->read_here, 0);
}

TEST(War3MapMusic, BeginsAtRandomAndThenGoesRoundInOrder) {
  struct Round : War3Music {
    void TestBody() override {}
    std::string play(std::uint64_t seed) {
      for (std::uint64_t other = 0; other < seed; ++other)
        jass.audio().set_player(PlayerId{100 + other}, Race::human);
      jass("SetMapMusicRandomBJ", "Music");
      const Player& ann = jass.join();
      jass.wait(5500ms);
      return each_second(ann, 0, 5);
    }
  };
  std::set<char> firsts;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const std::string order = Round{}.play(seed);
    EXPECT_THAT("abcdabcd", HasSubstr(order));
    firsts.insert(order[0]);
  }
  EXPECT_GT(firsts.size(), 1);
}

TEST_F(War3Music, ANewOrClearedListWaitsForTheTrackToEnd) {
  const Player& ann = jass.join();
  jass("SetMapMusicIndexedBJ", "a;b", 0);
  jass.wait(500ms);
  jass("SetMapMusic", "c,d", false, 1);
  jass.wait(2s);
  jass("ClearMapMusic");
  jass.wait(2s);
  EXPECT_EQ(each_second(ann, 0, 4), "adc-");
  EXPECT_TRUE(hears(ann, 2850ms, 'c', 850ms));
}

TEST_F(War3Music, AListPlaysEachPlayableTrackOnceAndThenMapMusicReturns) {
  const Player& ann = jass.join();
  jass("SetMapMusic", "t", false, 0);
  jass.wait(1s);
  jass("PlayMusic", "a;missing.mp3;b;c");
  jass.wait(4500ms);
  EXPECT_THAT(each_second(ann, 0, 5), testing::AnyOf("tabct", "tbcat", "tcabt"));
  EXPECT_EQ(ann.problems.size(), 1);
}

TEST_F(War3Music, AThemeGivesWayToWhereTheMusicWasAtItsEndOrWhenEnded) {
  game.files->add("war3mapSkin.txt", "[CustomSkin]\nMusic_V1=L\nVictoryMusic=t");
  const Player& ann = jass.join();
  jass("SetMapMusic", "Music", true, 0);
  jass.wait(1s);
  jass("PlayThematicMusic", "VictoryMusic");
  jass.wait(2s);
  jass("SetThematicMusicVolume", 64);
  jass("PlayThematicMusicExBJ", "a", 0.25F);
  jass.wait(250ms);
  jass("SetThematicMusicOffsetBJ", 0.1F);
  jass.wait(250ms);
  jass("EndThematicMusic");
  jass.wait(1s);
  EXPECT_EQ(track_at(ann, 1s), 't');
  EXPECT_TRUE(hears(ann, 2100ms, 'L', 1100ms));
  EXPECT_TRUE(hears(ann, 3150ms, 'a', 400ms, 50ms, 64 / 127.0F));
  EXPECT_TRUE(hears(ann, 3300ms, 'a', 150ms, 50ms, 64 / 127.0F));
  EXPECT_TRUE(hears(ann, 3600ms, 'L', 2100ms));
}

TEST_F(War3Music, PlayMusicDuringAThemeReplacesItAtOnce) {
  const Player& ann = jass.join();
  jass("PlayThematicMusic", "L");
  jass.wait(1s);
  jass("PlayMusicBJ", "a");
  EXPECT_EQ(std::get<std::string>(jass("GetLastPlayedMusic")), "a");
  jass.wait(2s);
  const Player& bob = jass.join();
  jass.wait(1500ms);
  EXPECT_EQ(each_second(ann, 0, 4), "La--");
  EXPECT_EQ(peak(bob.left(3200ms, 4200ms)), 0);
}

TEST_F(War3Music, MusicThatWasStoppedWithAFadeComesBackAfterATheme) {
  const Player& ann = jass.join();
  const Player& bob = jass.join();
  jass("SetMapMusic", "L", true, 0);
  jass.wait(1s);
  jass("StopMusic", true);
  jass.local = bob.id;
  jass("StopMusic", false);
  jass.local.reset();
  jass("PlayThematicMusic", "t");
  jass.wait(2s);
  const Player& cat = jass.join();
  jass.wait(1500ms);
  EXPECT_EQ(each_second(ann, 0, 2), "Lt");
  EXPECT_TRUE(hears(ann, 2500ms, 'L', 1500ms));
  EXPECT_EQ(each_second(bob, 0, 4), "Lt--");
  EXPECT_GT(rms(cat.left(3500ms, 4s)), 0.01);
}

TEST_F(War3Music, OfTwoMapListsInOneTickTheFirstPlaysATrackAndTheSecondFollows) {
  const Player& ann = jass.join();
  jass.wait(1s);
  jass("SetMapMusic", "a;b", false, 1);
  jass("SetMapMusic", "c;d", false, 0);
  jass.wait(4500ms);
  EXPECT_EQ(each_second(ann, 1, 5), "bcdc");
}

TEST_F(War3Music, APlayerWhoIsAddedAfterBothListsHearsTheSame) {
  jass("SetMapMusic", "missing.mp3;b", true, 0);
  jass("SetMapMusic", "c;d", false, 0);
  const Player& ann = jass.join();
  jass.wait(3500ms);
  EXPECT_EQ(each_second(ann, 0, 3), "bcd");
}

TEST_F(War3Music, PlayMusicExStartsPartWayAndFadesIn) {
  const Player& ann = jass.join();
  jass("PlayMusicEx", "L", 3000, 2000);
  jass.wait(2500ms);
  jass("SetMusicPlayPosition", 500);
  jass("SetMusicVolumeBJ", 50);
  jass.wait(1s);
  EXPECT_NEAR(gain_at(ann, 990ms, 3990ms), 0.5, 0.02);
  EXPECT_TRUE(hears(ann, 2100ms, 'L', 5100ms));
  EXPECT_TRUE(hears(ann, 3s, 'L', 1s, 100ms, 63 / 127.0F));
}

TEST_F(War3Music, AStopHoldsTheTrackAtOnceOrAfterTwoSecondsFromItsPresentLevel) {
  const Player& ann = jass.join();
  jass("PlayMusicExBJ", "L", 0, 2);
  jass.wait(1s);
  jass("StopMusic", true);
  jass.wait(3s);
  jass("ResumeMusic");
  jass.wait(1s);
  jass("StopMusic", false);
  jass.wait(1s);
  jass("ResumeMusicBJ");
  jass.wait(1s);
  jass("StopMusicBJ", true);
  jass.wait(2500ms);
  EXPECT_NEAR(gain_at(ann, 1990ms, 1990ms), 0.25, 0.02);
  EXPECT_EQ(track_at(ann, 3100ms), '-');
  EXPECT_TRUE(hears(ann, 4500ms, 'L', 3500ms));
  EXPECT_EQ(track_at(ann, 5s), '-');
  EXPECT_TRUE(hears(ann, 6500ms, 'L', 4500ms));
  EXPECT_NEAR(gain_at(ann, 7990ms, 5990ms), 0.5, 0.02);
}

TEST_F(War3Music, AFilesDurationIsZeroIfItIsMissingOrBad) {
  game.files->add("bad.mp3", "not audio");
  game.files->add("Sound/x.ogg", float_wav(sine(440, 0.25)));
  for (const auto& [name, ms] : {std::pair{"L", 12'000},
                                 {"sound\\X.wav", 250},
                                 {"bad.mp3", 0},
                                 {"none.wav", 0},
                                 {"..", 0},
                                 {"", 0}})
    EXPECT_EQ(std::get<int>(jass("GetSoundFileDuration", name)), ms) << name;
  EXPECT_THAT(jass.problems, testing::IsEmpty());
}

TEST_F(War3Music, MenuMusicPersistsUntilTheChatScreenAndEndsWithTheGame) {
  Client client =
      Client::create(
          {.send = [](auto...) {}, .mounts = mounts_of(game.files), .loading = Loading::in_step})
          .value();
  const auto position_after = [&](const Playlist& list, char track) {
    EXPECT_TRUE(client.play_menu_music(list));
    Signal block(480);
    for (int count = 0; count < 100; ++count, client.render(block)) client.update();
    return to_time(locate(channel_of(block, 0), tracks[track], 0, 600'000), 48'000) / 100ms;
  };
  const war3::Data& data = jass.audio().data();
  EXPECT_EQ(position_after(data.glue_music(), 'L'), 4);
  EXPECT_EQ(position_after(data.glue_music(), 'L'), 9);
  EXPECT_EQ(position_after(data.chat_music(), 't'), 4);

  const Player& ann = jass.join();
  ASSERT_TRUE(ann.client->play_menu_music(data.glue_music()));
  jass("SetMapMusic", "a;b", false, 0);
  jass.wait(3s);
  EXPECT_EQ(track_at(ann, 2s), 'a');
}

TEST_F(War3Music, ThePlayersSwitchAndAMovieHoldTheMusicAndTheirVolumeMultipliesTheScripts) {
  const Player& ann = jass.join(Race::orc);
  jass("SetMapMusic", "Music", true, 0);
  jass.wait(1s);
  ann.client->set_preferences({.music = {.on = false}});
  jass.wait(2s);
  ann.client->set_preferences({.music = {.volume = 0.5F}});
  jass("SetMusicVolume", 64);
  jass.wait(1s);
  ASSERT_TRUE(ann.client->play_movie("t"));
  jass.wait(2s);
  EXPECT_EQ(track_at(ann, 2s), '-');
  const Time resumed = position_in('L', ann, 3500ms);
  EXPECT_NEAR(Seconds{resumed}.count(), 1.5, 0.06);
  EXPECT_NEAR(gain_at(ann, 3500ms, resumed), 0.5 * 64 / 127, 0.01);
  EXPECT_TRUE(hears(ann, 4400ms, 't', position_in('t', ann, 4400ms)));
  EXPECT_NEAR(Seconds{position_in('L', ann, 5500ms)}.count(), 2.5, 0.06);
}

TEST_F(War3Music, ALatecomerGetsAListWhereItHasGotToAndNoThemeThatIsOver) {
  jass("SetMapMusic", "a", true, 0);
  jass("PlayThematicMusic", "t");
  jass("PlayMusic", "L");
  jass.wait(5050ms);
  const Player& ann = jass.join();
  jass.wait(1s);
  EXPECT_TRUE(hears(ann, 5550ms, 'L', 5500ms));
  jass.wait(7950ms);
  const Player& bob = jass.join();
  jass.wait(1500ms);
  EXPECT_EQ(track_at(bob, 15s), 'a');
}

TEST_F(War3Music, APlayerWhoIsRemovedButStaysConnectedHearsNoneUntilAddedAgain) {
  const Player& ann = jass.join();
  jass("SetMapMusic", "L", true, 0);
  jass("PlayThematicMusic", "t");
  jass.wait(500ms);
  jass.audio().remove_player(ann.id);
  jass.wait(5s);
  jass.audio().set_player(ann.id, war3::Race::human);
  jass.wait(1s);
  EXPECT_EQ(track_at(ann, 0s), 't');
  EXPECT_EQ(peak(ann.left(1s, 5s)), 0);
  EXPECT_GT(rms(ann.left(6s, 6200ms)), 0.01);
}

TEST_F(War3Music, ALatecomerDoesNotCountTheTimeForWhichTheMusicWasStopped) {
  jass("PlayMusic", "L");
  jass.wait(2050ms);
  jass("StopMusic", false);
  jass.wait(20s);
  jass("ResumeMusic");
  jass.wait(1s);
  const Player& ann = jass.join();
  jass.wait(1s);
  EXPECT_TRUE(hears(ann, 23'550ms, 'L', 3500ms));
}

TEST_F(War3Music, ALocalCallChangesOnePlayersMusicAndALatecomerGetsEveryonesOnly) {
  const Player& ann = jass.join();
  const Player& bob = jass.join();
  jass("SetMapMusic", "L", true, 0);
  jass("VolumeGroupSetVolume", war3::VolumeGroup{5}, 0.5F);
  jass("PlayThematicMusic", "t");
  jass("EndThematicMusic");
  jass.wait(1s);
  jass.local = bob.id;
  jass("VolumeGroupReset");
  jass("PlayMusic", "a");
  const Player& cat = jass.join();
  jass.wait(1s);
  EXPECT_TRUE(hears(ann, 1500ms, 'L', 1500ms, 100ms, 0.5F));
  EXPECT_TRUE(hears(bob, 1500ms, 'a', 500ms));
  EXPECT_TRUE(hears(cat, 1500ms, 'L', 500ms, 100ms, 0.5F));
}

}  // namespace
}  // namespace earshot::test
