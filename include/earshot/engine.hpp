#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "earshot/client.hpp"
#include "earshot/sdl_device.hpp"
#include "earshot/server.hpp"

namespace earshot {

/// Where an engine's samples go.
enum class EngineOutput : std::uint8_t {
  device,         ///< To a sound device. `Engine::open` fails if there is none.
  device_if_any,  ///< To a sound device, or as with `none` if none can be opened.
  host,           ///< To the host, which calls `Engine::render`. No time passes between its calls.
  none,           ///< Nowhere. `Engine::update` keeps time by the system's steady clock.
};

/// The settings for `Engine::open`. A field with no comment has the same meaning as in
/// `ClientOptions` or `ServerOptions`.
struct EngineOptions {
  /// Folders of sound files, which are searched in order after `mounts`.
  std::vector<std::filesystem::path> folders{"."};
  Mounts mounts{};
  Space space{};
  DecoderFactory other_formats{};
  PlaybackRules rules = defaults<PlaybackRules>();
  SoundtrackRules soundtrack{};
  /// The sound output, which also sets the sample rate. `speakers` decides its `channels`.
  DeviceOptions device = defaults<DeviceOptions>();
  std::function<void(const Error&)> on_problem = print_problem;
  Bank bank{};
  std::function<void(const NoteEvent&)> on_note{};
  Speakers speakers = Speakers::stereo;
  std::shared_ptr<const Hrtf> hrtf{};
  MixSetup mix = defaults<MixSetup>();
  /// The server's occlusion test, so each query has its `SoundId`. It judges only sounds whose
  /// position the server knows: place their entities with `Server::place_entity`.
  OcclusionTest occlusion{};
  Time occlusion_interval = std::chrono::milliseconds{100};

  std::string definitions{};
  EngineOutput output = EngineOutput::device;
  /// All other options of the two halves. A field above that is not at its default replaces the
  /// same field here. The halves share their `mounts`, `space`, `definitions` and `on_problem`.
  ///
  /// The engine supplies `send`, takes the rate from `device`, allows performances, never times
  /// out, and sets `only_clients_know_places`. The client's `buffer` is 0 unless it is set.
  ServerOptions server = defaults<ServerOptions>();
  ClientOptions client = defaults<ClientOptions>();
};

/// A server, a client and a sound device in one object, for a single-player game. Call it from one
/// thread. Link `Earshot::sdl`.
///
///     auto engine = Engine::open({.folders = {"sounds"}});
///     if (!engine) return print_problem(engine.error());
///     engine->play("horn.ogg");
///     engine->update();  // On every frame.
class Engine {
 public:
  /// The id of the only player, for calls on `server()`.
  static constexpr PlayerId player{0};

  /// Opens the sound device, if any, and starts the output. Fails with `Errc::not_found` if a
  /// folder does not exist, and otherwise as `Server::create`, `Client::create` and
  /// `SdlDevice::open` do.
  [[nodiscard]] static Result<Engine> open(const EngineOptions& options = {});
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  /// Applies the requests made since the last call. Call it once a frame.
  void update();
  /// With `EngineOutput::host`, fills `out` as `Client::render` does, and advances the engine's
  /// clock. Call it from the audio thread. With any other output it gives silence.
  void render(std::span<float> out) noexcept;
  /// Does the same for a device that has 1, 2, 6 or 8 `channels`, whatever the speakers are.
  void render(std::span<float> out, int channels) noexcept;
  /// Returns whether the engine has opened a sound device.
  [[nodiscard]] bool has_device() const;

  /// Checks a file's header and starts loading the file, so that its first play is not late. Fails
  /// if the name is invalid, or the file is missing or is not audio. For a defined sound, it does
  /// the same for all of its files.
  [[nodiscard]] Result<SoundIndex> load(std::string_view name);
  /// Starts a sound by the index from `load`, at the next update. See `Server::play`.
  Result<SoundId> play(SoundIndex index, const SoundOptions& options = {}) {
    return server().play(index, options);
  }
  /// Starts a sound by name, at the next update. See `Server::play`.
  Result<SoundId> play(std::string_view name, const SoundOptions& options = {}) {
    return server().play(name, options);
  }
  /// Returns whether the sound has yet to end. See `Server::is_playing`.
  [[nodiscard]] bool is_playing(SoundId sound) { return server().is_playing(sound); }
  /// Sets the listener on the client, and the player's position on the server. See
  /// `Client::set_listener`.
  void set_listener(const Listener& listener);
  /// Does the same for one to `max_listeners` listeners, for split screen.
  void set_listeners(std::span<const Listener> listeners);
  /// Reads the definitions or an audio file again, on both halves. See `Client::reload`.
  Result<void> reload(std::string_view name = {});
  /// Changes the speakers while everything plays on. If their number changes, the device is opened
  /// again, which makes a short gap. Fails as `SdlDevice::reopen` does, and then keeps the old
  /// ones.
  Result<void> set_speakers(Speakers speakers);

  /// Returns the engine's clock, which counts the frames of output. Pass it to `Server::save` and
  /// `Server::restore`.
  [[nodiscard]] Time now() const;

  /// Returns the server, for everything that `Engine` does not wrap. Do not call its `update` or
  /// `receive`, because the engine does.
  [[nodiscard]] Server& server();
  /// Returns the client, for everything that `Engine` does not wrap. Do not call its `update`,
  /// `receive` or `render`, because the engine does.
  [[nodiscard]] Client& client();

 private:
  struct Impl;
  explicit Engine(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot
