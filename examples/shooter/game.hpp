#pragma once

#include <atomic>
#include <earshot/client.hpp>
#include <earshot/file_watcher.hpp>
#include <earshot/server.hpp>
#include <earshot/simulated_link.hpp>

namespace shooter {

/// A scripted match on a server and two machines. You hear the first machine, which Ann and later
/// Bob play on. Cid plays on the second, 150 m away.
class Game {
 public:
  static constexpr std::chrono::seconds round{16};  ///< The script repeats after this long.

  /// `show` is given each caption. Throws if the sounds cannot be read.
  Game(const std::filesystem::path& folder, earshot::Loading loading,
       std::function<void(const earshot::Caption&)> show);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  /// Runs one frame of the game. Call it about every 10 ms.
  void update();
  /// Fills `out` with stereo, and advances the game's clock. Call it from the audio thread.
  void render(std::span<float> out);
  [[nodiscard]] earshot::Time now() const;

 private:
  struct Machine {
    Machine(Game& game, std::uint64_t number, earshot::ClientOptions options);

    earshot::PlayerId player;
    earshot::EntityId body;
    earshot::SimulatedLink down, up, inputs;  // These stand in for your network.
    earshot::Client client;
    std::optional<earshot::Time> next_shot;  // On the client's clock, while the trigger is held.
    std::uint64_t shots = 0;
  };

  [[nodiscard]] bool at(earshot::Time moment) const;
  [[nodiscard]] bool during(earshot::Time from, earshot::Time to) const;
  void reload_edited_files();
  void play_at_home();
  void fire(Machine& machine, bool is_trigger_held);
  void run_server();

  earshot::FileWatcher files_;
  earshot::Server server_;
  Machine home_, away_;
  earshot::SoundId engine_;
  earshot::Time now_{0}, before_{-1};  // The times of this frame and of the last.
  std::atomic<std::int64_t> frames_{0};
  std::int64_t away_frames_ = 0;
};

}  // namespace shooter
