#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "earshot/client.hpp"
#include "earshot/sdl_device.hpp"
#include "earshot/server.hpp"

namespace earshot {

struct EngineOptions {
  std::vector<std::filesystem::path> folders{"."};  ///< Searched in order, after `mounts`.
  Mounts mounts{};
  Space space{};
  DecoderFactory other_formats{};
  PlaybackRules rules{};
  SoundtrackRules soundtrack{};
  DeviceOptions device{};
  std::function<void(const Error&)> on_problem = print_problem;
  Bank bank{};
  std::function<void(const NoteEvent&)> on_note{};
};

/// A server, a client and a sound device in one, for a single-player game. Call it from one thread.
/// Link `Earshot::sdl`.
class Engine {
 public:
  static constexpr PlayerId player{0};

  [[nodiscard]] static Result<Engine> open(const EngineOptions& options = {});
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  /// Carries out what was asked since the last call. Call it once a frame.
  void update();

  /// Checks the file and starts loading it, so that its first play is not late.
  [[nodiscard]] Result<SoundIndex> load(std::string_view name);
  Result<SoundId> play(SoundIndex index, const SoundOptions& options = {}) {
    return server().play(index, options);
  }
  Result<SoundId> play(std::string_view name, const SoundOptions& options = {}) {
    return server().play(name, options);
  }
  [[nodiscard]] bool is_playing(SoundId sound) { return server().is_playing(sound); }
  void set_listener(const Listener& listener);

  /// The time for the server's `save` and `restore`.
  [[nodiscard]] Time now() const;

  /// For everything else. Their `update` and `receive`, and the client's `render`, are the
  /// engine's.
  [[nodiscard]] Server& server();
  [[nodiscard]] Client& client();

 private:
  struct Impl;
  explicit Engine(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot
