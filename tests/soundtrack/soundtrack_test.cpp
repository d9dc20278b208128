#include <gmock/gmock.h>
#include <sndfile.h>

#include "api/packets.hpp"
#include "support/decode.hpp"
#include "support/disk.hpp"
#include "support/music.hpp"

namespace earshot::test {
namespace {

using Music = MusicTest;

TEST_F(Music, SetBeforeAnyoneConnectsIsThereWhenEachArrives) {
  ASSERT_TRUE(music.set_background({"a", "b"}));
  ASSERT_TRUE(music.set_background({"c"}, {.to = Audience::only(PlayerId{1})}));
  game.wait(5s);
  const Player& ann = game.join();
  const Player& bob = game.join();
  game.wait(3200ms);
  EXPECT_EQ(each_second(ann, 5, 8), "aba");
  EXPECT_EQ(each_second(bob, 5, 8), "ccc");
}

TEST_F(Music, ARandomBackgroundBeginsAnywhereAndThenGoesInOrderAndWraps) {
  std::vector<const Player*> players;
  for (int i = 0; i < 12; ++i) {
    players.push_back(&game.join());
    ASSERT_TRUE(music.set_background({"a", "b", "c", "d"},
                                     {.to = Audience::only(players.back()->id), .random = true}));
  }
  game.wait(6200ms);
  std::set<std::string> orders;
  for (const Player* player : players) orders.insert(each_second(*player, 0, 6));
  EXPECT_THAT(orders, testing::IsSubsetOf({"abcdab", "bcdabc", "cdabcd", "dabcda"}));
  EXPECT_GE(orders.size(), 3);
}

TEST_F(Music, ANewOrClearedBackgroundWaitsForTheTrackToEnd) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.set_background({"a", "b"}));
  game.wait(500ms);
  ASSERT_TRUE(music.set_background({"c", "d"}));
  game.wait(2s);
  music.clear_background();
  game.wait(2s);
  EXPECT_EQ(each_second(ann, 0, 5), "acd--");
  for (const auto& [at, track] : {std::pair{0s, 'a'}, {2s, 'd'}})
    EXPECT_TRUE(hears(ann, at, track, 0s, 1s));
  EXPECT_FALSE(music.status(ann.id));
}

TEST_F(Music, AListPlaysEachPlayableTrackOnceAndThenTheBackgroundAgain) {
  game.files->add("junk", "not audio");
  const Player& ann = game.join();
  ASSERT_TRUE(music.set_background({"a"}));
  game.wait(1s);
  ASSERT_TRUE(music.play({"b", "missing", "c", "junk", "d"}, {.first_track = 2}));
  game.wait(5200ms);
  EXPECT_EQ(each_second(ann, 0, 6), "acdbaa");
  EXPECT_EQ(ann.problems.size(), 2);
}

TEST_F(Music, AStopOutlastsANewBackgroundForALateJoinerToo) {
  ASSERT_TRUE(music.set_background({"L"}));
  music.stop();
  ASSERT_TRUE(music.set_background({"b"}));
  game.wait(1s);
  const Player& bob = game.join();
  game.wait(2s);
  music.resume();
  game.wait(1500ms);
  EXPECT_EQ(each_second(bob, 2, 4), "-b");
}

TEST_F(Music, AListPlaysAfterAThemeWasStopped) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.play_theme({"L"}));
  game.wait(1s);
  music.stop();
  game.wait(1s);
  ASSERT_TRUE(music.play({"a"}));
  game.wait(1500ms);
  EXPECT_EQ(each_second(ann, 0, 3), "L-a");
}

TEST_F(Music, AnOffsetPastTheFirstTrackStartsTheNextFromItsTopForALateJoiner) {
  ASSERT_TRUE(music.play({"a", "L"}, {.offset = 2500ms}));
  game.wait(1s);
  const Player& bob = game.join();
  game.wait(1500ms);
  EXPECT_LT(position_in('L', bob, 2s), 1100ms);
}

TEST_F(Music, ListsOfNothingPlayableEndCleanly) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.set_background({"x", "y"}));
  game.wait(1s);
  EXPECT_FALSE(music.status(ann.id));
  ASSERT_TRUE(music.set_background({"L"}));
  game.wait(1s);
  ASSERT_TRUE(music.play_theme({"x", "y"}));
  game.wait(1s);
  ASSERT_TRUE(music.play({"x"}));
  game.wait(1s);
  EXPECT_EQ(each_second(ann, 0, 4), "-L?L");
  EXPECT_TRUE(hears(ann, 2100ms, 'L', 1100ms));
  EXPECT_TRUE(hears(ann, 3100ms, 'L', 100ms));
}

TEST_F(Music, AListOf256LongNamesPlaysInOrderAndOneMoreIsRefused) {
  Playlist names;
  Signal expected;
  for (unsigned i = 0; i < 256; ++i) {
    const Signal samples = noise(4800, i);
    game.files->add(names.emplace_back(std::string(250, 'x') + std::to_string(i)),
                    float_wav(samples));
    expected.insert(expected.end(), samples.begin(), samples.end());
  }
  const Player& ann = game.join();
  ASSERT_TRUE(music.play(names));
  game.wait(26s);
  EXPECT_LT(largest_difference(ann.left(0s, 25'600ms), expected), 2e-4);
  EXPECT_LT(peak(ann.left(25'600ms, 25'900ms)), 1e-4);
  names.emplace_back("a");
  EXPECT_EQ(music.play(names).error().code, Errc::over_limit);
}

TEST_F(Music, AListStartsAtItsOffsetAndFadesIn) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.play({"L"}, {.offset = 3s, .fade_in = 2s}));
  game.wait(3s);
  EXPECT_NEAR(rms(ann.left(450ms, 550ms)) / rms(tracks['L']), 0.25, 0.01);
  EXPECT_TRUE(hears(ann, 2100ms, 'L', 5100ms));
}

TEST_F(Music, StopHoldsTheTrackAndResumeGoesOnWithIt) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.set_background({"L", "a"}));
  game.wait(1234ms);
  music.stop();
  game.wait(20s - 1234ms);
  music.resume();
  game.wait(1s);
  EXPECT_EQ(peak(ann.left(1240ms, 20s)), 0);
  EXPECT_TRUE(hears(ann, 20'006ms, 'L', 1240ms));
}

TEST_F(Music, AStopFadesOverTwoSecondsFromWhateverLevelItFinds) {
  const Player& ann = game.join();
  for (const Time fade_in : {0s, 4s}) {
    const Time began = game.now();
    ASSERT_TRUE(music.play({"L", "a"}, {.fade_in = fade_in}));
    game.wait(1s);
    music.stop(/*fade=*/true);
    game.wait(4s);
    music.resume();
    game.wait(1s);
    const double from = fade_in > 0s ? 0.25 : 1;
    for (const auto& [time, level] : {std::pair{1500ms, 0.75}, {2500ms, 0.25}, {3100ms, 0.0}}) {
      EXPECT_NEAR(rms(ann.left(began + time - 50ms, began + time + 50ms)) / rms(tracks['L']),
                  from * level, 0.02 * from);
    }
    EXPECT_TRUE(hears(ann, began + 5100ms, 'L', 3100ms));
  }
}

TEST_F(Music, ResumingInMidFadeGoesOnAtFullVolumeWithNoClick) {
  const Signal tone = sine(200, 12);
  game.files->add("tone", float_wav(tone));
  const Player& ann = game.join();
  ASSERT_TRUE(music.play({"tone"}));
  game.wait(1001ms);
  music.stop(/*fade=*/true);
  game.wait(1s);
  music.resume();
  game.wait(1s);
  EXPECT_LT(sharpest_bend(ann.left(1ms, 2900ms)), 0.002);
  EXPECT_LT(largest_difference(ann.left(2100ms, 2900ms), View{tone}.subspan(100'800, 38'400)),
            2e-4);
}

TEST_F(Music, AThemeHasItsOwnVolumeAndPositionAndCanBeEndedEarly) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.set_background({"L"}));
  music.set_volume(0.5);
  music.set_theme_volume(0.25);
  game.wait(2s);
  ASSERT_TRUE(music.play_theme({"missing", "t", "a"}, {.offset = 100ms}));
  game.wait(300ms);
  music.seek_theme(700ms);
  game.wait(200ms);
  music.end_theme();
  game.wait(500ms);
  music.set_volume(7);
  game.wait(1s);
  EXPECT_TRUE(hears(ann, 1900ms, 'L', 1900ms, 100ms, 0.5));
  EXPECT_TRUE(hears(ann, 2010ms, 't', 110ms, 100ms, 0.25));
  EXPECT_TRUE(hears(ann, 2310ms, 't', 710ms, 100ms, 0.25));
  EXPECT_TRUE(hears(ann, 2510ms, 'L', 2010ms, 480ms, 0.5));
  EXPECT_TRUE(hears(ann, 3500ms, 'L', 3s));
}

TEST_F(Music, ChangesUnderAThemeStayPending) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.set_background({"a", "b"}));
  game.wait(500ms);
  ASSERT_TRUE(music.play_theme({"t"}));
  game.wait(500ms);
  ASSERT_TRUE(music.set_background({"c"}));
  game.wait(2s);
  ASSERT_TRUE(music.play_theme({"t"}));
  ASSERT_TRUE(music.play({"d"}));
  game.wait(3200ms);
  EXPECT_TRUE(hears(ann, 500ms + 10ms, 't', 10ms, 980ms));
  EXPECT_TRUE(hears(ann, 1510ms, 'a', 510ms, 490ms));
  EXPECT_EQ(each_second(ann, 2, 6), "ctdc");
}

TEST_F(Music, SeeksAndReturnsFromAThemeAreExactInEachFormat) {
  for (const int format :
       {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
        SF_FORMAT_OGG | SF_FORMAT_VORBIS, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}) {
    const Blob file = encode(noise(576'000), 48'000, 1, format);
    tracks['f'] = decode(file).left;
    game.files->add(std::to_string(format), file);
    const Player& ann = game.join();
    const Time began = game.now();
    music.set_volume(0.5);
    ASSERT_TRUE(music.play({std::to_string(format)}, {.to = Audience::only(ann.id)}));
    game.wait(500ms);
    music.seek(7'654'250us);
    game.wait(1'111'125us);
    ASSERT_TRUE(music.play_theme({"t"}, {.to = Audience::only(ann.id)}));
    game.wait(2s);
    EXPECT_TRUE(hears(ann, began + 506ms, 'f', 7'660'250us, 1s, 0.5)) << format;
    EXPECT_TRUE(hears(ann, began + 2'617'125us, 'f', 8'771'375us, 800ms, 0.5)) << format;
  }
}

TEST_F(Music, ResampledTracksJoinIntoOneUnbrokenWave) {
  const Signal tone = sine(3001, 14, 44'100);
  game.files->add("1", float_wav(View{tone}.first(44'111), 44'100));
  game.files->add("2", float_wav(View{tone}.subspan(44'111, 500'001), 44'100));
  game.files->add("3", float_wav(View{tone}.subspan(544'112), 44'100));
  const Player& ann = game.join();
  ASSERT_TRUE(music.play({"1", "2", "3"}));
  game.wait(14s);
  EXPECT_LT(largest_difference(ann.left(10ms, 13'900ms), View{sine(3001, 13.9)}.subspan(480)),
            2e-4);
}

TEST_F(Music, AnIntroLeadsIntoItsLoopUntilANewBackgroundTakesOverAtItsEnd) {
  game.files->add("looped", float_wav(tracks['L'], 48'000, 1, sampler_chunk(48'000, 143'999)));
  const Player& ann = game.join();
  ASSERT_TRUE(music.set_background({"looped"}, {.loop_points = true}));
  game.wait(15'500ms);
  ASSERT_TRUE(music.set_background({"a"}));
  game.wait(3s);
  EXPECT_TRUE(hears(ann, 0s, 'L', 0s, 3s));
  for (Time at = 3s; at < 17s; at += 2s) EXPECT_TRUE(hears(ann, at, 'L', 1s, 2s));
  EXPECT_TRUE(hears(ann, 17'010ms, 'a', 10ms));
}

TEST_F(Music, ACrossfadeOverlapsOneTrackWithTheNext) {
  game.files->add("up", float_wav(Signal(96'000, 0.5)));
  game.files->add("down", float_wav(Signal(96'000, -0.5)));
  const Player& ann =
      game.join({.client = {.rules = {.music_crossfade = 500ms}, .loading = Loading::in_step}});
  ASSERT_TRUE(music.play({"up", "down"}));
  game.wait(4s);
  for (const auto& [time, level] :
       {std::pair{1490ms, 0.5}, {1625ms, 0.25}, {1875ms, -0.25}, {3400ms, -0.5}, {3510ms, 0.0}}) {
    EXPECT_NEAR(ann.left(time, time + 1ms)[0], level, 2e-3) << time.count();
  }
}

TEST_F(Music, AStopDuringACrossfadeEndsBothTracks) {
  game.files->add("up", float_wav(Signal(192'000, 0.5)));
  game.files->add("quiet", float_wav(Signal(192'000, 0)));
  const Player& ann =
      game.join({.client = {.rules = {.music_crossfade = 2s}, .loading = Loading::in_step}});
  ASSERT_TRUE(music.play({"up", "quiet"}));
  game.wait(2500ms);
  music.stop();
  game.wait(1s);
  EXPECT_NEAR(ann.left(2490ms, 2491ms)[0], 0.38, 0.01);
  EXPECT_LT(peak(ann.left(2520ms, 3300ms)), 1e-4);
}

TEST_F(Music, NothingIsKeptOfPlayersWhoHadNoMusicOrWereForgottenBeforeTheyLeft) {
  const auto kept_after_visit = [&](const std::function<void(PlayerId)>& meanwhile) {
    const std::size_t before = game.server->save(game.now()).size();
    const Player& guest = game.join();
    meanwhile(guest.id);
    game.wait(100ms);
    game.server->remove_player(guest.id);
    return game.server->save(game.now()).size() - before;
  };
  EXPECT_EQ(kept_after_visit([](PlayerId) {}), 0);
  EXPECT_EQ(kept_after_visit([&](PlayerId id) {
              music.set_volume(0.5F, Audience::only(id));
              music.forget(id);
            }),
            0);
  EXPECT_GT(kept_after_visit([&](PlayerId id) { music.set_volume(0.5F, Audience::only(id)); }), 0);
}

TEST_F(Music, DucksUnderDialogueAndIsNeverStolen) {
  game.files->add("pad", float_wav(sine(200, 8)));
  game.files->add("line", float_wav(sine(1000, 1, 48'000, 0.1)));
  const Player& ann =
      game.join({.client = {.rules = {.voices = 1, .duck_music_under = Bus::dialogue},
                            .loading = Loading::in_step}});
  ASSERT_TRUE(music.play({"pad"}));
  game.play("line", {.priority = INT16_MAX});
  game.wait(1s);
  game.play("line", {.bus = Bus::dialogue});
  game.wait(3s);
  for (const auto& [time, level] : {std::pair{500ms, 0.5}, {1500ms, 0.15}, {3200ms, 0.5}}) {
    EXPECT_NEAR(fit_tone(ann.left(time, time + 200ms), 200).level, level, 1e-3);
  }
}

TEST_F(Music, AReconnectGoesOnFromWhatWasHeardAndChangesWhileAwayAreThere) {
  Player& ann = game.join({.link = {.latency = 150ms, .jitter = 20ms, .loss = 0.1}});
  ASSERT_TRUE(music.set_background({"a", "L"}));
  game.wait(6s);
  const Time last_heard = position_in('L', ann, ann.client->heard_time().value_or(0s) - 400ms);
  ann.realign();
  const Time heard = position_in('L', ann, ann.client->heard_time().value_or(0s) - 10ms) + 10ms;
  ASSERT_GT(heard, last_heard);
  game.server->remove_player(ann.id);
  music.set_volume(0.5);
  game.wait(3s);
  ann.down.set_conditions({.latency = 150ms});
  game.reconnect(ann);
  game.wait(1s);
  EXPECT_LT(std::chrono::abs(position_in('L', ann, 9500ms) - 500ms - heard), 100ms);
  EXPECT_NEAR(rms(ann.left(9200ms, 9700ms)) / rms(tracks['L']), 0.5, 0.01);
}

TEST_F(Music, StaleAndForgedAcknowledgementsAreIgnored) {
  using protocol::MusicAck;
  const Player& ann = game.join();
  const Player& bob = game.join();
  ASSERT_TRUE(music.play({"a"}));
  ASSERT_TRUE(music.play({"L", "b"}));
  game.wait(1s);
  WireWriter wire;
  for (const MusicAck& ack :
       {MusicAck{.kind = MusicAck::Kind::finished, .session = 1, .commands = 1},
        {.kind = MusicAck::Kind::finished, .session = 2, .commands = 99},
        {.kind = MusicAck::Kind::selected, .session = 2, .at = {.index = 2}, .commands = 1},
        {.kind = MusicAck::Kind::snapshot,
         .session = 2,
         .theme = 7,
         .at = {.index = 1},
         .commands = 1},
        {.kind = MusicAck::Kind::progress, .session = 2, .at = {.index = 1}, .commands = 0}}) {
    ASSERT_TRUE(game.server->receive(ann.id, write_packet(wire, ack), game.now()));
  }
  for (const Player* player : {&ann, &bob}) {
    const Soundtrack::Status status = music.status(player->id).value_or(Soundtrack::Status{});
    EXPECT_EQ(status.track, "L");
    EXPECT_LT(std::chrono::abs(status.position - 950ms), 1ms);
  }
}

class MusicWithOtherRules : public MusicTest {
 protected:
  MusicWithOtherRules()
      : MusicTest{{.soundtrack = {
                       .stop_fade = 200ms, .lists_repeat = true, .themes_restart_tracks = true}}} {}
};

TEST_F(MusicWithOtherRules, TheGuessesAreSettings) {
  const Player& ann = game.join();
  ASSERT_TRUE(music.play({"a", "b"}));
  game.wait(2500ms);
  ASSERT_TRUE(music.play_theme({"t"}, {.offset = 500ms}));
  game.wait(1700ms);
  music.stop(/*fade=*/true);
  game.wait(1s);
  EXPECT_EQ(each_second(ann, 0, 5), "abaab");
  EXPECT_GT(peak(ann.left(4300ms, 4390ms)), 0.1);
  EXPECT_EQ(peak(ann.left(4401ms, 5s)), 0);
}

}  // namespace
}  // namespace earshot::test
