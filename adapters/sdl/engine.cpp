#include "earshot/engine.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <set>
#include <thread>

#include "earshot/definitions.hpp"
#include "earshot/song_audio.hpp"
#include "engine_options.hpp"

namespace earshot {

struct Engine::Impl {
  Impl() = default;
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {
    if (!device) return;
    // The server calls a sound over a moment before its end is heard. Then fade what is left.
    std::this_thread::sleep_for(client->delay() + device_options.buffer);
    client->disconnect();
    std::this_thread::sleep_for(3 * device_options.buffer);
  }

  /// The device is the clock, so the two halves cannot drift apart.
  [[nodiscard]] Time now() const { return to_time(frames, device_options.rate); }

  /// The count is the device's own, so the buffer fits whatever the client's speakers are by then.
  [[nodiscard]] SdlDevice::Render renderer(int channels) {
    return [this, channels](std::span<float> out) { render(out, channels); };
  }

  void render(std::span<float> out, int channels) {
    client->render(out, channels);
    frames += std::ssize(out) / channels;
  }

  Result<void> open_output(EngineOutput wanted) {
    output = wanted;
    if (wanted == EngineOutput::host || wanted == EngineOutput::none) return {};
    auto opened = SdlDevice::open(renderer(device_options.channels), device_options);
    if (opened) {
      device = std::make_unique<SdlDevice>(std::move(*opened));
    } else if (wanted == EngineOutput::device_if_any && opened.error().code == Errc::no_device) {
      output = EngineOutput::none;
    } else {
      return fail(opened.error());
    }
    return {};
  }

  /// Renders what a device would have played since the last call, and discards it.
  void keep_time() {
    constexpr int block_frames = 256;
    // After a long stall, such as a breakpoint, mixing all of it would cause another.
    constexpr auto longest_stall = std::chrono::seconds{1};
    const Clock::time_point until = Clock::now();
    began = std::max(began, until - longest_stall - now());
    std::array<float, std::size_t{2} * block_frames> discarded{};
    while (began + now() < until) render(discarded, 2);
  }

  void deliver_to_server() {
    for (const auto& packet : std::exchange(to_server, {}))
      (void)server->receive(player, packet, now());
  }

  [[nodiscard]] Result<void> measure_file(const AssetName& name) const {
    const auto info = mounts.open(name).and_then(
        [&](const std::unique_ptr<File>& file) { return read_sound_info(*file, name.text()); });
    if (info) return server->set_length(name.text(), info->duration()).map([](SoundIndex) {});
    if (info.error().code == Errc::bad_audio && has_other_formats) return {};
    return fail(info.error());
  }

  Result<void> measure_sound(const AssetName& name) {
    if (!definitions && !definitions_name.empty()) {
      auto loaded = Definitions::load(mounts, definitions_name);
      if (!loaded) return fail(loaded.error());
      definitions = std::move(*loaded);
    }
    const SoundDefinition* const defined = definitions ? definitions->find(name) : nullptr;
    if (defined == nullptr) return measure_file(name);
    for (const LayerDefinition& layer : defined->layers) {
      for (const LayerDefinition::Choice& choice : layer.choices) {
        for (const AssetName& file : choice.files) {
          if (auto measured = measure_file(file); !measured) return measured;
        }
      }
    }
    return {};
  }

  using Clock = std::chrono::steady_clock;

  DeviceOptions device_options;
  EngineOutput output = EngineOutput::device;
  Clock::time_point began = Clock::now();
  Mounts mounts;
  bool has_other_formats = false;
  std::string definitions_name;
  std::optional<Definitions> definitions;  // Only `load` needs them, so it reads them.
  // The server's callbacks may call the client, so they cannot run inside the client's `send`.
  std::vector<std::vector<std::uint8_t>> to_server;
  std::set<std::string> told;
  std::atomic<std::int64_t> frames{0};
  // Each is set once `open` has succeeded.
  std::unique_ptr<Server> server;
  std::unique_ptr<Client> client;
  std::unique_ptr<SdlDevice> device;
};

Result<Engine> Engine::open(const EngineOptions& options) {
  auto halves = options_of_halves(options);
  if (!halves) return fail(halves.error());
  auto owner = std::make_unique<Impl>();
  Impl& impl = *owner;
  impl.device_options = options.device;
  impl.device_options.channels = channel_count(halves->client.speakers);
  impl.mounts = halves->client.mounts;
  impl.has_other_formats = halves->client.other_formats != nullptr;
  impl.definitions_name = halves->server.definitions;
  // Both halves read each file, and find the same fault in it.
  const auto tell_once = [&impl](const std::function<void(const Error&)>& tell) {
    return [&impl, tell](const Error& problem) {
      if (tell && impl.told.insert(problem.message).second) tell(problem);
    };
  };

  halves->server.on_problem = tell_once(halves->server.on_problem);
  halves->server.send = [&impl](PlayerId, Delivery, Packet packet) {
    (void)impl.client->receive(packet);
  };
  auto server = Server::create(halves->server);
  if (!server) return fail(server.error());
  impl.server = std::make_unique<Server>(std::move(*server));

  halves->client.on_problem = tell_once(halves->client.on_problem);
  halves->client.send = [&impl](Delivery, Packet packet) {
    impl.to_server.emplace_back(packet.begin(), packet.end());
  };
  auto client = Client::create(halves->client);
  if (!client) return fail(client.error());
  impl.client = std::make_unique<Client>(std::move(*client));

  if (auto opened = impl.open_output(options.output); !opened) return fail(opened.error());
  return impl.server->add_player(player).map([&] {
    Engine engine{std::move(owner)};
    // A client stops its menu music when it first hears from a server, so that must be over
    // before the host can ask for any.
    engine.update();
    return engine;
  });
}

Engine::Engine(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

void Engine::update() {
  if (impl_->output == EngineOutput::none) impl_->keep_time();
  impl_->deliver_to_server();
  server().update(now());
  client().update();
  impl_->deliver_to_server();
}

void Engine::render(std::span<float> out) noexcept {
  render(out, channel_count(impl_->client->speakers()));
}

void Engine::render(std::span<float> out, int channels) noexcept {
  if (impl_->output == EngineOutput::host && channels > 0) {
    impl_->render(out, channels);
  } else {
    std::ranges::fill(out, 0.0F);
  }
}

bool Engine::has_device() const { return impl_->device != nullptr; }

Result<SoundIndex> Engine::load(std::string_view name) {
  return AssetName::parse(name)
      .and_then([&](const AssetName& parsed) { return impl_->measure_sound(parsed); })
      .and_then([&] { return server().precache(name); });
}

void Engine::set_listener(const Listener& listener) { set_listeners({&listener, 1}); }

void Engine::set_listeners(std::span<const Listener> listeners) {
  std::array<Vec3, max_listeners> places;
  if (listeners.size() > places.size()) return;
  std::ranges::transform(listeners, places.begin(), &Listener::at);
  server().set_player_places(player, std::span{places}.first(listeners.size()));
  client().set_listeners(listeners);
}

Result<void> Engine::reload(std::string_view name) {
  impl_->told.clear();
  // The client reloads its audio files even if the definitions have a mistake.
  const Result<void> served = server().reload(name);
  const Result<void> played = client().reload(name);
  if (served) impl_->definitions.reset();
  return served ? played : served;
}

Result<void> Engine::set_speakers(Speakers speakers) {
  const int channels = channel_count(speakers);
  if (has_device() && channels != impl_->device_options.channels) {
    if (auto reopened = impl_->device->reopen(impl_->renderer(channels), channels); !reopened)
      return reopened;
    impl_->device_options.channels = channels;
  }
  client().set_speakers(speakers);
  return {};
}

Time Engine::now() const { return impl_->now(); }

Server& Engine::server() { return *impl_->server; }
Client& Engine::client() { return *impl_->client; }

}  // namespace earshot
