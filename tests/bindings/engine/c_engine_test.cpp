#include <fmt/format.h>

#include <future>
#include <mutex>

#include "hosted.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Strings = std::vector<std::string>;

void collect(void* names, const char* name) { static_cast<Strings*>(names)->emplace_back(name); }

TEST_F(CEngine, ALoadedSoundIsHeardAndCounted) {
  open();
  std::uint16_t index = 0;
  EXPECT_EQ(earshot_engine_load(engine, "missing.wav", &index), EARSHOT_NOT_FOUND);
  ASSERT_OK(earshot_engine_load(engine, "300.wav", &index));
  ASSERT_OK(earshot_server_play_index(server, index, nullptr, nullptr));
  earshot_server_destroy(server);  // The engine owns both halves, so they stay.
  earshot_client_destroy(client);
  EXPECT_NEAR(level_of(300), 0.25, 0.001);
  EXPECT_FALSE(earshot_engine_has_device(engine));
  EXPECT_EQ(earshot_engine_now(engine), 300'000);

  earshot_time heard = 0;
  earshot_time steered = 0;
  ASSERT_OK(earshot_client_get_heard_time(client, &heard));
  ASSERT_OK(earshot_client_get_steering_time(client, &steered));
  EXPECT_THAT(heard, testing::AllOf(testing::Gt(250'000), testing::Lt(steered)));
  earshot_player_stats stats{};
  ASSERT_OK(earshot_server_get_stats(server, EARSHOT_ENGINE_PLAYER, &stats));
  EXPECT_EQ(stats.sounds, 1);
  EXPECT_EQ(earshot_server_get_stats(server, 9, &stats), EARSHOT_NOT_FOUND);
}

TEST_F(CEngine, VerdictsSayWhyASoundIsSilentUntilTheListenerComesNear) {
  Strings verdicts;
  hosting.user = &verdicts;
  hosting.on_verdict = [](void* user, const earshot_verdict* verdict) {
    collect(user, earshot_fate_name(verdict->fate));
  };
  open();
  earshot_sound_options far = earshot_sound_defaults();
  far.has_place = true;
  far.at = {500, 0, 0};
  earshot_sound sound = 0;
  ASSERT_OK(earshot_server_play(server, "200.wav", &far, &sound));
  EXPECT_EQ(peak(listen()), 0);
  EXPECT_THAT(verdicts, ElementsAre("out of range"));
  earshot_reach reach{};
  ASSERT_OK(earshot_server_get_reach(server, sound, &reach));
  EXPECT_EQ(reach.range, 100);

  const earshot_listener near{.at = reach.at};
  ASSERT_OK(earshot_engine_set_listeners(engine, &near, 1));
  EXPECT_GT(level_of(200), 0.15);
  earshot_vec3 at{};
  ASSERT_OK(earshot_server_get_player_place(server, EARSHOT_ENGINE_PLAYER, &at));
  EXPECT_EQ(at.x, 500);
}

TEST_F(CEngine, ASoundOfAnotherInstanceIsSilent) {
  open();
  earshot_sound_options options = earshot_sound_defaults();
  options.has_instance = true;
  options.instance = 3;
  ASSERT_OK(earshot_server_play(server, "200.wav", &options, nullptr));
  EXPECT_EQ(peak(listen()), 0);
  ASSERT_OK(earshot_server_set_instance(server, EARSHOT_ENGINE_PLAYER, 3));
  EXPECT_NEAR(level_of(200), 0.25, 0.001);
}

TEST_F(CEngine, ASnapshotsEventPlaysOnceHoweverOftenItArrives) {
  open();
  earshot_snapshot_sound event{.event = EARSHOT_EVENT_ATTACK};
  ASSERT_OK(earshot_server_index(server, "200.wav", &event.sound));
  ASSERT_OK(earshot_server_index(server, "300.wav", &event.sound));
  ASSERT_OK(earshot_server_raise_event(server, 5, event));
  ASSERT_OK(earshot_engine_update(engine));
  earshot_snapshot_sound sent{};
  ASSERT_OK(earshot_server_event_for(server, EARSHOT_ENGINE_PLAYER, 5, false, &sent));
  earshot_sound_options own = earshot_sound_defaults();
  own.unplaced = true;
  for (int copy = 0; copy < 2; ++copy)
    ASSERT_OK(earshot_client_play_event(client, 5, sent, 0, &own));
  EXPECT_NEAR(level_of(300), 0.25, 0.001);
}

TEST_F(CEngine, MusicWaitsForAMovie) {
  open();
  const char* const track = "200.wav";
  ASSERT_OK(earshot_music_play(server, EARSHOT_MUSIC_BACKGROUND, &track, 1, nullptr));
  listen();
  ASSERT_OK(earshot_client_play_movie(client, "300.wav", EARSHOT_SECOND));
  const Signal heard = listen(0.6);
  EXPECT_NEAR(fit_tone(heard, 300).level, 0.25, 0.001);
  EXPECT_LT(fit_tone(heard, 200).level, 0.001);
  EXPECT_NEAR(static_cast<double>(earshot_client_movie_position(client)), 1.6e6, 5e4);
  ASSERT_OK(earshot_client_stop_movie(client));
  EXPECT_NEAR(level_of(200, 0.6), 0.25, 0.001);
  EXPECT_EQ(earshot_client_movie_position(client), -1);
}

TEST_F(CEngine, TheHostsDecoderPlaysItsOwnFormatAndRefusesOthers) {
  // A file of this format is "TONE" and a frequency in three digits.
  struct Playback {
    Signal samples;
    std::int64_t at = 0;
  };
  const earshot_decoder decoder{
      .open = [](void*, earshot_file* file, earshot_decoded* audio) -> void* {
        std::string text(7, ' ');
        std::size_t count = 0;
        earshot_file_read(file, 0, reinterpret_cast<std::uint8_t*>(text.data()), 7, &count);
        if (count != earshot_file_size(file) || !text.starts_with("TONE")) return nullptr;
        *audio = {.rate = 8000, .channels = 1, .frames = 16'000};
        return new Playback{sine(std::stoi(text.substr(4)), 2, 8000, 0.25)};
      },
      .read =
          [](void* own, float* into, std::int64_t frames) {
            auto& [samples, at] = *static_cast<Playback*>(own);
            const std::int64_t count = std::min<std::int64_t>(frames, std::ssize(samples) - at);
            std::copy_n(samples.begin() + std::exchange(at, at + count), count, into);
            return count;
          },
      .seek =
          [](void* own, std::int64_t frame) {
            static_cast<Playback*>(own)->at = frame;
            return true;
          },
      .close = [](void* own) { delete static_cast<Playback*>(own); }};
  folder.write("a.tone", "TONE500");
  folder.write("b.tone", "nothing");
  Strings problems;
  playing.decoder = &decoder;
  playing.user = &problems;
  playing.on_problem = [](void* user, earshot_status, const char* text) { collect(user, text); };
  open();
  ASSERT_OK(earshot_client_play(client, "a.tone", nullptr, nullptr));
  ASSERT_OK(earshot_client_play(client, "b.tone", nullptr, nullptr));
  EXPECT_NEAR(level_of(500), 0.25, 0.001);
  EXPECT_THAT(problems, ElementsAre(HasSubstr("b.tone")));
}

TEST_F(CEngine, PreferencesArePreviewedCancelledAndKept) {
  open();
  ASSERT_OK(earshot_server_play(server, "200.wav", nullptr, nullptr));
  const std::string path = (folder / "settings.json").string();
  const earshot_on_preferences apply = [](void* user, const earshot_preferences* now) {
    earshot_client_apply_preferences(static_cast<earshot_client*>(user), now);
  };
  earshot_preferences_file* file = nullptr;
  ASSERT_OK(earshot_preferences_file_open(path.c_str(), apply, nullptr, client, &file));
  earshot_preferences edited{};
  ASSERT_OK(earshot_preferences_file_get(file, &edited));
  edited.effects.volume = 0.5F;
  ASSERT_OK(earshot_preferences_file_preview(file, &edited));
  EXPECT_NEAR(level_of(200), 0.125, 0.001);
  ASSERT_OK(earshot_preferences_file_cancel(file));
  EXPECT_NEAR(level_of(200), 0.25, 0.001);
  ASSERT_OK(earshot_preferences_file_preview(file, &edited));
  ASSERT_OK(earshot_preferences_file_accept(file));
  earshot_preferences_file_destroy(file);

  open();
  ASSERT_OK(earshot_preferences_file_open(path.c_str(), apply, nullptr, client, &file));
  ASSERT_OK(earshot_server_play(server, "200.wav", nullptr, nullptr));
  EXPECT_NEAR(level_of(200), 0.125, 0.001);
  earshot_preferences_file_destroy(file);
}

TEST_F(CEngine, AnEditOfTheDefinitionsIsNoticedAndHeard) {
  folder.write("sounds.toml", R"(sound.hum = {file = "200.wav", loop = true})");
  earshot_watcher* watcher = nullptr;
  ASSERT_OK(earshot_watcher_create(mounts, &watcher));
  playing.definitions = "sounds.toml";
  open();
  ASSERT_OK(earshot_server_play(server, "hum", nullptr, nullptr));
  EXPECT_NEAR(level_of(200), 0.25, 0.001);
  folder.write("sounds.toml", R"(sound.hum = {file = "300.wav", loop = true, range = 7})");
  Strings changed;
  for (int round = 0; round < 5; ++round)
    ASSERT_OK(earshot_watcher_poll(watcher, round * EARSHOT_SECOND, collect, &changed));
  earshot_watcher_destroy(watcher);
  ASSERT_THAT(changed, ElementsAre("sounds.toml"));
  ASSERT_OK(earshot_engine_reload(engine, "sounds.toml"));
  EXPECT_NEAR(level_of(300), 0.25, 0.001);

  earshot_definitions* definitions = nullptr;
  ASSERT_OK(earshot_definitions_load(mounts, "sounds.toml", &definitions));
  const earshot_visit_defined_sound describe = [](void* user, const earshot_defined_sound* sound) {
    collect(user, fmt::format("{} {} {}", sound->name, sound->files[0], sound->range).c_str());
  };
  Strings sounds;
  ASSERT_OK(earshot_definitions_list_sounds(definitions, describe, &sounds));
  EXPECT_THAT(sounds, ElementsAre("hum 300.wav 7"));
  EXPECT_EQ(earshot_definitions_find(definitions, "bell", describe, &sounds), EARSHOT_NOT_FOUND);
  earshot_definitions_destroy(definitions);
}

TEST_F(CEngine, AReadersRevisionShowsAnEditThatKeepsTheSize) {
  std::int64_t revision = 0;
  const earshot_reader reader{&revision,
                              [](void* user, const char*, std::uint64_t* size) {
                                *size = 1;
                                return user;
                              },
                              [](void*, std::uint64_t, void*, std::size_t) { return false; },
                              [](void*) {}};
  ASSERT_OK(earshot_mounts_add_watched_reader(
      mounts, &reader, [](void* file) { return *static_cast<std::int64_t*>(file); }));
  earshot_watcher* watcher = nullptr;
  ASSERT_OK(earshot_watcher_create(mounts, &watcher));
  earshot_file* file = nullptr;
  ASSERT_OK(earshot_file_open(mounts, "own", &file));
  earshot_file_destroy(file);
  ++revision;
  Strings changed;
  for (int round = 0; round < 5; ++round)
    ASSERT_OK(earshot_watcher_poll(watcher, round * EARSHOT_SECOND, collect, &changed));
  earshot_watcher_destroy(watcher);
  EXPECT_THAT(changed, ElementsAre("own"));
}

TEST_F(CEngine, AFileSaysWhatItHolds) {
  earshot_file* file = nullptr;
  EXPECT_EQ(earshot_file_open(mounts, "../200.wav", &file), EARSHOT_BAD_NAME);
  ASSERT_OK(earshot_file_open(mounts, "200.wav", &file));
  earshot_audio_info info{};
  ASSERT_OK(earshot_file_get_info(file, nullptr, &info));
  earshot_file_destroy(file);
  EXPECT_THAT(info.format, HasSubstr("WAV"));
  EXPECT_EQ(info.duration, 2 * EARSHOT_SECOND);
  EXPECT_EQ(info.channels, 1);
}

TEST_F(CEngine, ADeviceAsksForSamplesInItsOwnChannels) {
  setenv("SDL_AUDIODRIVER", "dummy", 1);
  struct Asked {
    std::promise<int> channels;
    std::once_flag once;
  } asked;
  const earshot_render render = [](void* user, float* out, std::size_t frames, int channels) {
    std::fill_n(out, frames * channels, 0.0F);
    Asked& own = *static_cast<Asked*>(user);
    std::call_once(own.once, [&] { own.channels.set_value(channels); });
  };
  std::future<int> channels = asked.channels.get_future();
  const earshot_device_options options{.channels = 6};
  earshot_device* device = nullptr;
  ASSERT_OK(earshot_device_open(&options, render, &asked, &device));
  EXPECT_EQ(channels.get(), 6);
  EXPECT_EQ(earshot_device_reopen(device, 3), EARSHOT_BAD_ARGUMENT);
  EXPECT_TRUE(earshot_device_is_connected(device));
  earshot_device_destroy(device);
  ASSERT_OK(earshot_engine_open(nullptr, &engine));
  EXPECT_TRUE(earshot_engine_has_device(engine));
}

}  // namespace
}  // namespace earshot::test
