#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <sstream>

#include "support/disk.hpp"
#include "support/paths.hpp"

namespace earshot::test {

/// Whether a render shows its progress depends on the machine's speed.
inline std::string without_progress(const std::string& errors) {
  std::istringstream lines{errors};
  std::string rest;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("rendering ")) rest += line + (lines.eof() ? "" : "\n");
  }
  return rest;
}

/// Runs the real command in a folder of its own.
class CommandTest : public testing::Test {
 protected:
  struct Run {
    int status;
    std::string out, err;
  };

  /// The first two are words for the shell. The output goes to files that start with `log`.
  [[nodiscard]] Run earshot(const std::string& arguments, const std::string& environment = {},
                            const std::string& log = {}) const {
    const std::string line = "cd '" + folder.path().string() + "' && " + environment + " '" +
                             command_path() + "' " + arguments + " >" + log + ".out 2>" + log +
                             ".err";
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_blob(folder / (log + ".out")),
            without_progress(read_blob(folder / (log + ".err")))};
  }

  /// Renders a scene to out.wav.
  [[nodiscard]] Run render(const std::string& scene, const std::string& options = {}) const {
    folder.write("scene.lua", scene);
    return earshot("render scene.lua -o out.wav " + options);
  }

  /// One channel of out.wav, or part of it.
  [[nodiscard]] Signal heard(int channel, double from = 0, double to = 1e6) const {
    const Recording recording = read_recording(folder / "out.wav");
    const Signal all = channel_of(recording.samples, channel, recording.channels);
    const auto at = [&](double seconds) {
      return all.begin() +
             std::min<std::ptrdiff_t>(std::llround(seconds * 48'000), std::ssize(all));
    };
    return {at(from), at(to)};
  }

  TemporaryFolder folder;
};

}  // namespace earshot::test
