#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "earshot/result.hpp"
#include "earshot/simulated_link.hpp"

namespace earshot::cli {

/// The command line. Each command has only some of these.
struct Options {
  std::filesystem::path input, output, trace;
  std::string listener;  ///< Empty: the first player to join.
  std::vector<std::filesystem::path> mounts;
  std::optional<Time> longest;
  std::uint64_t seed = 1;
  LinkConditions link;
  std::string address = "127.0.0.1";  ///< To listen on, or with a port, to join.
  std::uint16_t port = 0;
  bool as_json = false;
};

/// A command that ran to its end, though some sounds may have been lost on the way.
enum class Outcome : std::uint8_t { complete, sounds_missing, interrupted };

[[nodiscard]] Result<Outcome> play(const Options& options);
[[nodiscard]] Result<Outcome> render(const Options& options);
[[nodiscard]] Result<Outcome> serve(const Options& options);
[[nodiscard]] Result<Outcome> join(const Options& options);
[[nodiscard]] Result<Outcome> info(const Options& options);

}  // namespace earshot::cli
