// An engine's menu music, with SDL's disk driver in place of a sound card.

#include <gtest/gtest.h>

#include "earshot/engine.hpp"
#include "support/daemon.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

TEST(EngineMenu, MusicThatIsAskedForBeforeTheFirstUpdatePlaysUntilItIsStopped) {
  const TemporaryFolder folder;
  setenv("SDL_AUDIODRIVER", "disk", 1);
  setenv("SDL_DISKAUDIOFILE", (folder / "heard").c_str(), 1);
  folder.write("title.wav", float_wav(sine(500, 5)));
  folder.write("level.wav", float_wav(sine(900, 5)));
  Engine engine = Engine::open({.folders = {folder.path()}}).value();
  const auto comes_to_play_only = [&](double hertz, double other) {
    return eventually([&] {
      constexpr std::size_t frames = 24'000;
      engine.update();
      const Signal left = channel_of(raw_samples(read_blob(folder / "heard")), 0);
      return left.size() >= frames && fit_tone(View{left}.last(frames), hertz).level > 0.45 &&
             fit_tone(View{left}.last(frames), other).level < 0.01;
    });
  };

  ASSERT_TRUE(engine.client().play_menu_music({"title.wav"}));
  ASSERT_TRUE(engine.server().soundtrack().set_background({"level.wav"}));
  ASSERT_TRUE(comes_to_play_only(500, 900));
  engine.client().stop_menu_music();
  EXPECT_TRUE(comes_to_play_only(900, 500));
}

}  // namespace
}  // namespace earshot::test
