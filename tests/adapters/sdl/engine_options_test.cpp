// An engine with no sound device, and the options of its two halves.

#include <gmock/gmock.h>

#include "earshot/engine.hpp"
#include "support/daemon.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class HostedEngine : public testing::Test {
 protected:
  HostedEngine() {
    folder.write("500.wav", float_wav(sine(500, 0.2, 48'000, 0.1)));
    folder.write("900.wav", float_wav(sine(900, 0.2, 48'000, 0.1)));
    folder.write("sounds.toml", "sound.hum = {files = ['500.wav'], loop = true, caption = 'Hum'}");
    options.folders = {folder.path()};
    options.definitions = "sounds.toml";
    options.output = EngineOutput::host;
    options.client.loading = Loading::in_step;
    options.client.on_problem = [this](const Error& problem) {
      problems.push_back(problem.message);
    };
  }

  /// Runs for a while, and returns the gain of a tone at the end of that.
  static double gain(Engine& engine, double hertz, int tenths = 5) {
    Signal left;
    for (Signal block(960); std::ssize(left) < 4800L * tenths;) {
      engine.update();
      engine.render(block);
      std::ranges::copy(channel_of(block, 0), std::back_inserter(left));
    }
    return fit_tone(View{left}.last(4800), hertz).level / 0.1;
  }

  TemporaryFolder folder;
  EngineOptions options;
  std::vector<std::string> problems;
};

TEST_F(HostedEngine, BothHalvesPlayAndReloadOneDefinitionsFileAndTellTheHost) {
  std::vector<std::string> told;
  options.client.on_sound = [&](const SoundEvent& event) { told.emplace_back(event.name); };
  options.client.on_caption = [&](const Caption& caption) { told.emplace_back(caption.text); };
  Engine engine = Engine::open(options).value();
  EXPECT_FALSE(engine.has_device());
  ASSERT_TRUE(engine.play(engine.load("hum").value()));
  EXPECT_NEAR(gain(engine, 500), 1, 0.02);
  EXPECT_EQ(engine.now(), 500ms);
  EXPECT_THAT(told, ElementsAre("hum", "Hum"));

  folder.write("sounds.toml", "sound.hum = {files = ['900.wav'], loop = true}");
  ASSERT_TRUE(engine.reload());
  EXPECT_NEAR(gain(engine, 900), 1, 0.02);
  folder.write("sounds.toml", "sound.hum = {filez = ['500.wav']}");
  EXPECT_FALSE(engine.reload("sounds.toml"));
  EXPECT_NEAR(gain(engine, 900, 50), 1, 0.02);
  EXPECT_THAT(problems, testing::IsEmpty());
}

TEST_F(HostedEngine, AHalfsOptionAppliesUnlessTheEnginesOwnFieldIsSet) {
  options.server.max_sounds = 1;
  options.client.mix.buses = {{.bus = Bus::effects, .volume = 0.5F}};
  Engine base = Engine::open(options).value();
  ASSERT_TRUE(base.play("hum"));
  EXPECT_FALSE(base.play("hum"));
  EXPECT_NEAR(gain(base, 500), 0.5, 0.02);

  options.mix.buses = {{.bus = Bus::effects, .volume = 0.25F}};
  Engine overridden = Engine::open(options).value();
  ASSERT_TRUE(overridden.play("hum"));
  EXPECT_FALSE(overridden.play("hum"));
  EXPECT_NEAR(gain(overridden, 500), 0.25, 0.02);
}

TEST_F(HostedEngine, ASecondListenerHearsWhatIsOutOfTheFirstOnesRange) {
  Engine engine = Engine::open(options).value();
  ASSERT_TRUE(engine.play("hum", {.at = Vec3{500, 1, 0}}));
  EXPECT_EQ(gain(engine, 500), 0);
  engine.set_listeners(std::array<Listener, 2>{{{}, {.at = {500, 0, 0}}}});
  EXPECT_GT(gain(engine, 500), 0.6);
}

TEST_F(HostedEngine, WithNoSoundCardItKeepsTimeAndSoundsEnd) {
  setenv("SDL_AUDIODRIVER", "no such driver", 1);
  options.output = EngineOutput::device;
  EXPECT_EQ(Engine::open(options).error().code, Errc::no_device);
  options.output = EngineOutput::device_if_any;
  Engine engine = Engine::open(options).value();
  EXPECT_FALSE(engine.has_device());
  const SoundId served = engine.play("500.wav").value();
  const ClientSoundId own = engine.client().play("900.wav").value();
  EXPECT_TRUE(eventually([&] {
    engine.update();
    return !engine.is_playing(served) && !engine.client().is_playing(own);
  }));
  EXPECT_GE(engine.now(), 200ms);
  EXPECT_TRUE(engine.set_speakers(Speakers::surround_5_1));
}

}  // namespace
}  // namespace earshot::test
