#include "earshot/client.hpp"

#include <fmt/format.h>

#include "client/effect_player.hpp"
#include "client/live_instrument.hpp"
#include "client/local_songs.hpp"
#include "client/music_sources.hpp"
#include "client/playout_clock.hpp"
#include "client/server_time.hpp"
#include "client/show_player.hpp"

namespace earshot {
namespace {

Result<void> check(const ClientOptions& options) {
  using namespace std::chrono_literals;
  const PlaybackRules& rules = options.rules;
  const auto refuse = [](std::string_view why) { return fail(Errc::bad_argument, why); };
  // That rule searches all voices for each new sound.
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

class Client::Impl {
 public:
  /// What is forgotten when a connection ends.
  struct Link {
    protocol::ReceivedPackets received;
    std::optional<Time> newest;
    ServerTime server_time;
    HostClock host_clock;
    bool report_due = false;
    protocol::Sequence environment_sequence = 0;
    std::optional<std::pair<Time, Environment>> next_environment;
  };

  Impl(const ClientOptions& options, SpaceConverter converter)
      : mixer{mixer_options(options)},
        send{options.send},
        loading{options.loading},
        space{converter},
        problems{options.on_problem},
        library{options, problems},
        effects{options.rules, mixer, library},
        music{mixer, library, options.rules},
        sampler{mixer, options, problems},
        songs{sampler, options.loading},
        on_note{options.on_note},
        clock{options.buffer, to_time(mixer.longest_lead(), options.rate)},
        performance_link{options, space, mixer, {clock, link.server_time, link.host_clock}},
        streamer{performance_link, problems},
        live{sampler, streamer},
        shows{sampler, performance_link, effects, options.rules.curve} {
    bus_volumes.fill(1);
  }

  Result<void> take(const protocol::StatePacket& packet) {
    const Time sent = packet.context.time;
    const bool overtaken = packet.sequence < link.received.latest();
    if (overtaken && sent < link.newest.value_or(sent) - EffectPlayer::oldest_packet) return {};
    if (auto checked = effects.check(packet); !checked) return checked;

    const auto skipped = std::min<protocol::Sequence>(packet.sequence - link.received.latest() - 1,
                                                      protocol::history);
    if (!link.newest) music.begin_game();
    if (!overtaken) link.newest = sent;
    link.received.add(packet);
    link.report_due = true;
    clock.note_packet(sent, effects.take(packet), overtaken ? -1 : static_cast<int>(skipped));
    link.server_time.note_packet(packet.sequence, sent);
    for (const protocol::Message& message : packet.messages) {
      if (const auto* measured = std::get_if<protocol::LinkMeasured>(&message)) {
        if (measured->tick_ms > 0) clock.set_tick(std::chrono::milliseconds{measured->tick_ms});
        if (const auto trip = measured->round_trip)
          link.server_time.note_round_trip(packet.sequence, *trip);
      }
      if (const auto* setting = std::get_if<protocol::ClockSet>(&message))
        link.host_clock.take(*setting);
      const auto* environment = std::get_if<protocol::EnvironmentSet>(&message);
      if (environment != nullptr && packet.sequence > link.environment_sequence) {
        link.environment_sequence = packet.sequence;
        // A stream of changes must not keep putting off the first.
        link.next_environment = {link.next_environment ? link.next_environment->first : sent,
                                 environment->clamped()};
      }
    }
    return {};
  }
  Result<void> take(const protocol::PrecachePacket& packet) { return effects.precache(packet); }
  Result<void> take(const protocol::MusicPacket& packet) { return music.take(packet); }
  Result<void> take(const protocol::ParcelPacket& packet) {
    Result<void> outcome;
    performance_link.channel().take(packet, [&](const protocol::Parcel& parcel) {
      if (const auto* cue = std::get_if<protocol::Cue>(&parcel.piece)) {
        streamer.take(parcel.ticket, *cue);
        return true;
      }
      const Result<bool> taken = shows.take(parcel);
      if (!taken) outcome = fail(taken.error());
      return taken.value_or(true);
    });
    return outcome;
  }
  Result<void> take(const protocol::Notice& notice) {
    if (const auto* terms = std::get_if<protocol::Terms>(&notice)) performance_link.take(*terms);
    if (const auto* digest = std::get_if<protocol::Digest>(&notice)) performance_link.take(*digest);
    if (const auto* halt = std::get_if<protocol::Halt>(&notice)) streamer.take(*halt);
    return {};
  }
  static Result<void> take(protocol::StalePacket /*packet*/) { return {}; }

  void update() {
    const Time output = output_time();
    link.server_time.update(output);
    clock.update(output, std::max(sampler.next_output_time(), output), effects.is_idle());
    if (const auto offset = clock.offset()) mixer.set_shift(to_frames(*offset, mixer.rate()));
    if (const auto next = link.next_environment; next && next->first <= effects.steering_time()) {
      mixer.set_environment(next->second);
      link.next_environment.reset();
    }
    library.take_loads();
    effects.update(link.newest, ears, clock);
    for (const protocol::MusicAck& ack : music.update(music_delay())) {
      send(Delivery::reliable, protocol::write_packet(wire, ack));
    }
    library.update();
    sampler.library.update();
    songs.update();
    streamer.update();
    live.update();
    shows.update(ears);
    performance_link.flush();
    report();
    problems.tell_host();
    for (const NoteEvent& event : std::exchange(sampler.events, {})) {
      if (on_note) on_note(event);
    }
  }

  void report() {
    const auto fates = effects.take_fates();
    for (std::span rest{fates}; !rest.empty();) {
      const auto part = rest.first(std::min(rest.size(), protocol::FateReport::most_entries));
      send(Delivery::reliable,
           protocol::write_packet(wire, protocol::FateReport{{part.begin(), part.end()}}));
      rest = rest.subspan(part.size());
    }
    for (const protocol::LengthReport& length : effects.take_lengths())
      send(Delivery::reliable, protocol::write_packet(wire, length));
    if (!std::exchange(link.report_due, false)) return;
    const Time rounded = std::chrono::round<std::chrono::milliseconds>(
        std::clamp(delay(), Time{0}, protocol::longest_request));
    send(Delivery::unreliable,
         protocol::write_packet(
             wire, protocol::Report{link.received.latest(), link.received.received(), rounded,
                                    clock.wants_probes()}));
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
    if (!clock.offset()) return std::nullopt;
    return loading == Loading::threads ? clock.shortfall(std::chrono::milliseconds{65}) : Time{0};
  }
  [[nodiscard]] Time output_time() const { return to_time(mixer.output_frame(), mixer.rate()); }
  [[nodiscard]] Time delay() const {
    const std::optional<Time> offset = clock.offset();
    return offset ? link.server_time.lead() - *offset : Time{0};
  }

  Mixer mixer;
  std::function<void(Delivery, Packet)> send;
  Loading loading;
  SpaceConverter space;
  Problems problems;
  SoundLibrary library;
  EffectPlayer effects;
  MusicSources music;
  Sampler sampler;
  LocalSongs songs;
  std::function<void(const NoteEvent&)> on_note;
  PlayoutClock clock;
  Link link;
  PerformanceLink performance_link;
  SongStreamer streamer;
  LiveInstrument live;
  ShowPlayer shows;
  Preferences preferences;
  std::array<float, bus_count> bus_volumes{};
  WireWriter wire;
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
  const auto read = protocol::read_server_packet(packet, impl_->link.received);
  if (read) {
    impl_->performance_link.note_packet();
    return std::visit([this](const auto& each) { return impl_->take(each); }, *read);
  }
  // The answer carries this side's version, so that the server can say what is wrong too.
  impl_->link.report_due |= read.error().code == Errc::wrong_version;
  return fail(read.error());
}

void Client::update() { impl_->update(); }

void Client::disconnect() {
  impl_->mixer.release_all();
  impl_->mixer.set_environment({});
  impl_->effects.clear();
  impl_->music.end_game();
  impl_->shows.clear();
  impl_->streamer.reset();
  impl_->live.reset();
  impl_->performance_link.reset();
  impl_->clock.reset();
  impl_->link = {};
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
            impl_->link.host_clock.from_host(protocol::to_moment(time), impl_->link.newest);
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

SongPlayer Client::songs() { return SongPlayer{impl_->songs}; }

Performer Client::performer() { return Performer{impl_->streamer}; }

LivePlayer Client::live() { return LivePlayer{impl_->live}; }

Registry Client::musicians() { return Registry{impl_->performance_link, impl_->shows}; }

void Client::set_preferences(const Preferences& preferences) {
  impl_->sampler.performances_on = preferences.performances.on;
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
  // Music keeps its own count of frames, so it does its own pausing.
  if (bus == Bus::soundtrack || bus == Bus::movie) {
    impl_->music.set_paused(bus, paused);
  } else if (static_cast<std::size_t>(bus) < bus_count) {
    impl_->mixer.set_bus_paused(bus, paused);
  }
}

std::optional<Time> Client::heard_time() const {
  if (!impl_->clock.offset()) return std::nullopt;
  return impl_->link.host_clock.to_host(
      to_time(impl_->mixer.output_frame() + impl_->mixer.shift(), impl_->mixer.rate()));
}

std::optional<Time> Client::steering_time() const {
  if (!impl_->clock.offset()) return std::nullopt;
  return impl_->link.host_clock.to_host(impl_->effects.steering_time());
}

Time Client::delay() const { return impl_->delay(); }

ClientStats Client::stats() const {
  NoteStats notes = impl_->sampler.stats;
  notes.cache_bytes = impl_->sampler.library.bytes();
  notes.loading = impl_->sampler.library.loading();
  return {impl_->mixer.stats(), impl_->library.bytes(), impl_->library.open_streams(), notes};
}

}  // namespace earshot
