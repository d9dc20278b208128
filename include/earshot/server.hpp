#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "earshot/effects.hpp"
#include "earshot/files.hpp"
#include "earshot/packet.hpp"

namespace earshot {

struct ServerOptions {
  /// Carries a packet to a player's `Client::receive`. Required. It must not call the server.
  std::function<void(PlayerId, Delivery, Packet)> send{};

  /// Where to read each sound's length from its header, once, on its first use. A one-shot whose
  /// length is unknown is tracked for `unknown_length`; clients still play all of it.
  Mounts mounts{};
  Time unknown_length = std::chrono::seconds{30};

  Space space{};
  /// Send clients the movement of entities that make sounds. Leave it off if the game's own
  /// netcode does that, and call `Client::place_entity`.
  bool replicate_entities = false;
  std::size_t max_sounds = 262'144;

  /// Told once of each file in `mounts` that is missing, unreadable or cut short.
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

  /// Moves time to `now` and sends each player what is new. Call it once a tick.
  void update(Time now);
  /// Takes a packet from a player's client. A bad one changes nothing.
  Result<void> receive(PlayerId player, Packet packet, Time now);

  /// Starts a connection. The player is brought up to date at the next update.
  Result<void> add_player(PlayerId player, Vec3 at = {});
  void remove_player(PlayerId player);
  /// The server uses this only to decide what to send. What is heard follows the client's listener.
  void place_player(PlayerId player, Vec3 at);

  /// Where the entity is at the next update. Clients interpolate from the one before.
  void place_entity(EntityId entity, Vec3 at);
  /// Moves it in a straight line, which costs clients one message.
  void glide_entity(EntityId entity, Vec3 to, Time duration);
  /// Ends its loops. Its one-shots finish where it last was.
  void remove_entity(EntityId entity);

  /// The name's index in the sound table, which saves looking it up for each play.
  [[nodiscard]] Result<SoundIndex> index(std::string_view name);
  /// Has every client load the sound now, or as it joins. This reveals the name to all.
  Result<SoundIndex> precache(std::string_view name);
  /// States a sound's length, so that the server need not read the file.
  Result<SoundIndex> set_length(std::string_view name, Time length);

  Result<SoundId> play(std::string_view name, const SoundOptions& options = {});
  Result<SoundId> play(SoundIndex index, const SoundOptions& options = {});
  void stop(SoundId sound, Time fade = Time{0});
  void set_volume(SoundId sound, float volume);
  void set_pitch(SoundId sound, float pitch);
  /// Moves a sound that was started `at` a point.
  void set_position(SoundId sound, Vec3 at);
  [[nodiscard]] bool is_playing(SoundId sound) const;

  /// Holds every sound where it is, except those on `Bus::interface`.
  void set_paused(bool paused);

 private:
  class Impl;
  explicit Server(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot
