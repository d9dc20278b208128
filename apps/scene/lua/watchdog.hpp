#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace earshot::apps {

/// Ends the program with a message if one watched stretch takes too long. It is the last resort
/// against a script stuck where Lua's own hooks do not run: a string pattern, or a finaliser.
class Watchdog {
 public:
  Watchdog(std::chrono::seconds limit, std::string message);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  template <class Work>
  auto watch(const Work& work) {
    set_deadline(Clock::now() + limit_);
    const auto result = work();
    set_deadline(std::nullopt);
    return result;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void set_deadline(std::optional<Clock::time_point> deadline);
  void run();

  std::chrono::seconds limit_;
  std::string message_;
  std::mutex mutex_;
  std::condition_variable stopped_;
  std::optional<Clock::time_point> deadline_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace earshot::apps
