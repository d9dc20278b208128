#include "terminal.hpp"

#include <fcntl.h>
#include <fluidsynth.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

namespace earshot::cli {
namespace {

using namespace std::chrono_literals;

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

std::string format_time(Time time) {
  const auto tenths =
      std::chrono::round<std::chrono::duration<std::int64_t, std::deci>>(time).count();
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) {
    (void)std::signal(number, [](int caught) {
      interrupted = 1;
      (void)std::signal(caught, SIG_DFL);  // A second one is not asked twice.
    });
  }
  // One hang-up may come twice, from the shell and from the system, so every one is caught.
  const auto before = std::signal(SIGHUP, [](int /*caught*/) {
    interrupted = 1;
    (void)std::signal(SIGPIPE, SIG_IGN);  // Whatever read the program's output has gone too.
  });
  if (before == SIG_IGN) (void)std::signal(SIGHUP, SIG_IGN);  // The program is under `nohup`.
  survive_file_size_limit();
}

void survive_file_size_limit() { (void)std::signal(SIGXFSZ, SIG_IGN); }

bool was_interrupted() { return interrupted != 0; }

void Terminal::report(const Error& problem, std::string_view where) {
  if (!reported_.insert(problem.message).second) return;
  sounds_missing_ = sounds_missing_ || problem.code != Errc::cut_short;
  clear_progress();
  print_problem({problem.code, printable(where) + problem.message});
}

void Terminal::tell(std::string_view news) {
  clear_progress();
  std::cerr << printable(news) << '\n';
}

Stage::Hooks Terminal::hooks() {
  return {.on_problem = [this](const Error& problem,
                               std::string_view where) { report(problem, where); },
          .print =
              [this](std::string_view line) {
                clear_progress();
                std::cout << line << '\n' << std::flush;
              }};
}

void Terminal::show_progress(std::string_view doing, Time done, std::optional<Time> total) {
  if (Clock::now() < next_progress_) return;
  std::string line = fmt::format("{} {}", doing, format_time(done));
  if (total && *total > Time{0})
    line += fmt::format(" of {} ({}%)", format_time(*total), 100 * done / *total);
  progress_shown_ = isatty(STDERR_FILENO) != 0;
  std::cerr << (progress_shown_ ? fmt::format("\r{}\x1b[K", line) : fmt::format("{}\n", line));
  next_progress_ = Clock::now() + (progress_shown_ ? 200ms : 5000ms);
}

void Terminal::clear_progress() {
  if (std::exchange(progress_shown_, false)) std::cerr << "\r\x1b[K";
}

Outcome Terminal::outcome() const {
  if (was_interrupted()) return Outcome::interrupted;
  return sounds_missing_ ? Outcome::sounds_missing : Outcome::complete;
}

void quieten_synthesizer() { fluid_set_log_function(FLUID_ERR, nullptr, nullptr); }

QuietStandardError::QuietStandardError() : saved_{dup(STDERR_FILENO)} {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return;
  if (saved_ >= 0) dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

QuietStandardError::~QuietStandardError() {
  if (saved_ < 0) return;
  dup2(saved_, STDERR_FILENO);
  close(saved_);
}

}  // namespace earshot::cli
