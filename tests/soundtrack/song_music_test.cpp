#include <future>
#include <numeric>
#include <thread>

#include "earshot/song_audio.hpp"
#include "support/concert.hpp"
#include "support/lone_client.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

Blob midi_of(std::vector<Note> notes, Instrument instrument = held_tone) {
  return written(song_of(std::move(notes), instrument), SongFormat::midi);
}

/// A key a second, from 60 up.
Song scale(int seconds) {
  std::vector<Note> notes;
  for (int each = 0; each < seconds; ++each) notes.push_back(note(each, 1, 60 + each));
  return song_of(std::move(notes), held_tone);
}

class SongMusic : public testing::Test {
 protected:
  SongMusic() {
    game.files->add("scale.mid", written(scale(12), SongFormat::midi));
    game.files->add("short.mid", midi_of({note(0, 1, 72)}));
    game.files->add("tone.wav", float_wav(sine(hertz_of(84), 1, 48'000, near_level)));
  }

  Player& join(ClientOptions options = {}) {
    options.loading = Loading::in_step;
    if (options.bank == Bank{}) options.bank = tones();
    return game.join({.client = std::move(options)});
  }
  static double level(const Player& player, Time at, int key, Time length = 200ms) {
    return fit_tone(player.left(at, at + length), hertz_of(key)).level;
  }
  /// The loudest key in the middle of each second, or 0 for silence.
  static std::vector<int> keys(const Player& player, int from, int to) {
    std::vector<int> heard;
    for (int second = from; second < to; ++second) {
      const auto loudness = [&](int key) { return level(player, second * 1s + 400ms, key); };
      std::array<int, 25> all{};
      std::iota(all.begin(), all.end(), 60);
      const int key = std::ranges::max(all, {}, loudness);
      heard.push_back(loudness(key) > near_level / 2 ? key : 0);
    }
    return heard;
  }

  Game game{{.soundtrack = {.random_backgrounds = false}}};
  Soundtrack music = game.server->soundtrack();
};

TEST_F(SongMusic, SongsOfEveryFormatTakeTheirTurnsWithRecordedFiles) {
  Playlist list{"short.mid", "tone.wav"};
  int key = 60;
  for (const SongFormat format :
       {SongFormat::mus, SongFormat::muz, SongFormat::base64, SongFormat::esong}) {
    list.push_back(std::to_string(key));
    game.files->add(list.back(), written(song_of({note(0, 1, key++)}, held_tone), format));
  }
  const Player& ann = join();
  ASSERT_TRUE(music.play(list));
  game.wait(7200ms);
  EXPECT_EQ(keys(ann, 0, 7), (std::vector{72, 84, 60, 61, 62, 63, 0}));
  EXPECT_THAT(ann.problems, testing::IsEmpty());
}

TEST_F(SongMusic, SoundsAsItsPreviewDoesAtAnyRateWithNoClickWhereTheStreamTakesOver) {
  const Song song = song_of({note(0.1, 3, 60), note(0.9, 1, 67)}, held_tone);
  for (const int rate : {44'100, 48'000}) {
    const ClientOptions options{.rate = rate, .loading = Loading::in_step, .bank = tones()};
    LoneClient track{options};
    track.files->add("song", written(song, SongFormat::esong));
    ASSERT_TRUE(track->play_menu_music({"song"}));
    LoneClient preview{options};
    ASSERT_TRUE(preview->songs().play(shared(song)));
    const Signal heard = track.run(2500ms);
    const Signal expected = preview.run(2500ms);
    EXPECT_LT(largest_difference(View{heard}.subspan(onset(heard), 96'000),
                                 View{expected}.subspan(onset(expected), 96'000)),
              1e-4);
  }
}

TEST_F(SongMusic, TheLastNoteRingsOutUnderTheNextTrackAndObeysAStop) {
  const Player& ann = join();
  const Player& bob = join();
  ASSERT_TRUE(music.play({"short.mid", "tone.wav"}));
  game.wait(1s);
  music.stop(/*fade=*/false, Audience::only(bob.id));
  game.wait(1s);
  EXPECT_GT(level(ann, 1010ms, 72, 30ms), near_level / 10);
  EXPECT_THAT(level(ann, 1200ms, 84), is_near_level());
  EXPECT_LT(peak(bob.left(1010ms, 1500ms)), 1e-4);
}

TEST_F(SongMusic, HeldNotesSoundAfterASeekAndAPause) {
  game.files->add("held.mid", midi_of({note(0, 40, 60), note(30.5, 9, 67)}));
  const Player& ann = join();
  ASSERT_TRUE(music.play({"held.mid"}));
  game.wait(1s);
  music.seek(30s);
  game.wait(1s);
  music.stop(/*fade=*/false);
  game.wait(1s);
  music.resume();
  game.wait(1s);
  EXPECT_THAT(level(ann, 1050ms, 60), is_near_level());
  EXPECT_THAT(level(ann, 1290ms, 67), is_silent());
  EXPECT_THAT(level(ann, 1520ms, 67), is_near_level());
  EXPECT_LT(peak(ann.left(2100ms, 2900ms)), 1e-4);
  for (const int key : {60, 67}) EXPECT_THAT(level(ann, 3050ms, key), is_near_level());
}

TEST_F(SongMusic, APluckedNoteThatIsStillHeldSoundsAfterASeek) {
  const auto files = std::make_shared<MemoryFiles>();
  const Bank bank = tone_bank(files);
  files->add("bank/plucked/60.wav", float_wav(sine(hertz_of(60), 8, 48'000, tone_level)));
  game.files->add("harp.mid", midi_of({note(10, 7, 60)}, plucked_tone));
  const Player& ann = join({.bank = bank});
  ASSERT_TRUE(music.play({"harp.mid"}, {.offset = 15s}));
  game.wait(500ms);
  EXPECT_THAT(level(ann, 50ms, 60), is_near_level());
}

TEST_F(SongMusic, AThemeInterruptsASongWhichThenGoesOn) {
  const Player& ann = join();
  ASSERT_TRUE(music.play({"scale.mid"}));
  game.wait(2s);
  ASSERT_TRUE(music.play_theme({"short.mid"}));
  game.wait(3200ms);
  EXPECT_EQ(keys(ann, 0, 5), (std::vector{60, 61, 72, 62, 63}));
}

TEST_F(SongMusic, CrossfadesAsARecordedTrackDoes) {
  game.files->add("low.mid", midi_of({note(0, 4, 60)}));
  game.files->add("high.mid", midi_of({note(0, 4, 67)}));
  const Player& ann = join({.rules = {.music_crossfade = 2s}});
  ASSERT_TRUE(music.play({"low.mid", "high.mid"}));
  game.wait(5s);
  for (const int key : {60, 67}) EXPECT_THAT(level(ann, 2900ms, key), is_near_level(0.5));
  EXPECT_THAT(level(ann, 4100ms, 60), is_silent());
}

TEST_F(SongMusic, ASaveGoesOnFromTheSameNoteInAnotherGame) {
  join();
  ASSERT_TRUE(music.play({"scale.mid"}));
  game.wait(7s);
  const std::vector<std::uint8_t> saved = game.server->save(game.now());

  Game later;
  later.files->add("scale.mid", written(scale(12), SongFormat::midi));
  ASSERT_TRUE(later.server->restore(saved, later.now()));
  const Player& ann = later.join({.client = {.loading = Loading::in_step, .bank = tones()}});
  later.wait(3200ms);
  EXPECT_EQ(keys(ann, 0, 3), (std::vector{67, 68, 69}));
}

TEST_F(SongMusic, ALoopRepeatsInExactTimeAndItsNotesRingOverTheSeam) {
  Song song = song_of({note(0, 0.5, 60), note(1, 0.3, 62), note(2.5, 0.7, 64), note(3.5, 1, 65)},
                      held_tone);
  song.loop = {1s, 3s};
  game.files->add("loop", written(song, SongFormat::esong));
  const Player& ann = join();
  const Player& bob = join();
  ASSERT_TRUE(music.play({"loop"}, {.to = Audience::only(ann.id), .loop_points = true}));
  ASSERT_TRUE(
      music.play({"loop"}, {.to = Audience::only(bob.id), .offset = 1001s, .loop_points = true}));
  game.wait(15200ms);
  EXPECT_THAT(level(ann, 100ms, 60), is_near_level());
  for (const int key : {62, 64}) EXPECT_THAT(level(ann, 3020ms, key, 150ms), is_near_level());
  for (const int key : {60, 65}) EXPECT_THAT(level(ann, 3600ms, key), is_silent());
  EXPECT_LT(largest_difference(ann.left(3s, 5s), ann.left(13s, 15s)), 1e-4);
  EXPECT_LT(largest_difference(ann.left(3020ms, 7s), bob.left(20ms, 4s)), 1e-4);
}

TEST(SongLoop, OnASoundFontItSoundsAsTheSongWrittenOutWithItsLevelAndReverb) {
  constexpr double period = 1.024;
  Controls wet;
  wet.set_position(Controller::reverb, 0s, 1);
  Song song = song_of({note(0, 0.2, 48, 127), note(period + 0.8, 0.1, 72, 40)}, 0, wet);
  song.length = Seconds{2 * period};
  song.loop = {Seconds{period}, song.length};
  LoneClient track;
  track.files->add("song", written(song, SongFormat::esong));
  ASSERT_TRUE(track->play_menu_music({"song"}, /*loop_points=*/true));
  LoneClient preview;
  ASSERT_TRUE(preview->songs().play(shared(song)));
  const Signal heard = track.run(4s);
  const Signal once = preview.run(4s);

  // Up to the second round's note, only the first round is heard.
  const auto frames = static_cast<std::size_t>((2 * period + 0.7) * 48'000);
  const View looped = View{heard}.subspan(onset(heard));
  const View expected = View{once}.subspan(onset(once), frames);
  const double ringing = peak(expected.last(24'000));
  EXPECT_GT(ringing, 1e-3);
  EXPECT_LT(largest_difference(looped.first(frames), expected), ringing / 10);
  EXPECT_NEAR(peak(looped.subspan(frames, 24'000)), peak(looped.subspan(frames - 49'152, 24'000)),
              0.2 * peak(looped.subspan(frames)));
}

TEST_F(SongMusic, TheLoopMarkerOfAMidiFileRepeatsAllButItsFirstNote) {
  const auto beat = [](const std::string& key) {
    return hex("00 90" + key + "64 8148 80" + key + "00");
  };
  game.files->add("loop.mid", midi({hex("00 c0 13") + beat("3c") + hex("00 b0 6f 00") + beat("3e") +
                                    beat("40") + beat("41")}));
  const Player& ann = join();
  ASSERT_TRUE(music.set_background({"loop.mid"}, {.loop_points = true}));
  game.wait(9200ms);
  EXPECT_EQ(keys(ann, 0, 9), (std::vector{60, 62, 64, 65, 62, 64, 65, 62, 64}));
}

TEST_F(SongMusic, ADamagedSongCostsOneMessageAndTheListGoesOn) {
  game.files->add("bad.mid", "MThd");
  const Player& ann = join();
  ASSERT_TRUE(music.set_background({"bad.mid", "short.mid"}));
  game.wait(3200ms);
  EXPECT_EQ(keys(ann, 0, 3), (std::vector{72, 72, 72}));
  ASSERT_EQ(ann.problems.size(), 1);
  EXPECT_EQ(ann.problems[0].code, Errc::bad_song);
  EXPECT_THAT(ann.problems[0].message, testing::StartsWith("bad.mid: at byte"));
}

TEST_F(SongMusic, ASongWhoseBankCannotBeReadCostsOneMessageAndTheListGoesOn) {
  const auto files = std::make_shared<MemoryFiles>();
  const Bank bank = tone_bank(files);
  files->add("bank/held/72.wav", "");
  game.files->add("late.mid", midi_of({note(20, 1, 72)}));
  const Player& ann = join({.bank = bank});
  ASSERT_TRUE(music.set_background({"late.mid", "tone.wav"}));
  game.wait(3200ms);
  EXPECT_EQ(keys(ann, 0, 3), (std::vector{84, 84, 84}));
  ASSERT_EQ(ann.problems.size(), 1);
  EXPECT_THAT(ann.problems[0].message, testing::AllOf(HasSubstr("late.mid"), HasSubstr("72.wav")));
}

TEST_F(SongMusic, TheServerKnowsTheLengthOfASongThatIsAnEffect) {
  const Player& ann = join();
  const SoundId sound = game.play("short.mid");
  game.wait(1s + song_tail - 100ms);
  EXPECT_TRUE(game.server->is_playing(sound));
  game.wait(200ms);
  EXPECT_FALSE(game.server->is_playing(sound));
  EXPECT_EQ(keys(ann, 0, 3), (std::vector{72, 0, 0}));
  EXPECT_THAT(game.problems, testing::IsEmpty());
}

TEST_F(SongMusic, ALoopingEffectRepeatsWithoutItsTailAndALateListenerHearsItInStep) {
  game.files->add("three.mid", written(scale(3), SongFormat::midi));
  const Player& ann = join();
  game.play("three.mid", {.loop = true});
  game.wait(7s);
  const Player& bob = join();
  game.wait(4200ms);
  EXPECT_EQ(keys(ann, 0, 7), (std::vector{60, 61, 62, 60, 61, 62, 60}));
  EXPECT_EQ(keys(bob, 7, 11), (std::vector{61, 62, 60, 61}));
}

TEST_F(SongMusic, TheHostsDecoderMayChooseTheBankOrLeaveASongAlone) {
  const auto files = std::make_shared<MemoryFiles>();
  const Bank other = tone_bank(files);
  files->add("bank/held/72.wav", float_wav(sine(hertz_of(80), 2, 48'000, tone_level)));
  const Player& ann = join({.other_formats = [&](const std::unique_ptr<File>& file) {
    return open_song_decoder(*file, {.bank = other});
  }});
  const Player& bob = join({.other_formats = [](const std::unique_ptr<File>&) {
    return Result<DecodedFile>{fail(Errc::bad_audio, "it is not a movie")};
  }});
  ASSERT_TRUE(music.play({"short.mid"}));
  game.wait(1200ms);
  EXPECT_EQ(keys(ann, 0, 1), std::vector{80});
  EXPECT_EQ(keys(bob, 0, 1), std::vector{72});
}

TEST_F(SongMusic, OpeningALongSongLoadsOnlyItsFirstNotes) {
  const auto files = std::make_shared<MemoryFiles>();
  const Bank bank = tone_bank(files);
  const int opens = files->opens("bank/held/68.wav");
  const Player& ann = join({.stream_from = 1h, .bank = bank});
  ASSERT_TRUE(music.play({"scale.mid"}));
  game.wait(1200ms);
  EXPECT_EQ(keys(ann, 0, 1), std::vector{60});
  EXPECT_EQ(files->opens("bank/held/68.wav"), opens);
}

TEST(SongStream, ASampleThatIsSlowToLoadDoesNotHoldUpARecordedStream) {
  const auto files = std::make_shared<MemoryFiles>();
  const Bank bank = tone_bank(files);
  std::promise<void> loaded;
  std::atomic<bool> is_stuck = false;
  files->before_open = [&, done = loaded.get_future().share()](const std::string& name) {
    if (name != "bank/held/62.wav") return;
    is_stuck = true;
    done.wait();
  };
  LoneClient client{{.bank = bank}};
  client.files->add("scale.mid", written(scale(12), SongFormat::midi));
  client.files->add("long.wav", float_wav(sine(1000, 12)));
  const auto runs_until = [&](const auto& holds) {
    for (int tries = 0; tries < 30'000 && !holds(); ++tries) {
      client.run(5ms);
      std::this_thread::sleep_for(1ms);
    }
    return holds();
  };
  EXPECT_TRUE(client->play("scale.mid", {.loop = true}));
  EXPECT_TRUE(runs_until([&] { return is_stuck.load(); }));
  // Music that starts past its head is heard only once its stream has been filled.
  EXPECT_TRUE(client->play_movie("long.wav", 5s));
  EXPECT_TRUE(runs_until([&] { return peak(View{client.left}.last(200)) > 0.4; }));
  loaded.set_value();
}

TEST(SongDecoder, SeeksInAnyOrderGiveTheSamplesOfAStraightRead) {
  std::mt19937 random{1};
  std::vector<Note> notes;
  for (int each = 0; each < 40; ++each)
    notes.push_back(
        note(each * 0.25, 0.1 * static_cast<double>(1 + random() % 15), 60 + each % 25));
  const DecodedFile song = open_song_decoder(*open_blob(midi_of(notes)), {tones()}).value();
  Signal whole(2 * song.frames);
  ASSERT_EQ(song.decoder->read(whole.data(), song.frames), song.frames);
  EXPECT_EQ(song.decoder->read(whole.data(), 1), 0);
  for (int each = 0; each < 20; ++each) {
    Signal part(2 * (1 + random() % 5000));
    const auto frame = static_cast<std::int64_t>(random() % 480'000);
    ASSERT_TRUE(song.decoder->seek(frame));
    ASSERT_EQ(song.decoder->read(part.data(), std::ssize(part) / 2), std::ssize(part) / 2);
    EXPECT_LT(largest_difference(part, View{whole}.subspan(2 * frame, part.size())), 1e-4) << frame;
  }
}

TEST(SongDecoder, ALoudSongIsNotLimitedAndALongReleaseFadesByTheEnd) {
  const auto files = std::make_shared<MemoryFiles>();
  files->add("60.wav", float_wav(sine(100, 8, 48'000, 4)));
  files->add("bank.json", R"({"version": 1, "instruments": [
      {"plays": [0], "release_ms": 7000, "notes": {"60": "60.wav"}}]})");
  const DecodedFile song = open_song_decoder(*open_blob(midi_of({note(0, 1, 60, 127)}, 0)),
                                             {Bank::open(mounts_of(files), "").value()})
                               .value();
  Signal whole(2 * song.frames);
  ASSERT_EQ(song.decoder->read(whole.data(), song.frames), song.frames);
  const Signal left = channel_of(whole, 0);
  EXPECT_GT(peak(left), 1.5);
  EXPECT_GT(fit_tone(View{left}.subspan(9600, 9600), 100).sinad_db, 60);
  EXPECT_GT(peak(View{left}.last(48'000)), 0.01);
  EXPECT_LT(peak(View{left}.last(10)), 1e-3);
}

}  // namespace
}  // namespace earshot::test
