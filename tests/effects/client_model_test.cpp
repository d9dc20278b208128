// Random calls on a client and its server, which must leave nothing behind.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/solo.hpp"

namespace earshot::test {
namespace {

std::string definitions(unsigned edit) {
  return fmt::format(R"(
      bus.{0} = {{parent = "effects", inserts = [{{low_pass = {1}}}]}}
      sound.shot = {{files = ["200.wav", "300.wav"], pitch = [0.8, 3], cap = {2}, caption = "Shot"}}
      sound.{3} = {{files = ["long.wav"], cooldown = 0.1, falloff = [[0, 1], [50, 0]]}}
      [sound.engine]
      loop = true
      bus = "{0}"
      caption = [[0, "Idle"], [0.4, "Roar"]]
      layer = [{{files = ["500.wav"], once = true, delay = 0.2}}, {{files = ["gone.wav"]}},
               {{files = ["{4}"], pitch = {{by = "rpm", points = [[0, 0.5], [1, 4]]}}}}])",
                     edit % 2 == 0 ? "cars" : "trucks", 500 + edit % 5 * 1000, 1 + edit % 3,
                     edit % 4 == 0 ? "wind" : "rain", edit % 3 == 0 ? "long.wav" : "700.wav");
}

class RandomHost {
 public:
  explicit RandomHost(unsigned seed) : random_{seed}, game_{options()} {
    PlayerSetup setup{.link = {.latency = 30ms, .jitter = 30ms, .loss = 0.1}, .channels = 8};
    ClientOptions& client = setup.client;
    client.mounts = mounts_of(files_);
    client.rules = {.voices = 12, .doppler = 1, .travel_time = static_cast<float>(seed % 2)};
    client.stream_from = 2s;
    client.definitions = "sounds.toml";
    client.on_sound = [this](const SoundEvent& event) {
      EXPECT_TRUE(event.started ? sounding_.insert(event.sound.generation).second
                                : sounding_.erase(event.sound.generation) > 0 || event.is_local);
      handles_.push_back(event.sound);
    };
    client.on_caption = [this](const Caption& caption) {
      EXPECT_TRUE(!caption.text.empty() || captioned_.erase(caption.sound.generation) == 1);
      if (!caption.text.empty()) captioned_.insert(caption.sound.generation);
    };
    ann_ = &game_.join(setup);
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      for (unsigned calls = any(4); calls > 0; --calls)
        any(3) == 0 ? start() : any(8) == 0 ? upset() : steer();
      game_.wait(Time{1 + any(20'000)});
    }
    EXPECT_GT(ann_->client->stats().mixer.mixed_voice_frames, 100'000);
    game_.server->stop_all();
    game_.wait(1s);
    ann_->client->stop_all();
    game_.wait(4s);
    EXPECT_THAT(sounding_, testing::IsEmpty());
    EXPECT_THAT(captioned_, testing::IsEmpty());
    for (const ClientSoundId handle : handles_) EXPECT_FALSE(ann_->client->is_playing(handle));
    const ClientStats stats = ann_->client->stats();
    EXPECT_EQ(stats.mixer.mixed_voices + stats.mixer.virtual_voices, 0);
    EXPECT_EQ(stats.open_streams, 0);
    EXPECT_LE(peak(ann_->left_by_the_clock(0s, game_.now() - 10ms)), 1);
  }

 private:
  ServerOptions options() {
    files_->add("long.wav", float_wav(noise(40'000), 8000));
    files_->add("sounds.toml", definitions(0));
    ServerOptions server{.mounts = mounts_of(files_)};
    server.definitions = "sounds.toml";
    return server;
  }
  unsigned any(std::size_t end) { return static_cast<unsigned>(random_() % end); }
  float any_share() { return static_cast<float>(any(100)) / 100; }
  Time any_time() { return any(2) == 0 ? 0s : Time{any(600'000)}; }
  Vec3 any_place() { return {40 * any_share() - 20, 20 * any_share(), any_share()}; }

  void start() {
    constexpr std::array names{"shot", "shot", "engine", "wind", "rain", "200.wav", "long.wav"};
    const char* const name = names[any(names.size())];
    SoundOptions options{.loop = any(6) == 0,
                         .merged_loop = any(20) == 0,
                         .fade_in = any_time(),
                         .offset = any_time(),
                         .delay = any_time()};
    if (any(3) == 0) options.at = any_place();
    if (any(2) == 0) options.on = EntityId{any(3)};
    if (options.on) options.channel = static_cast<std::uint8_t>(any(2));
    const unsigned way = any(3);
    const PredictionKey key{any(10) == 0 ? keys_ : ++keys_};
    if (way == 0) handles_.push_back(ann_->client->play(name, options).value());
    if (way == 1) handles_.push_back(ann_->client->predict(key, name, options).value());
    if (way == 1) options.predicted = Prediction{ann_->id, key};
    if (way > 0 && any(8) > 0) served_.push_back(game_.play(name, options));
  }

  void steer() {
    Client& client = *ann_->client;
    Server& server = *game_.server;
    const ClientSoundId sound =
        handles_[handles_.size() - 1 - any(std::min<std::size_t>(handles_.size(), 12))];
    const SoundId served =
        served_[served_.size() - 1 - any(std::min<std::size_t>(served_.size(), 12))];
    const std::array<std::function<void()>, 12> calls{
        [&] { client.stop(sound, any_time()); },
        [&] { client.set_volume(sound, any_share(), any_time()); },
        [&] { client.set_pitch(sound, 4 * any_share(), any_time()); },
        [&] { client.set_position(sound, any_place()); },
        [&] { client.set_paused(sound, any(2) == 0); },
        [&] { client.seek(sound, 4 * any_time()); },
        [&] { client.set_parameter(sound, "rpm", any_share()); },
        [&] { client.place_entity(EntityId{any(3)}, any_place()); },
        [&] { server.place_entity(EntityId{any(3)}, any_place()); },
        [&] { server.set_parameter(served, "rpm", any_share()); },
        [&] { server.set_pitch(served, 4 * any_share(), any_time()); },
        [&] { server.stop(served, any_time()); }};
    calls[any(calls.size())]();
  }

  void upset() {
    Client& client = *ann_->client;
    Server& server = *game_.server;
    const std::array<std::function<void()>, 10> calls{
        [&] { client.set_time_scale(0.5F + 4 * any_share()); },
        [&] { server.set_time_scale(4 * any_share()); },
        [&] { client.set_speakers(speakers_by_name[any(5)].second); },
        [&] { client.set_listeners(std::vector(1 + any(4), Listener{.at = any_place()})); },
        [&] { client.stop_all(Bus{6}, any_time()); },
        [&] { client.remove_entity(EntityId{any(3)}); },
        [&] { client.cancel(PredictionKey{keys_ - any(3)}); },
        [&] { game_.reconnect(*ann_); },
        [&] {
          files_->add("sounds.toml", definitions(any(60)));
          EXPECT_TRUE(client.reload() && server.reload());
        },
        [&] {
          files_->add("long.wav", float_wav(noise(8000 + any(40'000)), 8000));
          EXPECT_TRUE(client.reload("long.wav"));
        }};
    calls[any(calls.size())]();
  }

  std::mt19937 random_;
  std::shared_ptr<MemoryFiles> files_ = tone_files();
  std::set<std::uint32_t> sounding_, captioned_;
  std::vector<ClientSoundId> handles_{{}};
  std::vector<SoundId> served_{{}};
  std::uint64_t keys_ = 10;
  Game game_;
  Player* ann_ = nullptr;
};

TEST(ClientModel, AfterAnyCallsEveryStartHasItsEndAndNoVoiceIsLeft) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    RandomHost{seed}.run(1500);
  }
}

}  // namespace
}  // namespace earshot::test
