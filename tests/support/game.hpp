#pragma once

#include <deque>

#include "earshot/client.hpp"
#include "earshot/server.hpp"
#include "earshot/simulated_link.hpp"
#include "support/memory_files.hpp"
#include "support/signal.hpp"

namespace earshot::test {

using namespace std::chrono_literals;

struct PlayerSetup {
  Vec3 at{};
  LinkConditions link{};
  ClientOptions client{.loading = Loading::in_step};
  double drift = 0;  ///< How much faster than the server's clock the sound card runs.
  int channels = 0;  ///< The device's. 0: those of the first speakers.
};

/// A client behind a simulated link, and all that it has played.
class Player {
 public:
  Player(PlayerId number, const PlayerSetup& setup, std::uint64_t seed);

  /// What was heard between two server times, given the delay at the player's first packet.
  [[nodiscard]] View left(Time from, Time to) const { return channel(0, from, to); }
  [[nodiscard]] View right(Time from, Time to) const { return channel(1, from, to); }
  /// The same for any of the device's channels.
  [[nodiscard]] View channel(int index, Time from, Time to) const {
    return part(channels_.at(index), from, to);
  }
  /// Takes the present delay as the one that `left` and `right` allow for.
  void realign();

  /// What was played from one true time to another, with no allowance for the delay.
  [[nodiscard]] View left_by_the_clock(Time from, Time to) const {
    const auto frame = [this](Time time) {
      return std::llround(static_cast<double>(to_frames(time - joined_, rate_)) * (1 + drift_));
    };
    return View{channels_[0]}.subspan(frame(from), frame(to) - frame(from));
  }
  /// The device plays silence for this long, without asking the client for any.
  void stall_audio(Time length) { audio_stalled_until_ = clock() + length; }
  /// The same, and the game does not update either.
  void freeze(Time length) { frozen_until_ = audio_stalled_until_ = clock() + length; }
  void set_link(const LinkConditions& link) {
    down.set_conditions(link);
    up.set_conditions(link);
  }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] bool was_told(std::string_view name) const;

  PlayerId id;
  std::unique_ptr<Client> client;
  SimulatedLink down, up;
  std::vector<Error> problems;
  std::vector<Blob> packets;  ///< All that the server sent, lost or not.
  int block = 256;            ///< Frames for each call to `render`.
  Time frame_length{0};       ///< Between the client's updates. 0: one before each block.
  Time next_frame{0};         ///< Set it to give those updates a phase.

 private:
  friend class Game;
  [[nodiscard]] View part(const Signal& ear, Time from, Time to) const;
  void render_block();
  /// The true time, by the frames that it has played.
  [[nodiscard]] Time clock() const {
    return joined_ +
           std::chrono::round<Time>(to_time(std::ssize(channels_[0]), rate_) / (1 + drift_));
  }

  int rate_;
  double drift_;
  Time joined_{0}, updated_{0};
  Time audio_stalled_until_ = Time::min(), frozen_until_ = Time::min();
  std::optional<std::int64_t> first_frame_;  // The server's frame at the first sample.
  std::vector<Signal> channels_;
};

/// A server and its players on a simulated clock. Every block that a client renders is checked
/// for allocations and for samples that are not finite.
class Game {
 public:
  /// A server that `has_run` before `start` knows its tick.
  explicit Game(ServerOptions options = {}, Time start = 0s, bool has_run = true);

  Player& join(const PlayerSetup& setup = {});
  /// The player is removed, and their client runs no more.
  void leave(Player& player) const;
  /// Ends the connection on both sides, and starts another.
  void reconnect(Player& player, Vec3 at = {}) const;
  /// Carries out what was asked, at the present time, and lets `duration` pass.
  void wait(Time duration);
  /// Lets time pass a millisecond at a time, with the server ticking only when it is due to.
  void pass(Time duration);
  /// Plays a sound that must be accepted.
  SoundId play(const std::string& name, const SoundOptions& options = {}) const;
  [[nodiscard]] Time now() const { return now_; }
  /// What the server is told.
  [[nodiscard]] Time host_time() const { return now_ - clock_behind; }

  std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>();
  std::unique_ptr<Server> server;
  std::vector<Error> problems;
  Time tick = 50ms, clock_behind{0};
  std::uint64_t seed = 1;

 private:
  void run(Player& player, Time until);
  void update(Player& player, Time now);

  Time now_, next_tick_ = Time::min();
  std::optional<Time> arrival_;  // Of the packet that the server is taking.
  std::deque<Player> players_;
};

}  // namespace earshot::test
