// Real ENet, on loopback only.

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "earshot/enet.hpp"
#include "support/band_files.hpp"
#include "support/command.hpp"

namespace earshot::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// A server on its own thread that sends every packet back.
class Transport : public testing::Test {
 protected:
  ~Transport() override {
    stopping_ = true;
    thread_.join();
  }

  [[nodiscard]] Result<EnetClient> connect(const std::string& name) {
    return EnetClient::connect(
        {.port = port, .name = name, .timeout = 30s, .on_packet = [this](Delivery, Packet packet) {
           echoes.emplace_back(packet.begin(), packet.end());
         }});
  }
  template <class Condition>
  static Result<void> poll_until(EnetClient& client, const Condition& condition) {
    Result<void> polled;
    for (int tries = 0; tries < 3000 && polled && !condition(); ++tries) polled = client.poll(10ms);
    return polled;
  }

  std::atomic<int> left = 0;
  std::vector<std::vector<std::uint8_t>> echoes;

 private:
  static Result<PlayerId> identify(const std::string& name) {
    if (name == "eve") return fail(Errc::disconnected, "not welcome");
    return static_cast<PlayerId>(name[0]);
  }
  void echo(PlayerId id, Packet packet) {
    if (packet.size() == 1) server_.disconnect(id, "as you asked");
    server_.send(id, Delivery::reliable, packet);
  }

  EnetServer server_ =
      EnetServer::listen({.identify = identify,
                          .on_join = [](const auto&...) {},
                          .on_packet = [this](PlayerId id, Packet packet) { echo(id, packet); },
                          .on_leave = [this](PlayerId) { ++left; }})
          .value();

 protected:
  std::uint16_t port = server_.port();

 private:
  std::atomic<bool> stopping_ = false;
  std::thread thread_{[this] {
    while (!stopping_) server_.poll(5ms);
  }};
};

TEST_F(Transport, CarriesTheLargestPacketBothWays) {
  EnetClient ann = connect("ann").value();
  const std::vector<std::uint8_t> packet(max_packet_size, 7);
  ann.send(Delivery::reliable, packet);
  ann.send(Delivery::unreliable, packet);
  ASSERT_TRUE(poll_until(ann, [&] { return echoes.size() == 2; }));
  EXPECT_THAT(echoes, testing::ElementsAre(packet, packet));
}

TEST_F(Transport, NobodyTakesOverAConnectedNameAndItIsFreeOnceItsPlayerLeaves) {
  {
    EnetClient ann = connect("ann").value();
    EXPECT_THAT(connect("ann").error().message, HasSubstr("ann is connected already"));
    ann.send(Delivery::reliable, std::array<std::uint8_t, 2>{});
    EXPECT_TRUE(poll_until(ann, [&] { return !echoes.empty(); }));
    EXPECT_EQ(left, 0);
  }
  for (int tries = 0; tries < 3000 && left == 0; ++tries) std::this_thread::sleep_for(10ms);
  EXPECT_TRUE(connect("ann"));
}

TEST_F(Transport, ARefusalOrADismissalGivesItsReason) {
  EXPECT_THAT(connect("eve").error().message, HasSubstr("not welcome"));
  EXPECT_THAT(connect("a\x1b[2J").error().message, HasSubstr("plain text"));
  EnetClient ann = connect("ann").value();
  ann.send(Delivery::reliable, std::array<std::uint8_t, 1>{});
  EXPECT_THAT(poll_until(ann, [] { return false; }).error().message, HasSubstr("as you asked"));
}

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

  /// For each note of a player's trace, how far what they heard is from the time that they claim.
  [[nodiscard]] std::vector<double> errors_ms(const std::string& name, View hiss) const {
    const Signal left = channel_of(read_recording(folder / (name + ".wav")).samples, 0);
    std::vector<double> errors;
    std::istringstream trace{read_blob(folder / (name + ".jsonl"))};
    for (std::string line; std::getline(trace, line);) {
      const auto note = nlohmann::json::parse(line);
      const auto frame = note["frame"].get<std::size_t>();
      const auto claimed = static_cast<std::ptrdiff_t>(note["heard_time"].get<double>() * 48'000);
      if (frame + 240 > left.size() || rms(View{left}.subspan(frame, 240)) < 0.2) continue;
      errors.push_back(static_cast<double>(locate(View{left}.subspan(frame, 240), hiss,
                                                  claimed - 24'000, claimed + 24'000) -
                                           claimed) /
                       48);
    }
    return errors;
  }
};

TEST_F(Serving, TwoProcessesHearOneSceneAndTheLateOnePicksUpWhereItIs) {
  const Signal hiss = noise(432'000);
  folder.write("noise.wav", float_wav(hiss));
  folder.write("scene.lua", R"(join("ann") join("bob") sound("noise.wav") wait(6))");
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

  // On a busy machine a clock may have to jump, and running sounds then take time to follow it.
  for (const char* name : {"ann", "bob"}) {
    EXPECT_THAT(errors_ms(name, hiss), testing::AllOf(testing::SizeIs(testing::Gt(3)),
                                                      testing::Each(testing::DoubleNear(0, 400))))
        << name;
  }
  EXPECT_THAT(errors_ms("bob", hiss), testing::Contains(testing::DoubleNear(0, 20)));
  EXPECT_THAT(read_blob(folder / "server.jsonl"), HasSubstr(R"("heard":["ann","bob")"));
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
