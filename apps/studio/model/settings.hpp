#pragma once

#include <filesystem>
#include <map>

#include "earshot/keyboard.hpp"

namespace earshot::apps::studio {

/// What the studio remembers, beside the player's `Preferences`.
struct Settings {
  std::string device, bank;
  float scale = 0;  ///< 0 follows the screen.

  std::string name = "Player", address = "127.0.0.1:7777";
  int port = 7777;

  KeyboardSetup keyboard;
  std::array<Instrument, 2> instruments{0, 32};
  /// For a physical key, the key of the layout that it plays, if not its own.
  std::map<Scancode, Scancode> remapped;

  /// A missing file gives the defaults.
  [[nodiscard]] static Result<Settings> read(const std::filesystem::path& path);
  [[nodiscard]] Result<void> write(const std::filesystem::path& path) const;
};

}  // namespace earshot::apps::studio
