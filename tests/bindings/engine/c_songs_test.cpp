#include <fmt/format.h>

#include "hosted.hpp"
#include "support/font_files.hpp"

namespace earshot::test {
namespace {

/// Has a SoundFont whose key 69 is a steady 440 Hz, and a song that holds that key for 2 s.
class CSongs : public CEngine {
 protected:
  void SetUp() override {
    folder.write("tone.sf2",
                 sf2({.samples = {{.frames = sine(440, 0.2), .root_key = 69, .loop_end = 4800}},
                      .instruments = {{{.generators = {loops_always}}}}}));
    ASSERT_OK(earshot_bank_open(mounts, "tone.sf2", &bank));
    playing.opened_bank = bank;
    playing.no_song_effects = playing.no_song_levelling = true;
    const earshot_note note{.length = 2, .key = 69, .velocity = 100};
    const std::array<earshot_control, 2> controls{
        {{0, EARSHOT_CONTROLLER_REVERB, 1}, {1.5, EARSHOT_CONTROLLER_BEND, 2}}};
    const earshot_track track{.channel = 1,
                              .notes = &note,
                              .note_count = 1,
                              .controls = controls.data(),
                              .control_count = controls.size(),
                              .struct_size = sizeof track};
    ASSERT_OK(earshot_song_create("Tone", &track, 1, 0, &song));
  }
  void TearDown() override {
    earshot_song_destroy(song);
    earshot_bank_destroy(bank);
  }

  earshot_playing open_and_play() {
    open();
    earshot_playing played = 0;
    EXPECT_EQ(earshot_client_play_song(client, song, 0, &played), EARSHOT_OK);
    return played;
  }

  void open_and_play_as_music() {
    earshot_bytes midi{};
    ASSERT_OK(earshot_song_write(song, EARSHOT_MIDI, nullptr, nullptr, &midi));
    EXPECT_EQ(earshot_song_format_of(midi.data, midi.size), EARSHOT_MIDI);
    ASSERT_OK(earshot_replace_file((folder / "tone.mid").string().c_str(), midi.data, midi.size));
    earshot_bytes_free(&midi);
    open();
    const char* const track = "tone.mid";
    ASSERT_OK(earshot_music_play(server, EARSHOT_MUSIC_LIST, &track, 1, nullptr));
  }

  earshot_bank* bank = nullptr;
  earshot_song* song = nullptr;
};

TEST_F(CSongs, AMadeSongPlaysItsNoteAndItsBend) {
  open_and_play();
  EXPECT_NEAR(hertz_in(listen()), 440, 0.5);
  EXPECT_NEAR(hertz_in(listen(1.5)), 493.9, 0.5);
  float bend = 0;
  double next = 0;
  ASSERT_OK(earshot_song_get_control(song, 0, EARSHOT_CONTROLLER_BEND, 1, &bend, &next));
  EXPECT_EQ(next, 1.5);
  ASSERT_OK(earshot_song_get_control(song, 0, EARSHOT_CONTROLLER_BEND, next, &bend, &next));
  EXPECT_EQ(bend, 2);
  EXPECT_EQ(next, -1);
}

TEST_F(CSongs, NoSongEffectsLeavesNoReverbAfterTheNote) {
  open_and_play();
  EXPECT_EQ(peak(listen(2.3)), 0);
  playing.no_song_effects = false;
  open_and_play();
  EXPECT_GT(peak(listen(2.3)), 1e-4);
}

TEST_F(CSongs, NoSongLevellingLeavesAQuietSongQuiet) {
  open_and_play();
  const double plain = level_of(440);
  playing.no_song_levelling = false;
  open_and_play();
  EXPECT_GT(plain, 0.005);
  EXPECT_GT(level_of(440), 2 * plain);
}

TEST_F(CSongs, AMidiFilePlaysAsMusic) {
  open_and_play();
  const double as_song = level_of(440);
  open_and_play_as_music();
  EXPECT_NEAR(level_of(440, 0.5), as_song, 0.02 * as_song);
  EXPECT_NEAR(hertz_in(listen(1.3)), 493.9, 0.5);
}

TEST_F(CSongs, ADecoderChoosesTheBankOfASongFile) {
  const earshot_decoder decoder{
      .user = bank,
      .open = [](void* user, earshot_file*, earshot_decoded* audio) -> void* {
        audio->song_bank = static_cast<earshot_bank*>(user);
        return nullptr;
      },
      .read = [](void*, float*, std::int64_t) { return std::int64_t{0}; },
      .seek = [](void*, std::int64_t) { return false; },
      .close = [](void*) {}};
  playing.opened_bank = nullptr;
  playing.decoder = &decoder;
  open_and_play_as_music();
  EXPECT_GT(fit_tone(listen(0.5), 440).sinad_db, 40);
}

TEST_F(CSongs, APlayingSongIsTurnedDownAndMuted) {
  const earshot_playing played = open_and_play();
  const double full = level_of(440);
  EXPECT_GT(earshot_client_song_level(client, played, 0), 0);
  ASSERT_OK(earshot_client_set_song_volume(client, played, 0.5F));
  EXPECT_NEAR(level_of(440) / full, 0.5, 0.01);
  const earshot_track_settings muted{.muted = true};
  ASSERT_OK(earshot_client_set_song_track(client, played, 0, &muted));
  EXPECT_LT(level_of(440), 0.01 * full);
}

TEST_F(CSongs, APerformerIsListedMeteredAndGivenTheServersBudget) {
  hosting.performance_voices = 9;
  open();
  ASSERT_OK(earshot_client_say_hello_with(client, "1.2", 5));
  ASSERT_OK(earshot_client_perform(client, song, 0));
  EXPECT_NEAR(hertz_in(listen(1.2)), 440, 0.5);
  EXPECT_GT(earshot_client_performer_level(client, EARSHOT_ENGINE_PLAYER), 0);
  std::string seen;
  const earshot_visit_musician visit = [](void* user, const earshot_musician* one) {
    *static_cast<std::string*>(user) +=
        fmt::format("{} {} {};", one->title, one->version, one->protocol);
  };
  ASSERT_OK(earshot_server_list_musicians(server, visit, &seen));
  ASSERT_OK(earshot_client_find_musician(client, EARSHOT_ENGINE_PLAYER, visit, &seen));
  EXPECT_EQ(seen, "Tone 1.2 5;Tone 1.2 5;");
  earshot_budget budget{};
  ASSERT_OK(earshot_client_get_budget(client, &budget));
  EXPECT_EQ(budget.voices, 9);
  earshot_cost cost{};
  ASSERT_OK(earshot_song_get_cost(song, &budget, &cost));
  EXPECT_EQ(cost.peak_voices, 1);
}

TEST_F(CSongs, APerformerOnAnotherServerIsHeardThroughTheRelay) {
  open();
  hosting.user = engine;
  hosting.relay = [](void* user, earshot_id, const std::uint8_t* bytes, std::size_t size) {
    auto* const near = static_cast<earshot_engine*>(user);
    earshot_server_import(earshot_engine_server(near), bytes, size, earshot_engine_now(near));
  };
  // Players' ids must differ between servers, so the far one is not an engine's.
  earshot_server* far = nullptr;
  earshot_client* performer = nullptr;
  static std::vector<std::vector<std::uint8_t>> down;
  static std::vector<std::vector<std::uint8_t>> up;
  hosting.performances_allowed = true;
  hosting.send = [](void*, earshot_id, bool, const std::uint8_t* bytes, std::size_t size) {
    down.emplace_back(bytes, bytes + size);
  };
  playing.send = [](void*, bool, const std::uint8_t* bytes, std::size_t size) {
    up.emplace_back(bytes, bytes + size);
  };
  ASSERT_OK(earshot_server_create(&hosting, &far));
  ASSERT_OK(earshot_client_create(&playing, &performer));
  ASSERT_OK(earshot_server_add_player(far, 7, {}));
  ASSERT_OK(earshot_client_perform(performer, song, 0));
  Signal unheard(9600);
  Signal heard;
  for (earshot_time now = 0; now < 3 * EARSHOT_SECOND / 2; now += EARSHOT_SECOND / 10) {
    earshot_server_update(far, now);
    for (const auto& packet : std::exchange(down, {}))
      earshot_client_receive(performer, packet.data(), packet.size());
    earshot_client_update(performer);
    for (const auto& packet : std::exchange(up, {}))
      earshot_server_receive(far, 7, packet.data(), packet.size(), now);
    earshot_client_render(performer, unheard.data(), 4800);
    heard = listen(0.1);
  }
  earshot_client_destroy(performer);
  earshot_server_destroy(far);
  EXPECT_NEAR(hertz_in(heard), 440, 0.5);
}

TEST_F(CSongs, AKeyIsHeardAndRecorded) {
  open();
  earshot_keyboard* keyboard = nullptr;
  ASSERT_OK(earshot_keyboard_create(client, &keyboard));
  earshot_keyboard_setup setup = earshot_keyboard_defaults();
  setup.velocity = 77;
  ASSERT_OK(earshot_keyboard_set_setup(keyboard, &setup));
  const std::uint16_t scancode = earshot_keyboard_us_key('e');
  int layer = 0;
  int key = 0;
  ASSERT_OK(earshot_keyboard_get_note(keyboard, scancode, &layer, &key));
  ASSERT_OK(earshot_client_start_take(client));
  EXPECT_TRUE(earshot_keyboard_press(keyboard, scancode));
  EXPECT_NEAR(hertz_in(listen()), 440 * std::exp2((key - 69) / 12.0), 0.5);
  ASSERT_OK(earshot_keyboard_release(keyboard, scancode));
  EXPECT_EQ(peak(listen()), 0);
  earshot_keyboard_destroy(keyboard);

  earshot_song* take = nullptr;
  ASSERT_OK(earshot_client_finish_take(client, &take));
  earshot_note note{};
  EXPECT_EQ(earshot_song_get_notes(take, 0, 1, &note, 1), EARSHOT_BAD_ARGUMENT);
  ASSERT_OK(earshot_song_get_notes(take, 0, 0, &note, 1));
  earshot_song_destroy(take);
  EXPECT_EQ(note.key, key);
  EXPECT_EQ(note.velocity, 77);
  EXPECT_NEAR(note.length, 0.3, 0.02);
}

}  // namespace
}  // namespace earshot::test
