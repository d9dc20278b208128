#include "scene/lua/watchdog.hpp"

#include <cstdlib>

#include "earshot/result.hpp"

namespace earshot::apps {

Watchdog::Watchdog(std::chrono::seconds limit, std::string message)
    : limit_{limit}, message_{std::move(message)}, thread_{[this] { run(); }} {}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  stopped_.notify_one();
  thread_.join();
}

void Watchdog::set_deadline(std::optional<Clock::time_point> deadline) {
  const std::scoped_lock lock{mutex_};
  deadline_ = deadline;
}

void Watchdog::run() {
  std::unique_lock lock{mutex_};
  while (!stopped_.wait_for(lock, std::chrono::milliseconds{250}, [this] { return stopping_; })) {
    if (deadline_ && Clock::now() > *deadline_) {
      print_problem(fail(Errc::over_limit, message_).value());
      std::_Exit(EXIT_FAILURE);
    }
  }
}

}  // namespace earshot::apps
