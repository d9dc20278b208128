#include "earshot/engine.hpp"

#include <atomic>
#include <set>
#include <thread>

#include "earshot/audio_info.hpp"

namespace earshot {

struct Engine::Impl {
  Impl() = default;
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {
    if (!device) return;
    // The server calls a sound over a moment before its end is heard. Then fade what is left.
    std::this_thread::sleep_for(client->delay() + options.device.buffer);
    client->disconnect();
    std::this_thread::sleep_for(3 * options.device.buffer);
  }

  /// The device is the clock, so the two halves cannot drift apart.
  [[nodiscard]] Time now() const { return to_time(frames, options.device.rate); }

  /// The count is the device's own, so the buffer fits whatever the client's speakers are by then.
  [[nodiscard]] SdlDevice::Render renderer(int channels) {
    return [this, channels](std::span<float> out) {
      client->render(out, channels);
      frames += std::ssize(out) / channels;
    };
  }

  EngineOptions options;
  std::set<std::string> told;
  std::atomic<std::int64_t> frames{0};
  // Each is set once `open` has succeeded.
  std::unique_ptr<Server> server;
  std::unique_ptr<Client> client;
  std::unique_ptr<SdlDevice> device;
};

Result<Engine> Engine::open(const EngineOptions& options) {
  auto owner = std::make_unique<Impl>();
  Impl& impl = *owner;
  impl.options = options;
  impl.options.device.channels = channel_count(options.speakers);
  for (const auto& folder : options.folders) {
    if (auto added = impl.options.mounts.add_folder(folder); !added) return fail(added.error());
  }
  // Both halves read each file, and find the same fault in it.
  const auto tell_once = [&impl](const Error& problem) {
    if (impl.options.on_problem && impl.told.insert(problem.message).second)
      impl.options.on_problem(problem);
  };

  ServerOptions serving{
      .send = [&impl](PlayerId, Delivery, Packet packet) { (void)impl.client->receive(packet); },
      .mounts = impl.options.mounts,
      // Without other decoders, a file that the server cannot measure the client cannot play.
      .unknown_length = options.other_formats ? ServerOptions{}.unknown_length : Time{0},
      .space = options.space,
      // With one player there is nobody to keep a sound from, and either half may place entities.
      .only_clients_know_places = true,
      .soundtrack = options.soundtrack,
      .performances = {.allowed = true},
      .hearing_interval = options.occlusion_interval,
      .timeout = Time::max(),
      .on_problem = tell_once,
  };
  // If this copy threw in the list above, GCC 12 would destroy `performances` twice.
  serving.occlusion = options.occlusion;
  auto server = Server::create(std::move(serving));
  if (!server) return fail(server.error());
  impl.server = std::make_unique<Server>(std::move(*server));

  auto client = Client::create({
      .send = [&impl](Delivery,
                      Packet packet) { (void)impl.server->receive(player, packet, impl.now()); },
      .mounts = impl.options.mounts,
      .other_formats = options.other_formats,
      .space = options.space,
      .rules = options.rules,
      .rate = options.device.rate,
      .buffer = Time{0},
      .on_problem = tell_once,
      .bank = options.bank,
      .on_note = options.on_note,
      .speakers = options.speakers,
      .hrtf = options.hrtf,
      .mix = options.mix,
  });
  if (!client) return fail(client.error());
  impl.client = std::make_unique<Client>(std::move(*client));

  auto device = SdlDevice::open(impl.renderer(impl.options.device.channels), impl.options.device);
  if (!device) return fail(device.error());
  impl.device = std::make_unique<SdlDevice>(std::move(*device));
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
  server().update(impl_->now());
  client().update();
}

Result<SoundIndex> Engine::load(std::string_view name) {
  return AssetName::parse(name)
      .and_then([&](const AssetName& parsed) { return impl_->options.mounts.open(parsed); })
      .and_then([&](const std::unique_ptr<File>& file) { return read_audio_info(*file, name); })
      .and_then([&](const AudioInfo& info) { return server().set_length(name, info.duration()); })
      .or_else([&](const Error& error) -> Result<SoundIndex> {
        if (error.code == Errc::bad_audio && impl_->options.other_formats) return SoundIndex{};
        return fail(error);
      })
      .and_then([&](SoundIndex /*index*/) { return server().precache(name); });
}

void Engine::set_listener(const Listener& listener) {
  server().place_player(player, listener.at);
  client().set_listener(listener);
}

Result<void> Engine::set_speakers(Speakers speakers) {
  const int channels = channel_count(speakers);
  if (channels != impl_->options.device.channels) {
    if (auto reopened = impl_->device->reopen(impl_->renderer(channels), channels); !reopened)
      return reopened;
    impl_->options.device.channels = channels;
  }
  client().set_speakers(speakers);
  return {};
}

Time Engine::now() const { return impl_->now(); }

Server& Engine::server() { return *impl_->server; }
Client& Engine::client() { return *impl_->client; }

}  // namespace earshot
