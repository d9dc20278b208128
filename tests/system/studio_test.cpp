// The real window under Xvfb, driven by real key and mouse events.

#include <gmock/gmock.h>

#include "earshot/enet.hpp"
#include "support/band_files.hpp"
#include "support/daemon.hpp"
#include "support/paths.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;

/// One studio on a display of its own, playing into a file.
class Desktop {
 public:
  Desktop(const TemporaryFolder& songs, std::uint16_t port) {
    if (!eventually([&] { return read_blob(home_ / "display").ends_with('\n'); }))
      throw std::runtime_error{"Xvfb did not start"};
    display_ = fmt::format("DISPLAY=:{}", std::stoi(read_blob(home_ / "display")));
    home_.write("earshot-studio/studio.json",
                fmt::format(R"({{"version": 1, "bank": "{}", "scale": 1, "port": {}, )"
                            R"("address": "127.0.0.1:{}", "instruments": [19, 19]}})",
                            (songs / "bank").string(), port, port));
    studio_.emplace(
        std::vector<std::string>{"env", "--chdir", songs.path(), display_, "SDL_AUDIODRIVER=disk",
                                 "SDL_DISKAUDIOFILE=" + (home_ / "heard").string(),
                                 "XDG_CONFIG_HOME=" + home_.path().string(), command_path(),
                                 "studio"},
        home_ / "log", SIGKILL);
    if (!eventually([&] { return run("search --name 'Earshot Studio' windowfocus --sync"); }) ||
        !eventually([&] { return std::filesystem::exists(home_ / "heard"); }))
      throw std::runtime_error{"the studio did not start: " + read_blob(home_ / "log")};
  }

  /// Takes xdotool's commands.
  bool run(const std::string& commands) const {
    return std::system(fmt::format("{} xdotool {} >'{}' 2>&1", display_, commands,
                                   (home_ / "answer").string())
                           .c_str()) == 0;
  }
  void click(int x, int y) const {
    run(fmt::format("mousemove {} {} sleep 0.4 mousedown 1 sleep 0.2 mouseup 1 sleep 0.2", x, y));
  }
  void open(const std::string& name) const {
    run("key ctrl+o sleep 1 type --delay 40 " + name);
    run("sleep 0.3 key Return");
  }
  [[nodiscard]] bool comes_to_be_titled(const std::string& title) const {
    return eventually([&] {
      return run("getwindowfocus getwindowname") && read_blob(home_ / "answer") == title + '\n';
    });
  }

  /// Whether the key's tone is in the last quarter of a second.
  [[nodiscard]] bool hears(int key) const {
    constexpr std::size_t frames = 12'000;
    const Signal left = channel_of(raw_samples(read_blob(home_ / "heard")), 0);
    return left.size() >= frames &&
           fit_tone(View{left}.last(frames), hertz_of(key)).level > usual_tone_level / 10;
  }

 private:
  TemporaryFolder home_;
  // Without -noreset, Xvfb restarts when xdotool leaves, and turns away a studio that is starting.
  Daemon server_{{"sh", "-c",
                  "exec Xvfb -displayfd 3 -screen 0 1200x760x24 -noreset -nolisten tcp 3>'" +
                      (home_ / "display").string() + "'"},
                 home_ / "server.log"};
  std::string display_;
  std::optional<Daemon> studio_;
};

class Studio : public testing::Test {
 protected:
  Studio() { write_band_files(songs, 120); }

  static std::uint16_t free_port() {
    return EnetServer::listen({.port = 0,
                               .identify = [](const std::string&) { return PlayerId{}; },
                               .on_join = [](PlayerId, const std::string&) {},
                               .on_packet = [](PlayerId, Packet) {},
                               .on_leave = [](PlayerId) {}})
        .value()
        .port();
  }

  TemporaryFolder songs;
  std::uint16_t port = free_port();
};

TEST_F(Studio, ASongIsOpenedRearrangedHeardSavedAndPerformedToAnotherStudio) {
  const Desktop ann{songs, port};
  ann.open("trio.mid");
  ASSERT_TRUE(ann.comes_to_be_titled("Trio - Earshot Studio"));
  ann.click(660, 586);  // The second track's Mute.
  ASSERT_TRUE(ann.comes_to_be_titled("* Trio - Earshot Studio"));
  ann.run("key space");
  EXPECT_TRUE(eventually([&] { return ann.hears(60) && ann.hears(84); }));
  EXPECT_FALSE(ann.hears(72));

  // Neither a bad file nor leaving costs the edit.
  songs.write("bad.mid", "MThd");
  ann.open("bad.mid");
  ann.run("sleep 0.5 key ctrl+q sleep 0.7 key Escape sleep 0.5 key ctrl+s sleep 1 key Return");
  ASSERT_TRUE(ann.comes_to_be_titled("Trio - Earshot Studio"));
  const Song saved = song_in(read_blob(songs / "trio.esong"));
  EXPECT_THAT(saved.heard_tracks(), testing::ElementsAre(true, false, true, true, true, true));
  EXPECT_EQ(saved.tracks[4].notes, song_in(read_blob(songs / "trio.mid")).tracks[4].notes);

  ann.run("key ctrl+h");
  const Desktop bob{songs, port};
  EXPECT_TRUE(eventually([&] {
    bob.run("key ctrl+j");
    ann.run("key ctrl+p sleep 2.5");
    return bob.hears(60) && bob.hears(84);
  }));
  EXPECT_FALSE(bob.hears(72));
}

TEST_F(Studio, NeitherQuittingNorExportingLosesWork) {
  const Desktop ann{songs, port};
  const Blob source = read_blob(songs / "trio.mid");
  ann.open("trio.mid");
  ASSERT_TRUE(ann.comes_to_be_titled("Trio - Earshot Studio"));
  ann.run("key ctrl+e sleep 1 type --delay 40 trio.mid");
  ann.run("sleep 0.3 key Return sleep 0.5 key Return sleep 0.5 key Escape sleep 0.5 key ctrl+2");
  ann.click(70, 201);  // Record a take.
  ann.run("keydown q sleep 0.3 keyup q key ctrl+q");
  EXPECT_TRUE(ann.comes_to_be_titled("* Take - Earshot Studio"));
  EXPECT_TRUE(read_blob(songs / "trio.mid") == source);
}

TEST_F(Studio, KeysPlayNotesUntilTheWindowLosesFocus) {
  const Desktop ann{songs, port};
  ann.run("key ctrl+2 sleep 1 keydown q");
  EXPECT_TRUE(eventually([&] { return ann.hears(60); }));
  EXPECT_FALSE(ann.hears(72));
  ann.run("search --maxdepth 0 --name '' windowfocus");  // The root window.
  EXPECT_TRUE(eventually([&] { return !ann.hears(60); }));
}

}  // namespace
}  // namespace earshot::test
