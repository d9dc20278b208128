#pragma once

#include <functional>
#include <map>
#include <set>

#include "earshot/server.hpp"
#include "scene/sound_facts.hpp"
#include "scene/sound_orders.hpp"

namespace earshot::apps {

/// The stage's side of the sounds that players play on their own clients. A client may be in
/// another process or not exist, so this works out by itself when each sound ends.
class LocalSounds {
 public:
  using SendOrder = std::function<void(PlayerId, const SoundOrder&)>;

  /// The references must outlive this. `now` is the stage's clock.
  LocalSounds(const Server& server, const Time& now, SendOrder send)
      : server_{server}, now_{now}, send_{std::move(send)} {}

  /// Returns the sound's number.
  std::uint64_t play(PlayerId player, PlayOrder order, SoundFacts facts);
  void steer(PlayerId player, SteerOrder order);
  void stop_all(PlayerId player, Bus bus, Time fade);
  void set_parameters(PlayerId player, std::optional<EntityId> entity,
                      std::vector<Parameter> parameters);
  /// Sets the time scale of one player, or with no player, the server's.
  void set_time_scale(std::optional<PlayerId> player, float scale);
  [[nodiscard]] bool is_playing(std::uint64_t number);

  /// Tells clients how the entities that carry their sounds have moved. Call it after each tick.
  void follow_entities();
  void forget(PlayerId player);

 private:
  struct Sound {
    PlayerId player{};
    SoundFacts facts;
    bool paused = false;
    Time begins{0}, stops = Time::max();
    double position = 0;  // In microseconds of the file.
    Move<float> pitch;
  };
  struct Followed {
    std::optional<Vec3> at{};
    std::set<PlayerId> by{};
  };

  void advance();
  [[nodiscard]] float scale_of(std::optional<PlayerId> player) const;

  const Server& server_;
  const Time& now_;
  SendOrder send_;
  std::map<std::uint64_t, Sound> sounds_;
  std::map<std::optional<PlayerId>, float> scales_;
  std::map<EntityId, Followed> followed_;
  std::uint64_t count_ = 0;
  Time advanced_to_{0}, followed_to_{0};
};

}  // namespace earshot::apps
