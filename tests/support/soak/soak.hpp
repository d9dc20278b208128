#pragma once

#include <deque>
#include <random>
#include <thread>

#include "support/game.hpp"

namespace earshot::test {

/// A real network, which a soak's packets cross after its simulated links.
class SoakNetwork {
 public:
  using Receive = std::function<void(PlayerId, Packet)>;

  virtual ~SoakNetwork() = default;
  virtual void connect(PlayerId player) = 0;
  virtual void disconnect(PlayerId player) = 0;
  virtual void send_down(PlayerId player, Delivery delivery, Packet packet) = 0;
  virtual void send_up(PlayerId player, Delivery delivery, Packet packet) = 0;
  virtual void poll() = 0;

  Receive at_server, at_client;
};

/// A server and its players on bad links, doing everything at random.
class Soak {
 public:
  struct Setup {
    int players = 32;
    std::uint64_t seed = 1;
    bool in_real_time = false;       ///< With an audio thread, and clients that load on their own.
    SoakNetwork* network = nullptr;  ///< With one, time passes no faster than the clock's.
  };

  explicit Soak(const Setup& setup);

  void play_for(Time duration);
  /// Asks for nothing new, and then checks what each player hears against the server.
  void expect_agreement();
  /// Stops everything, and checks that nothing is left.
  void expect_silence();

  std::map<std::string, int> counts;  ///< Of what was done and what was checked.

 private:
  static constexpr int rate = 8000, loop_count = 12;
  static constexpr Time tick = 50ms;

  struct Seat {
    PlayerId id{};
    bool is_connected = false;
    Vec3 at{};
    LinkConditions link{};
    SimulatedLink down{{}, 0}, up{{}, 0};
    std::unique_ptr<Client> client{};
    Signal heard{};  // One ear of the last few ticks.
    int open_notes = 0;
    std::optional<Microphone> microphone{};
    Time talks_until{0}, stalled_until{0}, troubled_until{0};
    ClientSoundId hum{};
  };
  struct Loop {
    SoundId id{};
    std::optional<EntityId> on{};
  };
  using Loops = std::array<Loop, loop_count>;

  [[nodiscard]] int below(int count) { return static_cast<int>(random_() % count); }
  /// True about once in that time.
  [[nodiscard]] bool each(Time period, const char* what);
  [[nodiscard]] Vec3 somewhere();
  [[nodiscard]] Seat& someone() { return seats_[below(static_cast<int>(seats_.size()))]; }

  void connect(Seat& seat);
  void disconnect(Seat& seat);
  void end(Loop& loop);
  void stir_world();
  void stir_effects();
  void stir_music();
  void stir_performers();
  void stir_talkers();
  void stir_scores();
  void stir_local_sounds();
  void stir_files();
  void stir_links();
  void run(Seat& seat);
  void receive_down(PlayerId player, Packet packet);
  void receive_up(PlayerId player, Packet packet);
  void expect_score();
  void talk(Seat& seat) const;
  void expect_radio();
  void pass(Time duration);
  void expect_loops(const Seat& seat);
  void expect_musicians(const Seat& seat);
  void expect_music();

  Setup setup_;
  std::mt19937_64 random_;
  Time now_{0};
  std::uint64_t last_id_ = 0, last_key_ = 0;
  std::shared_ptr<MemoryFiles> files_;
  Mounts mounts_;
  std::deque<Seat> seats_;
  std::unique_ptr<Server> server_;
  Loops loops_{}, saved_loops_{};
  std::vector<std::uint8_t> save_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::jthread audio_thread_;
};

}  // namespace earshot::test
