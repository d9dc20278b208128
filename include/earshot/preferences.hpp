#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "earshot/result.hpp"

namespace earshot {

/// The player's own settings. They multiply the game's volumes, and no packet can change them.
struct Preferences {
  struct Level {
    bool on = true;
    float volume = 1;  ///< From 0 to 1.
    bool operator==(const Level&) const = default;
  };

  Level music;    ///< Off, it pauses.
  Level effects;  ///< Every bus but those of the other two.
  Level performances;
  bool operator==(const Preferences&) const = default;
};

/// Preferences in a file, with edits that are heard at once and then kept or undone. One thread.
class PreferencesFile {
 public:
  /// `earshot.json` in the game's folder inside the user's configuration folder.
  [[nodiscard]] static Result<std::filesystem::path> path_for(std::string_view game);

  /// Calls `apply` now and after each change; pass on to `Client::set_preferences`. A missing file
  /// gives the defaults. So does a broken one, which is renamed and reported.
  PreferencesFile(std::filesystem::path path, std::function<void(const Preferences&)> apply,
                  const std::function<void(const Error&)>& on_problem = print_problem);

  [[nodiscard]] const Preferences& current() const { return current_; }
  void preview(const Preferences& edited);
  /// Writes what is being previewed. The file is replaced whole or not at all.
  [[nodiscard]] Result<void> accept();
  /// Goes back to what was last accepted.
  void cancel() { preview(accepted_); }

 private:
  std::filesystem::path path_;
  std::function<void(const Preferences&)> apply_;
  Preferences accepted_, current_;
  bool may_write_ = true;
};

}  // namespace earshot
