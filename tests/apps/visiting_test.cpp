// What a visitor to `earshot serve` gets back after an outage, may see, and gives away. On
// loopback.

#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "earshot/enet.hpp"
#include "support/band_files.hpp"
#include "support/command.hpp"
#include "support/daemon.hpp"
#include "support/paths.hpp"
#include "support/udp_proxy.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Visiting : public CommandTest {
 protected:
  Visiting() {
    folder.write("low.wav", float_wav(sine(500, 1, 48'000, 0.25)));
    folder.write("high.wav", float_wav(sine(2000, 1, 48'000, 0.25)));
  }

  [[nodiscard]] std::unique_ptr<Daemon> start(const std::string& arguments, const std::string& log,
                                              int last_signal = SIGTERM) const {
    std::filesystem::remove(folder / log);
    const std::string line =
        fmt::format("cd '{}' && exec '{}' {}", folder.path().string(), command_path(), arguments);
    return std::make_unique<Daemon>(std::vector<std::string>{"sh", "-c", line}, folder / log,
                                    last_signal);
  }
  [[nodiscard]] bool comes_to_say(const std::string& log, const std::string& words) const {
    return eventually([&] { return read_blob(folder / log).find(words) != std::string::npos; });
  }

  /// A server that is started again has the same port.
  void serve(const std::string& scene, const std::string& options = {}, int last_signal = SIGTERM) {
    folder.write("scene.lua", scene);
    server =
        start(fmt::format("serve scene.lua --port {} {}", port, options), "server", last_signal);
    ASSERT_TRUE(comes_to_say("server", "\n"));
    const Blob log = read_blob(folder / "server");
    std::smatch found;
    ASSERT_TRUE(std::regex_search(log, found, std::regex{"listening on [0-9.]+:(\\d+)"})) << log;
    port = static_cast<std::uint16_t>(std::stoi(found[1]));
  }
  [[nodiscard]] std::future<Run> join(const std::string& name, const std::string& options = {}) {
    const std::string arguments =
        fmt::format("join 127.0.0.1:{0} --as {1} -o {1}.wav --seconds 60 {2}", port, name, options);
    return std::async(std::launch::async, [=, this] { return earshot(arguments, {}, name); });
  }

  /// The tone in each tenth of a second of a recording: `L`, `H`, or `-` for none.
  [[nodiscard]] std::string tones(const std::string& name) const {
    const Signal left = channel_of(read_recording(folder / (name + ".wav")).samples, 0);
    std::string letters;
    for (std::size_t at = 0; at + 4800 <= left.size(); at += 4800) {
      const View part = View{left}.subspan(at, 480);
      letters += fit_tone(part, 500).level > 0.1    ? 'L'
                 : fit_tone(part, 2000).level > 0.1 ? 'H'
                                                    : '-';
    }
    return letters;
  }

  /// The names on the map of a studio that sends this wish, once it shows `awaited`.
  [[nodiscard]] std::set<std::string> view_of(const std::string& name, const std::string& awaited,
                                              const std::string& wish = "{}") const {
    constexpr int sight = 7, view_end = 8, wall = 3;
    std::set<std::string> seen;
    bool is_complete = false;
    const auto on_message = [&](std::string_view text) {
      const auto message = nlohmann::json::parse(text);
      if (message[0] == view_end) is_complete = seen.contains(awaited);
      if (message[0] != sight) return;
      const auto& thing = message[1];
      seen.insert(thing["kind"] == wall ? fmt::format("wall {}", thing["at"]["x"].get<int>())
                                        : thing["name"].get<std::string>());
    };
    EnetClient client = EnetClient::connect({.port = port,
                                             .name = name,
                                             .timeout = 30s,
                                             .on_packet = [](Delivery, Packet) {},
                                             .on_message = on_message})
                            .value();
    client.send_message(wish);
    EXPECT_TRUE(eventually([&] { return client.poll() && is_complete; }));
    return seen;
  }

  std::uint16_t port = 0;
  std::unique_ptr<Daemon> server;
};

constexpr const char* low_hum = "join('ann') sound('low.wav', {loop = true}) wait(100)";

TEST_F(Visiting, JoinRecordsOnWhenItsServerIsStoppedAndStartedWithOtherRules) {
  ASSERT_NO_FATAL_FAILURE(serve(low_hum));
  auto ann = join("ann");
  ASSERT_TRUE(comes_to_say("server", "ann connected"));
  std::this_thread::sleep_for(2s);
  server.reset();
  std::this_thread::sleep_for(1s);
  serve("limits{voices = 8} join('ann') sound('high.wav', {loop = true}) wait(4)");
  const Run run = ann.get();
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(tones("ann"), testing::ContainsRegex("L-{5,}H"));
}

TEST_F(Visiting, JoinEndsWellIfItsStoppedServerDoesNotReturn) {
  ASSERT_NO_FATAL_FAILURE(serve(low_hum));
  auto ann = join("ann");
  ASSERT_TRUE(comes_to_say("server", "ann connected"));
  std::this_thread::sleep_for(2s);
  server.reset();
  const Run run = ann.get();
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(tones("ann"), testing::ContainsRegex("L-{0,20}$"));
}

TEST_F(Visiting, JoinReconnectsAfterALongOutageThoughItsNameIsTakenAtFirst) {
  ASSERT_NO_FATAL_FAILURE(serve(low_hum));
  UdpProxy proxy{port, 0};
  auto ann = start(fmt::format("join 127.0.0.1:{} --as ann -o ann.wav", proxy.port()), "ann");
  ASSERT_TRUE(comes_to_say("server", "ann connected"));
  std::this_thread::sleep_for(1s);
  proxy.set_loss(1);
  ASSERT_TRUE(comes_to_say("ann", "trying to reconnect"));
  ASSERT_TRUE(comes_to_say("server", "ann: left"));
  {
    // This stands for an old connection that the server has not yet timed out.
    const auto old =
        EnetClient::connect({.port = port, .name = "ann", .on_packet = [](Delivery, Packet) {}});
    ASSERT_TRUE(old) << old.error();
    proxy.set_loss(0);
    std::this_thread::sleep_for(1500ms);
  }
  ASSERT_TRUE(comes_to_say("ann", "connected again"));
  std::this_thread::sleep_for(2s);
  ann.reset();
  EXPECT_THAT(tones("ann"), testing::ContainsRegex("L-{10,}L"));
}

TEST_F(Visiting, AVisitorSeesOnlyWhatIsInEarshotUnlessTheHostGrantsMore) {
  for (const char* name : {"near", "far", "private", "walled"})
    folder.write(fmt::format("{}.wav", name), float_wav(sine(500, 1)));
  ASSERT_NO_FATAL_FAILURE(serve(R"(
    local ann = join("ann", {at = {0, 5, 0}})
    join("distant", {at = {0, 500, 0}})
    join("hidden", {at = {20, 0, 0}})
    wall{from = {10, -900, 0}, to = {10, 900, 0}, volume = 0}
    wall{from = {300, -5, 0}, to = {300, 5, 0}}
    sound("private.wav", {loop = true, at = {0, 1, 0}, to = {ann}})
    sound("far.wav", {loop = true, at = {0, 500, 0}, range = 50})
    sound("walled.wav", {loop = true, at = {20, 0, 0}})
    sound("near.wav", {loop = true, at = {0, 2, 0}})
    wait(100))",
                                "--watcher referee"));
  EXPECT_THAT(view_of("eve", "near.wav", R"({"host_key": 1})"),
              UnorderedElementsAre("eve", "ann", "near.wav", "wall 10"));
  EXPECT_THAT(view_of("ann", "private.wav"), testing::Not(testing::Contains("far.wav")));
  EXPECT_THAT(view_of("referee", "near.wav"),
              testing::IsSupersetOf(
                  {"private.wav", "far.wav", "walled.wav", "distant", "hidden", "wall 300"}));
}

TEST_F(Visiting, APlayersOwnSongIsSentOnlyIfItIsOfferedOrTheServerHasTheSameFile) {
  write_band_files(folder, 20);
  const auto write_song_of = [&](const std::string& path, int key) {
    folder.write(path, written(song_of({note(0, 20, key)}, held_tone), SongFormat::midi));
  };
  write_song_of("song.mid", 60);
  write_song_of("bobs/song.mid", 72);
  write_song_of("cats/song.mid", 84);
  ASSERT_NO_FATAL_FAILURE(serve(R"(
    for _, name in ipairs{"ann", "bob", "cat"} do perform(join(name), "song.mid") end
    wait(7))"));
  auto ann = join("ann", "--bank bank");
  auto bob = join("bob", "--bank bank --mount bobs");
  auto cat = join("cat", "--bank bank --mount cats --offer song.mid");
  EXPECT_EQ(join("dan", "--bank bank").get().status, 0);
  EXPECT_EQ(ann.get().status, 0);
  EXPECT_THAT(bob.get().err, HasSubstr("name it with --offer"));
  EXPECT_EQ(cat.get().status, 0);

  const Signal left = channel_of(read_recording(folder / "dan.wav").samples, 0);
  const auto loudest = [&](int key) {
    double level = 0;
    for (std::size_t at = 0; at + 9600 <= left.size(); at += 9600)
      level = std::max(level, fit_tone(View{left}.subspan(at, 9600), hertz_of(key)).level);
    return level;
  };
  EXPECT_GT(loudest(60), usual_tone_level / 2);
  EXPECT_LT(loudest(72), usual_tone_level / 10);
  EXPECT_GT(loudest(84), usual_tone_level / 2);
}

}  // namespace
}  // namespace earshot::test
