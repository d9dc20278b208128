// The commands `serve` and `join` as separate processes, on loopback only.

#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "support/band_files.hpp"
#include "support/command.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Serving : public CommandTest {
 protected:
  [[nodiscard]] std::future<Run> start(const std::string& arguments,
                                       const std::string& name) const {
    return std::async(std::launch::async, [=, this] { return earshot(arguments, {}, name); });
  }

  [[nodiscard]] std::string address() const {
    std::string line;
    for (int tries = 0; tries < 3000 && !line.ends_with('\n');
         ++tries, std::this_thread::sleep_for(10ms)) {
      line = read_blob(folder / "server.out");
    }
    EXPECT_THAT(line, testing::StartsWith("listening on 127.0.0.1:"));
    return line.substr(13, line.size() - 14);
  }

  /// Checks that a player's recording holds the part of `hiss` that each line of their trace
  /// claims.
  void expect_in_sync(const std::string& name, View hiss) const {
    SCOPED_TRACE(name);
    // A joiner measures the link for this long, and then corrects the sounds that are playing.
    constexpr std::ptrdiff_t learning_frames = 72'000;
    constexpr double tolerance_ms = 15;
    const Signal left = channel_of(read_recording(folder / (name + ".wav")).samples, 0);
    std::optional<std::ptrdiff_t> first_frame;
    std::vector<std::ptrdiff_t>
        offsets;  // Of the player's clock, since just before the correction.
    int checked = 0;
    std::istringstream trace{read_blob(folder / (name + ".jsonl"))};
    for (std::string line; std::getline(trace, line);) {
      const auto note = nlohmann::json::parse(line);
      const auto frame = note["frame"].get<std::ptrdiff_t>();
      const auto claimed = static_cast<std::ptrdiff_t>(note["heard_time"].get<double>() * 48'000);
      if (!first_frame) first_frame = frame;
      if (frame < *first_frame + learning_frames) offsets.clear();
      offsets.push_back(claimed - frame);
      if (offsets.size() < 4 || frame + 240 > std::ssize(left)) continue;
      const View part = View{left}.subspan(frame, 240);
      if (rms(part) < 0.2) continue;
      // A stalled process makes the clock jump, and a playing sound follows it only slowly. The
      // trace shows how far the clock has moved, so exactly that much is allowed on top.
      const auto [least, most] = std::ranges::minmax(offsets);
      const std::ptrdiff_t found = locate(part, hiss, claimed - 24'000, claimed + 24'000);
      EXPECT_NEAR(static_cast<double>(found - claimed) / 48, 0,
                  tolerance_ms + static_cast<double>(most - least) / 48)
          << line;
      ++checked;
    }
    EXPECT_GT(checked, 3);
  }
};

TEST_F(Serving, AFileThatNeedsAnAdapterIsServedAndHeard) {
  folder.write("tone.aiff", read_blob(source_path("tests/fixtures/audio/tone.aiff")));
  folder.write("scene.lua", R"(join("ann") sound("tone.aiff", {loop = true}) wait(3))");
  auto server = start("serve scene.lua --port 0", "server");
  for (const Run& run : {earshot("join " + address() + " --as ann -o out.wav"), server.get()}) {
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.err, testing::Not(HasSubstr("tone.aiff")));
  }
  EXPECT_GT(peak(heard(0)), 0.1);
}

TEST_F(Serving, TwoProcessesHearOneSceneAndTheLateOnePicksUpWhereItIs) {
  const Signal hiss = noise(432'000);
  folder.write("noise.wav", float_wav(hiss));
  folder.write("scene.lua", R"(join("ann") join("bob") sound("noise.wav", {loop = true}) wait(8))");
  auto server = start("serve scene.lua --port 0 --trace server.jsonl", "server");
  const std::string join = "join " + address();
  auto ann = start(join + " --as ann -o ann.wav --trace ann.jsonl", "ann");
  std::this_thread::sleep_for(2s);
  auto bob = start(join + " --as bob -o bob.wav --trace bob.jsonl --latency 150 --loss 0.1", "bob");
  const Run impostor = earshot(join + " --as ann -o impostor.wav");
  EXPECT_EQ(impostor.status, 1);
  EXPECT_THAT(impostor.err, HasSubstr("ann is connected already"));
  EXPECT_THAT(earshot(join + " --as guest -o noise.wav --seconds 0.5").err,
              HasSubstr("noise.wav is an input"));
  for (auto* process : {&server, &ann, &bob}) {
    const Run run = process->get();
    ASSERT_EQ(run.status, 0) << run.err;
  }

  expect_in_sync("ann", hiss);
  expect_in_sync("bob", hiss);
  EXPECT_THAT(read_blob(folder / "server.jsonl"), HasSubstr(R"("heard":["ann","bob")"));
}

TEST_F(Serving, OneWhoJoinsLateGetsALongMixAndAllThatWasSetForThem) {
  for (const int hertz : {200, 8000})
    folder.write(fmt::format("{}.wav", hertz), float_wav(sine(hertz, 1)));
  folder.write("scene.lua", R"(
    local snapshots = {}
    for i = 1, 60 do snapshots["half " .. i] = {radio = {volume = 0.5}} end
    mix{snapshots = snapshots, buses = {radio = {inserts = {{equaliser = {}}, {low_pass = 1000}}}}}
    local ann = join("ann")
    ann:snapshot("half 9") ann:bus("radio", {volume = 0.5}) ann:volumes{effects = 0.5}
    ann:roll(90)
    for _, file in ipairs{"200.wav", "8000.wav"} do
      sound(file, {at = {0, 0, 1}, loop = true, bus = "radio"})
    end
    wait(5) ann:meter("radio") wait(0.5))");
  auto server = start("serve scene.lua --port 0", "server");
  const Run ann = earshot("join " + address() + " --as ann -o out.wav --speakers 7.1 --volume 0.5");
  ASSERT_EQ(ann.status, 0) << ann.err;
  ASSERT_EQ(server.get().status, 0);

  EXPECT_THAT(ann.out, HasSubstr("0:05.0 ann radio: peak "));
  ASSERT_EQ(read_recording(folder / "out.wav").channels, 8);
  constexpr int left_side = 6;
  const Signal side = heard(left_side);
  const View late = View{side}.last(48'000).first(24'000);
  EXPECT_NEAR(rms(late) * std::sqrt(2), 0.5 / 16, 0.003);
}

/// When each pip of `trio.mid` begins, in milliseconds.
std::vector<double> pips_ms(View signal) {
  // Its level over 40 ms passes half of its full level at the same moment of every pip.
  std::vector<double> times;
  const double half = 0.5 * tone_level * std::pow(100 / 127.0, 2);
  std::size_t quiet_steps = 0;
  for (std::size_t at = 0; at + 1920 < signal.size(); at += 24) {
    const bool sounds = fit_tone(signal.subspan(at, 1920), hertz_of(79)).level > half;
    if (sounds && quiet_steps > 200) times.push_back(static_cast<double>(at) / 48);
    quiet_steps = sounds ? 0 : quiet_steps + 1;
  }
  return times;
}

TEST_F(Serving, ABandOnBadLinksIsHeardInStepByOneWhoWalksUpHalfWayThrough) {
  write_band_files(folder, 14);
  folder.write("scene.lua", R"(
    local ann, bob, cat = join("ann"), join("bob"), join("cat")
    local dan = join("dan", {at = {0, 400, 0}})
    wait(3)
    band({[ann] = {1, 4}, [bob] = {2, 5}, [cat] = {3, 6}}, "trio.mid")
    wait(7)
    dan:move({0, 1, 0}, 1)
    wait(7))");
  auto server = start("serve scene.lua --port 0", "server");
  const std::string join = "join " + address() + " --bank bank --loss 0.1 ";
  std::vector<std::future<Run>> players;
  for (const auto& [name, latency] :
       {std::pair{"ann", 20}, {"bob", 120}, {"cat", 250}, {"dan", 60}})
    players.push_back(
        start(join + fmt::format("--as {0} -o {0}.wav --latency {1}", name, latency), name));
  players.push_back(std::move(server));
  for (auto& process : players) {
    const Run run = process.get();
    ASSERT_EQ(run.status, 0) << run.err;
  }

  const Signal left = channel_of(read_recording(folder / "dan.wav").samples, 0);
  EXPECT_EQ(peak(View{left}.first(9 * 48'000)), 0);
  const View late = View{left}.last(4 * 48'000);
  for (const int key : {60, 72, 84})
    EXPECT_GT(fit_tone(late.last(48'000).first(9600), hertz_of(key)).level, usual_tone_level / 2)
        << key;
  // On a busy machine the listener's clock may jump, which moves all three alike.
  const std::vector<double> pips = pips_ms(late);
  ASSERT_GE(pips.size(), 12);
  int in_step = 0;
  for (std::size_t pip = 1; pip < pips.size(); ++pip)
    in_step += std::abs(pips[pip] - pips[pip - 1] - 300) <= 2.5 ? 1 : 0;
  EXPECT_GE(in_step, std::ssize(pips) - 3) << testing::PrintToString(pips);
}

}  // namespace
}  // namespace earshot::test
