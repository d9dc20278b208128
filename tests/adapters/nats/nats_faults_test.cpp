// A small stand-in for a NATS server, on loopback, gives the errors that a real one rarely does.

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/socket.h>

#include <atomic>
#include <mutex>
#include <regex>
#include <utility>

#include "earshot/nats.hpp"
#include "support/daemon.hpp"

namespace earshot::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

/// Serves one connection at a time, and answers each subscription with one message.
class FaultyNats {
 public:
  FaultyNats() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    if (bind(listener_, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
        listen(listener_, 8) != 0 ||
        getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size) != 0)
      throw std::runtime_error{"the stand-in for NATS could not listen"};
    url = "nats://ann:hunter2@127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    thread_ = std::jthread{[this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (!is_readable(listener_)) continue;
        const int connection = accept(listener_, nullptr, nullptr);
        serve(connection, stop);
        close(connection);
      }
    }};
  }
  FaultyNats(const FaultyNats&) = delete;
  FaultyNats& operator=(const FaultyNats&) = delete;
  ~FaultyNats() {
    thread_ = {};
    close(listener_);
  }

  /// Ends the present connection with these words.
  void hang_up(const std::string& last_words) {
    const std::scoped_lock lock{mutex_};
    last_words_ = last_words;
  }

  std::string url;
  std::atomic<bool> refuses = false;
  std::atomic<int> refusals = 0;

 private:
  static bool is_readable(int socket) {
    pollfd wanted{.fd = socket, .events = POLLIN};
    return poll(&wanted, 1, 10) > 0;
  }

  void serve(int connection, const std::stop_token& stop) {
    const auto say = [&](const std::string& line) {
      send(connection, (line + "\r\n").data(), line.size() + 2, MSG_NOSIGNAL);
    };
    say(R"(INFO {"proto":1,"max_payload":65536})");
    const std::regex subscription{R"(SUB (\S+) +(\d+)\r\n)"};
    for (std::string line; !stop.stop_requested();) {
      if (const std::scoped_lock lock{mutex_}; !last_words_.empty())
        return say(std::exchange(last_words_, {}));
      if (!is_readable(connection)) continue;
      if (recv(connection, &line.append(1, 0).back(), 1, 0) != 1) return;
      if (!line.ends_with('\n')) continue;
      if (line == "PING\r\n" && refuses) {
        ++refusals;
        return say("-ERR 'Authorization Violation'");
      }
      if (line == "PING\r\n") say("PONG");
      if (std::smatch found; std::regex_match(line, found, subscription))
        say("MSG " + found.str(1) + " " + found.str(2) + " 2\r\nhi");
      line.clear();
    }
  }

  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::mutex mutex_;
  std::string last_words_;
  std::jthread thread_;
};

class NatsFaults : public testing::Test {
 protected:
  void connect() {
    relay = NatsRelay::connect(nats.url, [this](const Error& problem) {
              problems.push_back(problem.message);
            }).value();
    ASSERT_TRUE(relay->subscribe("earshot.harbour"));
  }
  [[nodiscard]] bool receives() {
    return eventually([this] {
      bool has_received = false;
      relay->poll([&](Packet) { has_received = true; });
      return has_received;
    });
  }

  FaultyNats nats;
  std::vector<std::string> problems;
  std::optional<NatsRelay> relay;
};

TEST_F(NatsFaults, ARefusedPasswordIsToldOnceAndTriedUntilItIsAccepted) {
  nats.refuses = true;
  connect();
  ASSERT_TRUE(eventually([&] { return nats.refusals > 3; }));
  nats.refuses = false;
  EXPECT_TRUE(receives());
  EXPECT_THAT(problems, Contains(HasSubstr("Authorization Violation")).Times(1));
}

TEST_F(NatsFaults, APasswordThatIsRefusedOnReconnectingDoesNotStopTheRelay) {
  connect();
  ASSERT_TRUE(receives());
  nats.refuses = true;
  nats.hang_up("+OK");
  ASSERT_TRUE(eventually([&] { return nats.refusals > 3; }));
  EXPECT_FALSE(relay->is_connected());
  nats.refuses = false;
  EXPECT_TRUE(receives());
  EXPECT_THAT(problems, Contains(HasSubstr("Authorization Violation")));
}

TEST_F(NatsFaults, AnUnknownErrorIsToldWithoutThePasswordAndTheRelayReconnects) {
  connect();
  ASSERT_TRUE(receives());
  nats.hang_up(R"(-ERR 'Out Of Order for hunter2 in {"pass":"hunt')");
  EXPECT_TRUE(receives());
  EXPECT_THAT(problems, Contains(HasSubstr("Out Of Order")));
  EXPECT_THAT(problems, Each(Not(HasSubstr("hunt"))));
}

TEST_F(NatsFaults, AMalformedUrlFailsAtOnceWithoutItsPassword) {
  const auto connected = NatsRelay::connect("nats://ann:hunter2@127.0.0.1:port");
  ASSERT_FALSE(connected);
  EXPECT_THAT(connected.error().message, Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace earshot::test
