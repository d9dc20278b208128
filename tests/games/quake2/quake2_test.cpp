#include "earshot/quake2.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/disk.hpp"
#include "support/game.hpp"
#include "support/watched_files.hpp"

namespace earshot::test {
namespace {

using quake2::SoundMessage;
using testing::ElementsAre;
using testing::HasSubstr;

Blob level_wav(float level, double seconds = 1, const Blob& more = {}) {
  return float_wav(Signal(static_cast<std::size_t>(seconds * 48'000), level), 48'000, 1, more);
}

class Quake2 : public testing::Test {
 protected:
  int add(const std::string& name, const Blob& file) {
    game.files->add("sound/" + name, file);
    return sounds.index(name).value();
  }
  void start(const SoundMessage& message) { ASSERT_TRUE(sounds.start(message)); }
  /// The left ear's last sample after a moment.
  float level(Time after = 400ms) {
    game.wait(after);
    return ann.left(game.now() - 100ms, game.now() - 90ms)[0];
  }

  Game game{{.space = quake2::space, .replicate_entities = true}};
  Mounts mounts = mounts_of(game.files);
  quake2::Sounds sounds{*game.server, mounts};
  Player& ann = game.join(
      {.client = {.space = quake2::space, .rules = quake2::rules(), .loading = Loading::in_step}});
};

TEST(Quake2FirstPlay, OfAFileThatIsNotAWavReadsOnlyItsFirstBytesInTheTick) {
  const auto watched = std::make_shared<WatchedFiles>();
  watched->files.add("sound/long.mp3", Blob(100'000, 'x'));
  const Mounts mounts = mounts_of(watched);
  Server server =
      Server::create(
          {.send = [](PlayerId, Delivery, Packet) {}, .mounts = mounts, .on_problem = nullptr})
          .value();
  quake2::Sounds sounds{server, mounts};
  EXPECT_TRUE(server.is_playing(sounds.start({.attenuation = 0}, "long.mp3").value()));
  EXPECT_LE(watched->read_here, 12);
}

TEST_F(Quake2, AttenuationAndPanGiveTheGamesOwnGains) {
  struct Row {
    int volume;
    float attenuation, distance, side;
    int left, right;
  };
  const int sound = add("a.wav", level_wav(0.5, 0.3));
  for (const Row& row : {Row{255, 1, 0, 0, 127, 127},
                         {255, 1, 80, 1, 0, 255},
                         {255, 1, 580, -1, 191, 0},
                         {255, 1, 1080, 0, 63, 63},
                         {255, 2, 330, 0.5, 47, 143},
                         {127, 0, 5000, 1, 127, 127},
                         {255, 3, 280, 1, 0, 102},
                         {255, 3, 414, 1, 0, 0}}) {
    const Time began = game.now();
    start({.sound = sound,
           .volume = static_cast<float>(row.volume) / 255,
           .attenuation = row.attenuation,
           .at = Vec3{std::sqrt(1 - row.side * row.side), -row.side, 0} * row.distance});
    game.wait(500ms);
    // The game rounds its gains down.
    EXPECT_NEAR(ann.left(began, began + 1ms)[0] * 510, row.left + 0.5, 0.6) << row.distance;
    EXPECT_NEAR(ann.right(began, began + 1ms)[0] * 510, row.right + 0.5, 0.6) << row.distance;
  }
}

TEST_F(Quake2, With32ChannelsBusyTheSoundWithLeastTimeLeftIsEndedForGood) {
  const int filler = add("filler.wav", level_wav(0.001F, 5));
  const int shortest = add("short.wav", level_wav(0.5, 3));
  const int newcomer = add("new.wav", level_wav(0.01F, 0.5));
  for (int i = 0; i < 31; ++i) start({.sound = filler, .attenuation = 0});
  start({.sound = shortest, .attenuation = 0});
  EXPECT_NEAR(level(), 0.531, 1e-4);
  start({.sound = newcomer, .attenuation = 0});
  EXPECT_NEAR(level(), 0.041, 1e-4);
  EXPECT_NEAR(level(), 0.031, 1e-4);
}

TEST_F(Quake2, OnlyTheListenersOwnSoundCanTakeTheChannelOfAnother) {
  game.server->set_player_entity(ann.id, EntityId{1});
  const int own = add("own.wav", level_wav(0.01F, 5));
  const int loud = add("loud.wav", level_wav(0.5, 5));
  for (int i = 0; i < 32; ++i) start({.sound = own, .entity = 1});
  EXPECT_NEAR(level(), 0.32, 1e-4);
  start({.sound = loud, .entity = 2, .attenuation = 0});
  EXPECT_NEAR(level(), 0.32, 1e-4);
  start({.sound = loud, .entity = 1});
  EXPECT_NEAR(level(), 0.81, 1e-4);
}

TEST_F(Quake2, AnEntityChannelReplacesAndAnOffsetDelays) {
  start({.sound = add("a.wav", level_wav(0.5)),
         .entity = 5,
         .channel = quake2::channel_voice,
         .attenuation = 0});
  game.wait(100ms);
  start({.sound = add("b.wav", level_wav(0.125)),
         .entity = 5,
         .channel = quake2::channel_voice + quake2::channel_no_phs + quake2::channel_reliable,
         .attenuation = 0,
         .offset_seconds = 0.25});
  EXPECT_NEAR(level(340ms), 0.5, 1e-4);
  EXPECT_NEAR(level(20ms), 0.125, 1e-4);
}

TEST_F(Quake2, EntityLoopsOfOneSoundShareAVoiceWithSummedCappedGainsOnTheClock) {
  const Signal hiss = noise(48'000);
  const Blob cue = chunk("cue ", little(1) + Blob(20, '\0') + little(40'000));
  const int hum = add("hum.wav", float_wav(hiss, 48'000, 1, cue));
  game.wait(1300ms);
  for (const int entity : {1, 2, 3}) {
    game.server->place_entity(static_cast<EntityId>(entity), {0, entity == 3 ? -280.0F : 50.0F, 0});
    ASSERT_TRUE(sounds.set_loop(entity, hum));
  }
  game.wait(2s);
  EXPECT_EQ(ann.client->stats().mixer.mixed_voices, 1);
  EXPECT_LT(largest_difference(ann.left(2s, 3s), hiss), 1e-4);
  EXPECT_NEAR(rms(ann.right(2s, 3s)) / rms(hiss), 0.4, 1e-3);
  for (const int entity : {1, 2, 3}) ASSERT_TRUE(sounds.set_loop(entity, 0));
  EXPECT_EQ(level(), 0);
  EXPECT_EQ(ann.client->stats().mixer.virtual_voices + ann.client->stats().mixer.mixed_voices, 0);
}

TEST_F(Quake2, ACuedFileLoopsByItselfAndOneWithOnlyASamplerChunkDoesNot) {
  start({.sound = add("cued.wav", level_wav(0.5, 0.1, chunk("cue ", little(1) + Blob(24, '\0')))),
         .attenuation = 0});
  start(
      {.sound = add("sampler.wav", level_wav(0.25, 0.1, sampler_chunk(0, 999))), .attenuation = 0});
  EXPECT_NEAR(level(2s), 0.5, 1e-4);
  sounds.begin_registration();
  EXPECT_EQ(level(), 0);
}

TEST_F(Quake2, StarNamesFollowTheModelAndHashNamesSkipTheSoundFolder) {
  game.files->add("players/cyborg/pain.wav", level_wav(0.5, 0.35));
  game.files->add("sound/player/male/pain.wav", level_wav(0.25, 0.35));
  game.files->add("music/horn.wav", level_wav(0.125, 0.35));
  sounds.set_skin(1, R"(Ann\cyborg/oni911)");
  sounds.set_skin(2, R"(Bob\female/athena)");
  for (const auto& [name, entity, expected] : {std::tuple{"*pain.wav", 1, 0.5},
                                               {"*pain.wav", 2, 0.25},
                                               {"*pain.wav", 3, 0.25},
                                               {"#music/horn.wav", 1, 0.125}}) {
    start({.sound = sounds.index(name).value(), .entity = entity, .attenuation = 0});
    EXPECT_NEAR(level(), expected, 1e-4) << name << entity;
  }
}

TEST_F(Quake2, NumbersGoInOrderOfFirstUseUpTo255) {
  EXPECT_THAT(
      (std::array{sounds.index("a"), sounds.index(""), sounds.index("A"), sounds.index("a")}),
      ElementsAre(1, 0, 2, 1));
  for (int i = 3; i <= 255; ++i) ASSERT_EQ(sounds.index(std::to_string(i)), i);
  EXPECT_EQ(sounds.index("more").error().code, Errc::over_limit);
  sounds.begin_registration();
  EXPECT_EQ(sounds.start({.sound = 1}), SoundId{});
  EXPECT_EQ(sounds.index(std::string(64, 'x')).error().code, Errc::bad_name);
}

TEST_F(Quake2, ANewLevelLoadsItsSoundsAndFreesThoseOfTheLast) {
  const auto tenths_cached = [&] {
    game.wait(100ms);
    return std::lround(static_cast<double>(ann.client->stats().cache_bytes) / 19'500);
  };
  sounds.begin_registration();
  add("old.wav", level_wav(0.5, 0.8));
  add("kept.wav", level_wav(0.5, 0.2));
  EXPECT_EQ(tenths_cached(), 0);
  sounds.end_registration();
  EXPECT_EQ(tenths_cached(), 10);
  const int opens = game.files->opens("sound/kept.wav");

  sounds.begin_registration();
  EXPECT_EQ(sounds.index("kept.wav"), 1);
  sounds.end_registration();
  EXPECT_EQ(tenths_cached(), 2);
  EXPECT_EQ(game.files->opens("sound/kept.wav"), opens + 1);  // Only to look for a cue.
  add("later.wav", level_wav(0.5, 0.1));
  EXPECT_EQ(tenths_cached(), 3);
}

TEST(SvcSound, HasTheGamesBytes) {
  const std::vector<std::uint8_t> bytes{0x09, 0x1f, 0x05, 0x7f, 0x80, 0x32, 0x8a,
                                        0x00, 0x20, 0x03, 0x9c, 0xff, 0x00, 0x00};
  SoundMessage message{.sound = 5,
                       .entity = 17,
                       .channel = quake2::channel_voice,
                       .volume = 0.5,
                       .attenuation = quake2::attenuation_idle,
                       .offset_seconds = 0.05F,
                       .at = Vec3{100, -12.5, 0}};
  EXPECT_EQ(quake2::encode(message), bytes);
  EXPECT_THAT(quake2::encode({.sound = 1, .entity = 1, .channel = quake2::channel_no_phs}).value(),
              ElementsAre(9, 8, 1, 8, 0));
  std::span rest{bytes};
  message.volume = 127.0F / 255;
  EXPECT_EQ(quake2::decode(rest), message);
  EXPECT_TRUE(rest.empty());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    rest = std::span{bytes}.first(size);
    EXPECT_EQ(quake2::decode(rest).error().code, Errc::bad_packet);
  }
  for (const SoundMessage& bad : {SoundMessage{.volume = 1.5},
                                  {.attenuation = NAN},
                                  {.offset_seconds = 0.3F},
                                  {.entity = 1024},
                                  {.at = Vec3{5000, 0, 0}}}) {
    EXPECT_FALSE(quake2::encode(bad));
  }
}

RC_GTEST_PROP(SvcSound, WhatDecodesEncodesToTheSameMessage, ()) {
  auto bytes = *rc::gen::container<std::vector<std::uint8_t>>(
      14, rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint8_t>()));
  bytes[0] = 9;
  std::span<const std::uint8_t> rest{bytes};
  const auto message = quake2::decode(rest);
  if (!message) return;
  bytes = quake2::encode(*message).value();
  rest = bytes;
  RC_ASSERT((quake2::decode(rest) == *message) == true);
}

class Paks : public testing::Test {
 protected:
  TemporaryFolder folder;
};

TEST_F(Paks, AreSearchedInTheGamesOrder) {
  const auto files = [](int count, const char* from) {
    std::vector<std::pair<std::string, Blob>> list;
    list.reserve(count);
    for (int i = 0; i < count; ++i) list.emplace_back("Sound/" + std::to_string(i), from);
    return pak(list);
  };
  folder.write("ctf/pak0.pak", files(1, "mod pak"));
  folder.write("ctf/sound/1", "mod loose");
  folder.write("BASEQ2/PAK9.PAK", files(3, "pak 9"));
  folder.write("BASEQ2/pak0.pak", files(4, "pak 0"));
  for (const char* name : {"BASEQ2/sound/3", "BASEQ2/sound/4"}) folder.write(name, "loose");
  const Mounts mounts = quake2::mount_game(folder.path(), "ctf").value();
  std::vector<Blob> found;
  for (int i = 0; i < 5; ++i) {
    std::vector<std::uint8_t> bytes(100);
    bytes.resize(mounts.open(AssetName::parse("sound\\" + std::to_string(i)).value())
                     .value()
                     ->read(0, bytes)
                     .value());
    found.emplace_back(bytes.begin(), bytes.end());
  }
  EXPECT_THAT(found, ElementsAre("mod pak", "mod loose", "pak 9", "pak 0", "loose"));
  EXPECT_THAT(quake2::mount_game(folder.path(), "rogue").error().message,
              HasSubstr("no folder named rogue"));
}

}  // namespace
}  // namespace earshot::test
