#pragma once

#include <chrono>
#include <set>
#include <string>

#include "commands.hpp"
#include "scene/stage.hpp"

namespace earshot::cli {

/// As `m:ss.s`.
[[nodiscard]] std::string format_time(Time time);

/// From this call on, Ctrl-C, SIGTERM and a hang-up ask the program to stop instead of ending it.
void catch_interrupts();
[[nodiscard]] bool was_interrupted();
/// Makes a write past `ulimit -f` fail instead of ending the program. So does `catch_interrupts`.
void survive_file_size_limit();

/// What a running command writes to standard error: each problem once, and its progress.
class Terminal {
 public:
  Terminal() = default;
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { clear_progress(); }

  void report(const Error& problem, std::string_view where = {});
  /// A line that is no fault.
  void tell(std::string_view news);
  /// For a stage, with its problems and printing sent here.
  [[nodiscard]] Stage::Hooks hooks();
  /// Shows nothing for the first second, so quick jobs stay quiet.
  void show_progress(std::string_view doing, Time done, std::optional<Time> total);
  void clear_progress();

  [[nodiscard]] Outcome outcome() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::set<std::string> reported_;
  bool sounds_missing_ = false;
  Clock::time_point next_progress_ = Clock::now() + std::chrono::seconds{1};
  bool progress_shown_ = false;
};

/// FluidSynth complains of every DLS bank before it reads it. Real faults get Earshot's messages.
void quieten_synthesizer();

/// Hides standard error while it lives. ALSA explains a missing card there, at length.
class QuietStandardError {
 public:
  QuietStandardError();
  QuietStandardError(const QuietStandardError&) = delete;
  QuietStandardError& operator=(const QuietStandardError&) = delete;
  ~QuietStandardError();

 private:
  int saved_;
};

}  // namespace earshot::cli
