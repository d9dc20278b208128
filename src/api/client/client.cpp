#include "earshot/client.hpp"

#include <fmt/format.h>

#include "api/client/options.hpp"
#include "api/packets.hpp"
#include "effects/client/effect_player.hpp"
#include "performance/client/performance_client.hpp"
#include "soundtrack/client/music_sources.hpp"

namespace earshot {

/// Wires each feature's client half to the link and the mixer.
class Client::Impl {
 public:
  Impl(const ClientOptions& options, SpaceConverter converter, BusTree buses)
      : mixer{mixer_options(options), std::move(buses)},
        loading{options.loading},
        space{converter},
        problems{options.on_problem},
        link{options.send, options.buffer, to_time(mixer.longest_lead(), options.rate)},
        library{options, problems},
        effects{options, space, mixer, library, problems},
        music{mixer, library, options.rules},
        performances{options, space,    mixer,
                     link,    problems, [this](EntityId id) { return effects.host_position(id); }} {
    mixer.set_speakers(options.speakers);
    pause_music();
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
    mixer.publish_positions(listener, std::exchange(listener_jumped, false));
    effects.send_reports(link);
    link.send_report();
    problems.tell_host();
    performances.tell_notes();
  }

  void disconnect() {
    mixer.release_all();
    effects.clear();
    music.end_game();
    performances.disconnect();
    link.reset();
  }

  /// Music counts its own frames, so the music player does the pausing instead of the mixer.
  void pause_music() {
    for (const Bus bus : {Bus::soundtrack, Bus::movie})
      music.set_paused(bus, mixer.buses().is_paused(bus));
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
  ListenerPose listener;
  bool listener_jumped = false;
};

Result<Client> Client::create(const ClientOptions& options) {
  const auto space = check(options).and_then([&] { return SpaceConverter::create(options.space); });
  if (!space) return fail(space.error());
  return bus_tree(options).map([&](BusTree buses) {
    return Client{std::make_unique<Impl>(options, *space, std::move(buses))};
  });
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

void Client::render(std::span<float> out) noexcept { render(out, channel_count(speakers())); }

void Client::render(std::span<float> out, int channels) noexcept {
  impl_->mixer.render(out, channels);
}

void Client::set_speakers(Speakers speakers) {
  if (is_known(speakers)) impl_->mixer.set_speakers(speakers);
}

Speakers Client::speakers() const { return impl_->mixer.speakers(); }

void Client::set_listener(const Listener& listener) {
  const SpaceConverter& space = impl_->space;
  ListenerPose& pose = impl_->listener;
  pose.at = space.place(listener.at).value_or(pose.at);
  impl_->listener_jumped = impl_->listener_jumped || listener.jumped;
  const Vec3 ahead = listener.ahead ? space.direction(*listener.ahead) : Vec3{0, 1, 0};
  const Vec3 right = cross(ahead, listener.up ? space.direction(*listener.up) : Vec3{0, 0, 1});
  // A listener who looks along their up vector has no right vector, so the previous one is kept.
  const float size = length(right);
  if (!std::isnormal(size) || size <= 1e-12F || !std::isnormal(length(ahead))) return;
  pose.right = right * (1 / size);
  pose.ahead = ahead * (1 / length(ahead));
  pose.up = cross(pose.right, pose.ahead);
}

void Client::place_entity(EntityId entity, Vec3 at) {
  if (const Vec3 place = impl_->space.position(at); is_in_world(place))
    impl_->effects.place_entity(entity, place, /*jumped=*/false);
}

void Client::jump_entity(EntityId entity, Vec3 at) {
  if (const Vec3 place = impl_->space.position(at); is_in_world(place))
    impl_->effects.place_entity(entity, place, /*jumped=*/true);
}

void Client::remove_entity(EntityId entity) { impl_->effects.remove_entity(entity); }

Result<void> Client::predict(PredictionKey key, std::string_view name,
                             const SoundOptions& options) {
  const auto parsed = AssetName::parse(name);
  if (!parsed) return fail(parsed.error());
  const auto request = protocol::SoundRequest::from(options, impl_->space);
  if (!request)
    return fail(request.error().code, fmt::format("{}: {}", name, request.error().message));
  return impl_->effects.predict(key, *parsed, options, *request, impl_->listener.at);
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
  impl_->music.set_music_on(preferences.music.on);
  const auto gain = [](Preferences::Level level) {
    if (!level.on) return 0.0F;
    return std::isnan(level.volume) ? 1 : std::clamp(level.volume, 0.0F, 1.0F);
  };
  BusMixer& buses = impl_->mixer.buses();
  PlayerMix& mix = buses.player_mix();
  mix.set_volume(PlayerVolume::effects, gain(preferences.effects));
  mix.set_volume(PlayerVolume::dialogue, gain(preferences.dialogue.value_or(preferences.effects)));
  mix.set_volume(PlayerVolume::music, gain(preferences.music));
  mix.set_volume(PlayerVolume::performances, gain(preferences.performances));
  mix.set_night_mode(preferences.night_mode);
  buses.output().set_volume(gain(preferences.master));
}

void Client::set_bus_volume(Bus bus, float volume, Time over) {
  if (!std::isfinite(volume)) return;
  impl_->mixer.buses().set_volume(bus, std::clamp(volume, 0.0F, max_volume),
                                  to_frames(protocol::to_duration(over), impl_->mixer.rate()));
}

void Client::set_bus_paused(Bus bus, bool paused) {
  impl_->mixer.buses().set_paused(bus, paused);
  impl_->pause_music();
}

Result<void> Client::set_snapshot(std::string_view name, float amount, Time fade) {
  if (std::isnan(amount)) return fail(Errc::bad_argument, "a snapshot's amount must be a number");
  if (impl_->mixer.buses().set_snapshot(
          name, SnapshotOwner::client, std::clamp(amount, 0.0F, 1.0F),
          to_frames(protocol::to_duration(fade), impl_->mixer.rate())))
    return {};
  return fail(
      Errc::bad_argument,
      fmt::format("no snapshot is named '{:.64}'; describe it in MixSetup::snapshots", name));
}

BusMeter Client::meter(Bus bus) const { return impl_->mixer.buses().meter(bus); }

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
