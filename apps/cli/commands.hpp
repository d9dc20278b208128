#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "earshot/result.hpp"
#include "earshot/simulated_link.hpp"

namespace earshot::cli {

/// What `play` and `render` share.
struct ListenOptions {
  std::filesystem::path input;
  std::string listener;  ///< Empty: the first player to join.
  std::vector<std::filesystem::path> mounts;
  std::optional<Time> longest;
  std::uint64_t seed = 1;
  LinkConditions link;
};

/// A command that ran to its end, though some sounds may have been lost on the way.
enum class Outcome : std::uint8_t { complete, sounds_missing, interrupted };

[[nodiscard]] Result<Outcome> play(const ListenOptions& options);
[[nodiscard]] Result<Outcome> render(const ListenOptions& options,
                                     const std::filesystem::path& output);
[[nodiscard]] Result<Outcome> info(const std::filesystem::path& file, bool as_json);

}  // namespace earshot::cli
