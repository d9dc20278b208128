#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "earshot/effects.hpp"
#include "earshot/environment.hpp"
#include "earshot/files.hpp"
#include "earshot/packet.hpp"
#include "earshot/performances.hpp"
#include "earshot/soundtrack.hpp"

namespace earshot {

/// How well a player hears a point.
struct Hearing {
  bool audible = true;    ///< If not, the player is sent nothing about the sound.
  float volume = 1;       ///< From 0 to 1.
  float cutoff = 20'000;  ///< Of a low-pass, in Hz. From 20,000 up there is none.
};

/// One change in what became of a sound for a player.
struct Verdict {
  SoundId sound;
  std::string name;
  Time began{0};
  PlayerId player{};
  Fate fate{};
};

/// Where a sound is heard, in the host's space.
struct Reach {
  Vec3 at{};
  float min_distance = 0, range = 0;
};

struct PlayerStats {
  std::uint64_t bytes_sent = 0;  ///< Since the player was added, without the transport's headers.
  double bytes_per_second = 0;   ///< Over the last whole second.
  std::size_t sounds = 0;        ///< In earshot now.
  Time round_trip{0};
  Time delay{0};  ///< As the client reports it.
  /// The bytes a second that the player is held to, by their link or by the host. 0: no limit.
  double rate_limit = 0;
  std::uint64_t sounds_left_out = 0;  ///< To keep within that, since the player was added.
};

/// How much a player who leaves has heard, which is where their music goes on from.
enum class Departure {
  cut_off,    ///< What was still on its way to their ears is lost.
  heard_out,  ///< Their client plays on until it has heard this moment.
};

/// Unless it says otherwise, a callback runs at the end of `update` or `receive` and may call the
/// server, other than those two, `save` and `restore`. A call that a callback may not make changes
/// nothing: it fails with `Errc::not_allowed`, and `on_problem` is told once.
struct ServerOptions {
  /// Carries a packet to a player's `Client::receive`. Required. It must not call the server.
  std::function<void(PlayerId, Delivery, Packet)> send{};

  /// Where to read each sound's length from its header, on its first use. A one-shot whose length
  /// is unknown counts as ended after `unknown_length`. Clients still play all of it, and it can be
  /// steered, paused and stopped for as long as they do.
  Mounts mounts{};
  Time unknown_length = std::chrono::seconds{30};

  Space space{};
  /// Send clients the movement of entities that make sounds. Switch it off if the game's own
  /// netcode does that and calls `Client::place_entity`.
  bool replicate_entities = true;
  /// Set it if the host does not call `Server::place_entity`. A sound on an entity with no place is
  /// then sent to players at any distance. Otherwise it waits for a place.
  bool only_clients_know_places = false;
  std::size_t max_sounds = 262'144;
  /// The most that each player is sent, until `Server::set_max_rate`. 0: what their link carries.
  double max_bytes_per_second = 0;
  SoundtrackRules soundtrack{};
  PerformanceRules performances{};

  /// Can this player, at the first place, hear a sound at the second? It is asked as a sound comes
  /// into range and then at each `hearing_interval`. It must not call the server.
  std::function<Hearing(PlayerId, Vec3, Vec3)> hearing{};
  Time hearing_interval = std::chrono::milliseconds{200};

  /// A client that acknowledges nothing for this long is dropped.
  Time timeout = std::chrono::seconds{60};
  /// The server has removed a player whose client floods it, does not answer, or speaks another
  /// version. Close their connection.
  std::function<void(PlayerId, const Error&)> on_player_dropped =
      [](PlayerId /*player*/, const Error& why) { print_problem(why); };
  /// A sound has reached its end or its stop, or was replaced.
  std::function<void(SoundId)> on_sound_ended{};
  /// Says who heard each sound and why the others did not. It is for debugging: with it set, each
  /// new sound is weighed against every player, and clients report on each.
  std::function<void(const Verdict&)> on_verdict{};
  /// Told once of each file in `mounts` that is missing, unreadable or cut short, at its first use,
  /// and of each name that waits for an entity's place. It must not call the server.
  std::function<void(const Error&)> on_problem = print_problem;
};

/// Decides who hears what, and tells their clients. It owns no socket, clock or thread.
///
/// Call it from one thread at a time. Everything that is asked between two updates happens at the
/// time given to the second. Steering calls ignore stale handles and numbers that are not finite.
class Server {
 public:
  [[nodiscard]] static Result<Server> create(ServerOptions options);
  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server();

  /// Moves time to `now` and sends each player what is new. Call it once a tick. If `now` goes
  /// back, as with a new level, sounds carry on and the earlier time counts as the next tick.
  void update(Time now);
  /// Takes a packet from a player's client. A bad one harms nobody else. Call it as packets arrive:
  /// it sends live notes on to other players at once.
  Result<void> receive(PlayerId player, Packet packet, Time now);

  /// Starts a connection. The player is brought up to date at the next update.
  Result<void> add_player(PlayerId player, Vec3 at = {});
  /// Any music of theirs is kept, until `Soundtrack::forget`.
  void remove_player(PlayerId player, Departure departure = Departure::cut_off);
  /// The server uses this only to decide what to send. What is heard follows the client's listener.
  void place_player(PlayerId player, Vec3 at);
  /// The player hears sounds on this entity with no place, and no other sound can steal their
  /// voices.
  void set_player_entity(PlayerId player, std::optional<EntityId> entity);
  void set_environment(PlayerId player, const Environment& environment);
  /// Caps what the player is sent, at no less than 500 bytes a second. 0 lifts the cap.
  void set_max_rate(PlayerId player, double bytes_per_second);
  /// The player hears the effects and performers of this instance only. Their own entity goes
  /// along.
  void set_instance(PlayerId player, InstanceId instance);
  /// The sounds on the entity go along, unless they were given an instance of their own.
  void set_instance(EntityId entity, InstanceId instance);
  void set_instance(SoundId sound, InstanceId instance);
  /// Empty if the player is not connected.
  [[nodiscard]] std::optional<PlayerStats> stats(PlayerId player) const;

  /// As it was last placed, or where its glide had got to at the last update. Empty if unknown.
  [[nodiscard]] std::optional<Vec3> place_of(PlayerId player) const;
  [[nodiscard]] std::optional<Vec3> place_of(EntityId entity) const;

  /// Where the entity is at the next update. Clients interpolate from the one before, unless
  /// that would be faster than sound.
  void place_entity(EntityId entity, Vec3 at);
  /// Moves it in a straight line, which costs clients one message. With no duration it jumps.
  void glide_entity(EntityId entity, Vec3 to, Time duration);
  /// Ends its loops. Its one-shots finish where it last was.
  void remove_entity(EntityId entity);
  /// For `Audience::owner` and `EntityEvent::owner_only`.
  void set_owner(EntityId entity, std::optional<PlayerId> owner);

  /// For a host with entity snapshots. The event lasts from the next update to the one after.
  /// A `save` in between does not end it.
  void raise_event(EntityId entity, SnapshotSound event);
  /// What to put in this player's snapshot of the entity, for `Client::play_event`. If that is an
  /// event, the player is sent its sound's name.
  [[nodiscard]] SnapshotSound event_for(PlayerId player, EntityId entity, bool selected = false);

  /// The name's index in the sound table, which saves looking it up for each play.
  [[nodiscard]] Result<SoundIndex> index(std::string_view name);
  /// Has every client load the sound now, or as it joins. This reveals the name to all.
  Result<SoundIndex> precache(std::string_view name);
  /// Undoes `precache`: clients free the sound once it is not playing.
  void unload(SoundIndex index);
  /// States a sound's length, so that the server need not read the file.
  Result<SoundIndex> set_length(std::string_view name, Time length);

  Result<SoundId> play(std::string_view name, const SoundOptions& options = {});
  Result<SoundId> play(SoundIndex index, const SoundOptions& options = {});
  void stop(SoundId sound, Time fade = Time{0});
  void set_volume(SoundId sound, float volume);
  void set_pitch(SoundId sound, float pitch);
  /// Moves a sound that was started `at` a point.
  void set_position(SoundId sound, Vec3 at);
  /// Turns a sound that was started with a cone.
  void set_direction(SoundId sound, Vec3 direction);
  [[nodiscard]] bool is_playing(SoundId sound) const;
  /// As of the last update. Empty if the sound is over or has no place.
  [[nodiscard]] std::optional<Reach> reach_of(SoundId sound) const;
  /// Silences a sound that the player's client predicted and the server will not play.
  void cancel(Prediction prediction);

  [[nodiscard]] Soundtrack soundtrack();
  [[nodiscard]] Performances performances();

  /// Updates to `now`, and returns the running effects, the entities and every player's music.
  /// It asks nothing of the clients.
  [[nodiscard]] std::vector<std::uint8_t> save(Time now);
  /// Replaces all of those, and updates to `now`, which may be on another clock than the save's.
  /// The `SoundId`s of the saved effects work again. On failure nothing changes.
  Result<void> restore(std::span<const std::uint8_t> save, Time now);

  /// Holds every effect where it is, except those on `Bus::interface`. Music plays on.
  void set_paused(bool paused);

 private:
  class Impl;
  explicit Server(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot
