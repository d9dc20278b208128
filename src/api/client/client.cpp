#include "earshot/client.hpp"

#include <fmt/format.h>

#include "api/packets.hpp"
#include "effects/client/effect_player.hpp"
#include "performance/client/performance_client.hpp"
#include "soundtrack/client/music_sources.hpp"

namespace earshot {
namespace {

Result<void> check(const ClientOptions& options) {
  using namespace std::chrono_literals;
  const PlaybackRules& rules = options.rules;
  const auto refuse = [](std::string_view why) { return fail(Errc::bad_argument, why); };
  // `Stealing::soonest_to_end` searches all voices for each new sound, so it allows fewer.
  const int most_voices =
      rules.stealing == Stealing::soonest_to_end ? 256 : PlaybackRules::most_voices;
  if (!options.send) return refuse("ClientOptions::send is not set");
  if (options.rate < 8'000 || options.rate > 384'000)
    return refuse("ClientOptions::rate must be from 8,000 to 384,000");
  if (rules.voices < 1 || rules.voices > most_voices || rules.voices_per_sound < 1) {
    return refuse(
        fmt::format("PlaybackRules::voices must be from 1 to {}, and voices_per_sound at least 1",
                    most_voices));
  }
  if (rules.note_voices < 1 || rules.note_voices > PlaybackRules::most_voices)
    return refuse("PlaybackRules::note_voices must be from 1 to 16,384");
  if (options.buffer && (*options.buffer < 0s || *options.buffer > 10s))
    return refuse("ClientOptions::buffer must be from 0 to 10 s");
  if (rules.patience < 0s || rules.patience > 250ms)
    return refuse("PlaybackRules::patience must be from 0 to 250 ms");
  if (!(rules.doppler >= 0 && rules.doppler <= 10))
    return refuse("PlaybackRules::doppler must be from 0 to 10");
  if (rules.music_crossfade < 0s || rules.music_crossfade > 30s)
    return refuse("PlaybackRules::music_crossfade must be from 0 to 30 s");
  if (!(rules.ducked_volume >= 0 && rules.ducked_volume <= 1) ||
      rules.duck_music_under == Bus::soundtrack) {
    return refuse(
        "PlaybackRules::ducked_volume must be from 0 to 1, and music cannot duck under itself");
  }
  return {};
}

MixerOptions mixer_options(const ClientOptions& options) {
  constexpr int virtual_voices = 16'384;
  const PlaybackRules& rules = options.rules;
  MixerOptions mixer{
      .rate = options.rate,
      .most_mixed = rules.voices,
      .most_voices = rules.voices + virtual_voices + Sampler::slots_per_voice * rules.note_voices,
      .limiter = options.limiter,
      .curve = rules.curve,
      .pan = rules.pan,
      .stealing = rules.stealing,
      .doppler = rules.doppler,
      .duck_under = rules.duck_music_under,
      .ducked_gain = rules.ducked_volume};
  for (const Bus bus : rules.reverberant_buses)
    mixer.reverberant[static_cast<std::size_t>(bus) % bus_count] = true;
  return mixer;
}

}  // namespace

/// Wires each feature's client half to the link and the mixer.
class Client::Impl {
 public:
  Impl(const ClientOptions& options, SpaceConverter converter)
      : mixer{mixer_options(options)},
        loading{options.loading},
        space{converter},
        problems{options.on_problem},
        link{options.send, options.buffer, to_time(mixer.longest_lead(), options.rate)},
        library{options, problems},
        effects{options.rules, mixer, library},
        music{mixer, library, options.rules},
        performances{options, space,    mixer,
                     link,    problems, [this](EntityId id) { return effects.host_position(id); }} {
    bus_volumes.fill(1);
  }

  Result<void> handle(const protocol::StatePacket& packet) {
    if (link.is_too_old(packet)) return {};
    const auto& messages = packet.messages<protocol::EffectMessage>();
    return effects.check(messages).map([&] {
      if (!link.newest()) music.begin_game();
      link.handle(packet, packet.messages<protocol::LinkMessage>(),
                  effects.handle(packet, messages));
    });
  }
  static Result<void> handle(protocol::StalePacket /*packet*/) { return {}; }
  Result<void> handle(const protocol::PrecachePacket& packet) { return effects.precache(packet); }
  Result<void> handle(const protocol::MusicPacket& packet) { return music.handle(packet); }
  Result<void> handle(const protocol::PerformancePacket& packet) {
    return performances.handle(packet);
  }
  Result<void> handle(const protocol::Notice& notice) {
    performances.handle(notice);
    return {};
  }

  void update() {
    const Time output = mixer.output_time();
    link.update(output, std::max(mixer.next_output_frame().time(mixer.rate()), output),
                effects.is_idle());
    if (const auto offset = link.clock().offset())
      mixer.set_shift(to_frames(*offset, mixer.rate()));
    library.collect_loads();
    effects.update(link, listener);
    for (const protocol::MusicAck& ack : music.update(music_delay())) link.send_reliably(ack);
    library.update();
    performances.update(listener);
    effects.send_reports(link);
    link.send_report();
    problems.tell_host();
    performances.tell_notes();
  }

  void disconnect() {
    mixer.release_all();
    mixer.set_environment({});
    effects.clear();
    music.end_game();
    performances.disconnect();
    link.reset();
  }

  void set_bus_gains() {
    for (std::size_t index = 0; index < bus_count; ++index) {
      const auto bus = static_cast<Bus>(index);
      const Preferences::Level& level = bus == Bus::soundtrack    ? preferences.music
                                        : bus == Bus::performance ? preferences.performances
                                                                  : preferences.effects;
      mixer.set_bus_gain(bus, level.on && level.volume > 0
                                  ? bus_volumes[index] * std::min(level.volume, 1.0F)
                                  : 0);
    }
  }

  /// How much later than effects the server's music is heard, so that a thread has time to open
  /// each track. Empty until there is a clock.
  [[nodiscard]] std::optional<Time> music_delay() const {
    const PlayoutClock& clock = link.clock();
    if (!clock.offset()) return std::nullopt;
    return loading == Loading::threads ? clock.shortfall(std::chrono::milliseconds{65}) : Time{0};
  }

  Mixer mixer;
  Loading loading;
  SpaceConverter space;
  Problems problems;
  ServerLink link;
  SoundLibrary library;
  EffectPlayer effects;
  MusicSources music;
  PerformanceClient performances;
  Preferences preferences;
  std::array<float, bus_count> bus_volumes{};
  ListenerPose listener;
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
  const auto read = protocol::read_server_packet(packet, impl_->link.received());
  if (read) {
    impl_->performances.link.note_packet();
    return std::visit([this](const auto& each) { return impl_->handle(each); }, *read);
  }
  // The reply carries the client's version, so that the server can report the mismatch too.
  if (read.error().code == Errc::wrong_version) impl_->link.owe_report();
  return fail(read.error());
}

void Client::update() { impl_->update(); }

void Client::disconnect() { impl_->disconnect(); }

void Client::render(std::span<float> out) noexcept { impl_->mixer.render(out); }

void Client::set_listener(const Listener& listener) {
  const SpaceConverter& space = impl_->space;
  ListenerPose& pose = impl_->listener;
  pose.at = space.place(listener.at).value_or(pose.at);
  const Vec3 right = cross(listener.ahead ? space.direction(*listener.ahead) : Vec3{0, 1, 0},
                           listener.up ? space.direction(*listener.up) : Vec3{0, 0, 1});
  // A listener who looks straight up has no right vector, so the previous one is kept.
  if (const float size = length(right); std::isnormal(size) && size > 1e-12F)
    pose.right = right * (1 / size);
  impl_->mixer.set_listener(pose);
}

void Client::place_entity(EntityId entity, Vec3 at) {
  if (const auto place = impl_->space.place(at)) impl_->effects.place_entity(entity, *place);
}

void Client::remove_entity(EntityId entity) { impl_->effects.remove_entity(entity); }

Result<void> Client::predict(PredictionKey key, std::string_view name,
                             const SoundOptions& options) {
  const auto parsed = AssetName::parse(name);
  if (!parsed) return fail(parsed.error());
  const auto request = protocol::SoundRequest::from(options, impl_->space);
  if (!request)
    return fail(request.error().code, fmt::format("{}: {}", name, request.error().message));
  return impl_->effects.predict(key, *parsed, options, *request);
}

void Client::cancel(PredictionKey key) { impl_->effects.cancel(key); }

Result<void> Client::play_event(EntityId entity, SnapshotSound event, Time time,
                                SoundOptions options) {
  if (event.event == EntityEvent::none) return {};
  options.on = entity;
  options.loop = options.merged_loop = false;
  return protocol::SoundRequest::from(options, impl_->space)
      .and_then([&](const protocol::SoundRequest& request) {
        const Time sent =
            impl_->link.host_clock().from_host(protocol::to_moment(time), impl_->link.newest());
        return impl_->effects.play_event(entity, event.sound, sent, options, request);
      });
}

Result<void> Client::play_menu_music(const Playlist& tracks, bool loop_points) {
  return impl_->music.play_menu(tracks, loop_points);
}

void Client::stop_menu_music() { impl_->music.stop_menu(); }

Result<void> Client::play_movie(std::string_view name, Time offset) {
  return impl_->music.play_movie(name, offset);
}

void Client::stop_movie() { impl_->music.stop_movie(); }

std::optional<Time> Client::movie_position() const { return impl_->music.movie_position(); }

SongPlayer Client::songs() { return SongPlayer{impl_->performances.songs}; }

Performer Client::performer() { return Performer{impl_->performances.streamer}; }

LivePlayer Client::live() { return LivePlayer{impl_->performances.live}; }

Registry Client::musicians() {
  return Registry{impl_->performances.link, impl_->performances.player};
}

void Client::set_preferences(const Preferences& preferences) {
  impl_->performances.sampler.performances_on = preferences.performances.on;
  impl_->preferences = preferences;
  impl_->music.set_music_on(preferences.music.on);
  impl_->set_bus_gains();
}

void Client::set_bus_volume(Bus bus, float volume) {
  if (static_cast<std::size_t>(bus) >= bus_count || !std::isfinite(volume)) return;
  impl_->bus_volumes[static_cast<std::size_t>(bus)] = std::clamp(volume, 0.0F, max_volume);
  impl_->set_bus_gains();
}

void Client::set_bus_paused(Bus bus, bool paused) {
  // Music counts its own frames, so the music player does the pausing instead of the mixer.
  if (bus == Bus::soundtrack || bus == Bus::movie) {
    impl_->music.set_paused(bus, paused);
  } else if (static_cast<std::size_t>(bus) < bus_count) {
    impl_->mixer.set_bus_paused(bus, paused);
  }
}

std::optional<Time> Client::heard_time() const {
  if (!impl_->link.clock().offset()) return std::nullopt;
  return impl_->link.host_clock().to_host(
      impl_->mixer.to_timeline(impl_->mixer.output_frame()).time(impl_->mixer.rate()));
}

std::optional<Time> Client::steering_time() const {
  if (!impl_->link.clock().offset()) return std::nullopt;
  return impl_->link.host_clock().to_host(impl_->effects.steering_time());
}

Time Client::delay() const { return impl_->link.delay(); }

ClientStats Client::stats() const {
  NoteStats notes = impl_->performances.sampler.stats;
  notes.cache_bytes = impl_->performances.sampler.library.bytes();
  notes.loading = impl_->performances.sampler.library.loading();
  return {impl_->mixer.stats(), impl_->library.bytes(), impl_->library.open_streams(), notes};
}

}  // namespace earshot
