#pragma once

#include <chrono>
#include <set>
#include <string>

#include "cli/outcome.hpp"
#include "scene/stage.hpp"

namespace earshot::apps::cli {

/// What a running command writes to standard error: each problem once, and its progress.
class Terminal {
 public:
  Terminal() = default;
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { clear_progress(); }

  void report(const Error& problem, std::string_view where = {});
  /// Unlike `report`, this prints every time, and does not change the outcome.
  void report_reload(const Error& problem);
  /// Prints a line that is not an error.
  void tell(std::string_view news);
  /// Writes a line to standard output.
  void print(std::string_view line);
  /// Returns hooks that send a stage's problems and printed lines to this terminal.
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

}  // namespace earshot::apps::cli
