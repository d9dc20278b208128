#pragma once

#include "support/solo.hpp"

namespace earshot::test {

/// A game whose server and clients read one definitions file, and have the `tone_files`.
class DefinedGame : public Game {
 public:
  explicit DefinedGame(const std::string& definitions, ServerOptions options = {})
      : DefinedGame{files_with(definitions), std::move(options)} {}

  Player& enter(PlayerSetup setup = {}) {
    setup.client.definitions = "sounds.toml";
    return join(setup);
  }
  /// Changes the file, for `reload` to find.
  void edit(const std::string& definitions) const { files->add("sounds.toml", definitions); }

  /// The last tenth of a second that the player has heard.
  [[nodiscard]] View lately(const Player& player) const {
    return player.left_by_the_clock(now() - 100ms, now());
  }
  [[nodiscard]] double level(const Player& player, double hertz) const {
    return fit_tone(lately(player), hertz).level;
  }

 private:
  DefinedGame(std::shared_ptr<MemoryFiles> made, ServerOptions options)
      : Game{reading(made, std::move(options))} {
    files = std::move(made);
  }
  static std::shared_ptr<MemoryFiles> files_with(const std::string& definitions) {
    auto made = tone_files();
    made->add("sounds.toml", definitions);
    return made;
  }
  static ServerOptions reading(std::shared_ptr<MemoryFiles> from, ServerOptions options) {
    options.mounts = mounts_of(std::move(from));
    options.definitions = "sounds.toml";
    return options;
  }
};

}  // namespace earshot::test
