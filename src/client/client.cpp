#include "earshot/client.hpp"

#include <fmt/format.h>

#include "client/effect_player.hpp"
#include "client/playout_clock.hpp"

namespace earshot {
namespace {

Result<void> check(const ClientOptions& options) {
  using namespace std::chrono_literals;
  const PlaybackRules& rules = options.rules;
  const auto refuse = [](std::string_view why) { return fail(Errc::bad_argument, why); };
  if (!options.send) return refuse("ClientOptions::send is not set");
  if (options.rate < 8'000 || options.rate > 384'000) {
    return refuse("ClientOptions::rate must be from 8,000 to 384,000");
  }
  if (rules.voices < 1 || rules.voices > PlaybackRules::most_voices || rules.voices_per_sound < 1) {
    return refuse(
        fmt::format("PlaybackRules::voices must be from 1 to {}, and voices_per_sound at least 1",
                    PlaybackRules::most_voices));
  }
  if (options.buffer < 0s || options.buffer > 10s)
    return refuse("ClientOptions::buffer must be from 0 to 10 s");
  if (rules.patience < 0s || rules.patience > 250ms) {
    return refuse("PlaybackRules::patience must be from 0 to 250 ms");
  }
  return {};
}

MixerOptions mixer_options(const ClientOptions& options) {
  constexpr int virtual_voices = 16'384;
  return {.rate = options.rate,
          .most_mixed = options.rules.voices,
          .most_voices = options.rules.voices + virtual_voices,
          .limiter = options.limiter,
          .curve = options.rules.curve,
          .pan = options.rules.pan};
}

}  // namespace

class Client::Impl {
 public:
  Impl(const ClientOptions& options, SpaceConverter converter)
      : mixer{mixer_options(options)},
        send{options.send},
        space{converter},
        problems{options.on_problem},
        library{options, problems},
        effects{options.rules, mixer, library},
        clock{options.buffer, to_time(mixer.longest_lead(), options.rate)} {}

  Result<void> take(const protocol::StatePacket& packet) {
    const Time sent = packet.context.time;
    if (packet.sequence < received.latest() && sent < newest - EffectPlayer::oldest_packet)
      return {};
    if (auto checked = effects.check(packet); !checked) return checked;

    if (packet.sequence > received.latest()) newest = sent;
    received.add(packet);
    report_due = true;
    clock.note_packet(sent, effects.take(packet), output_time());
    for (const protocol::Message& message : packet.messages) {
      if (const auto* link = std::get_if<protocol::LinkMeasured>(&message)) one_way = link->one_way;
    }
    return {};
  }
  Result<void> take(const protocol::PrecachePacket& packet) { return effects.precache(packet); }
  static Result<void> take(protocol::StalePacket /*packet*/) { return {}; }

  void update() {
    clock.update(output_time(), effects.is_idle());
    if (const auto offset = clock.offset()) mixer.set_shift(to_frames(*offset, mixer.rate()));
    library.update();
    effects.update(newest);
    problems.tell_host();
    if (!std::exchange(report_due, false)) return;
    const Time reported = std::chrono::round<std::chrono::milliseconds>(
        std::clamp(delay(), Time{0}, protocol::longest_duration / 2));
    send(Delivery::unreliable,
         protocol::write_packet(
             wire, protocol::Report{received.latest(), received.received(), reported}));
  }

  [[nodiscard]] Time output_time() const { return to_time(mixer.output_frame(), mixer.rate()); }
  [[nodiscard]] Time delay() const { return one_way + clock.wait(); }

  Mixer mixer;
  std::function<void(Delivery, Packet)> send;
  SpaceConverter space;
  Problems problems;
  SoundLibrary library;
  EffectPlayer effects;
  PlayoutClock clock;
  protocol::ReceivedPackets received;
  WireWriter wire;
  Time newest{0}, one_way{0};
  bool report_due = false;
  Ears ears;
};

Result<Client> Client::create(const ClientOptions& options) {
  return check(options)
      .and_then([&] { return SpaceConverter::create(options.space); })
      .map([&](SpaceConverter space) { return Client{std::make_unique<Impl>(options, space)}; });
}

Client::Client(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

Result<void> Client::receive(Packet packet) {
  const auto read = protocol::read_server_packet(packet, impl_->received);
  if (read) return std::visit([this](const auto& each) { return impl_->take(each); }, *read);
  // The answer carries this side's version, so that the server can say what is wrong too.
  impl_->report_due |= read.error().code == Errc::wrong_version;
  return fail(read.error());
}

void Client::update() { impl_->update(); }

void Client::disconnect() {
  impl_->mixer.release_all();
  impl_->effects.clear();
  impl_->clock.reset();
  impl_->received = {};
  impl_->newest = impl_->one_way = Time{0};
  impl_->report_due = false;
}

void Client::render(std::span<float> out) noexcept { impl_->mixer.render(out); }

void Client::set_listener(const Listener& listener) {
  const SpaceConverter& space = impl_->space;
  Ears& ears = impl_->ears;
  ears.at = space.place(listener.at).value_or(ears.at);
  const Vec3 right = cross(listener.ahead ? space.direction(*listener.ahead) : Vec3{0, 1, 0},
                           listener.up ? space.direction(*listener.up) : Vec3{0, 0, 1});
  // Looking straight up leaves no right-hand side; the ears then stay as they were.
  if (const float size = length(right); std::isnormal(size) && size > 1e-12F)
    ears.right = right * (1 / size);
  impl_->mixer.set_ears(ears);
}

void Client::place_entity(EntityId entity, Vec3 at) {
  if (const auto place = impl_->space.place(at)) impl_->effects.place_entity(entity, *place);
}

void Client::remove_entity(EntityId entity) { impl_->effects.remove_entity(entity); }

void Client::set_bus_volume(Bus bus, float volume) {
  if (static_cast<std::size_t>(bus) >= bus_count || !std::isfinite(volume)) return;
  impl_->mixer.set_bus_gain(bus, std::clamp(volume, 0.0F, max_volume));
}

void Client::set_bus_paused(Bus bus, bool paused) {
  if (static_cast<std::size_t>(bus) < bus_count) impl_->mixer.set_bus_paused(bus, paused);
}

std::optional<Time> Client::heard_time() const {
  if (!impl_->clock.offset()) return std::nullopt;
  return to_time(impl_->mixer.output_frame() + impl_->mixer.shift(), impl_->mixer.rate());
}

Time Client::delay() const { return impl_->delay(); }

ClientStats Client::stats() const {
  return {impl_->mixer.stats(), impl_->library.bytes(), impl_->library.open_streams()};
}

}  // namespace earshot
