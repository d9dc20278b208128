#pragma once

#include <atomic>
#include <deque>
#include <memory>

#include "input.hpp"
#include "terminal.hpp"

namespace earshot::cli {

inline constexpr int output_rate = 48'000;

/// A whole game in one process: a stage, and one player's client behind a simulated link.
class Session {
 public:
  /// Offline, the mixer's own block: the listener is then moved as often as it can matter.
  static constexpr int step_frames = 256;

  /// Ready for scene time 0, with a player who is there from the start already settled in.
  [[nodiscard]] static Result<std::unique_ptr<Session>> create(const ListenOptions& options,
                                                               const Input& input,
                                                               const Preview& preview,
                                                               Loading loading, Terminal& terminal);

  /// Brings the game up to the frames that have been rendered.
  [[nodiscard]] Result<void> update();
  /// Audio thread.
  void render(std::span<float> out) {
    client_->render(out);
    frames_ += std::ssize(out) / 2;
  }

  /// The scene time of the next frame that `render` gives.
  [[nodiscard]] Time heard_time() const;
  /// When the script ended, once it has.
  [[nodiscard]] std::optional<Time> end() const { return stage_->end(); }
  /// Whether the player's clock is set, so that `heard_time` is exact.
  [[nodiscard]] bool is_hearing() const { return client_->heard_time().has_value(); }
  void fade_out() { client_->disconnect(); }

 private:
  Session(const ListenOptions& options, Terminal& terminal);

  [[nodiscard]] Result<void> start(const Input& input, const Preview& preview, Loading loading);
  [[nodiscard]] Time now() const { return began_ + to_time(frames_, output_rate); }
  void note(const Actor& actor);
  void connect(const Actor& actor);
  void follow_poses();

  ListenOptions options_;
  Terminal& terminal_;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<Client> client_;
  SimulatedLink down_, up_;
  std::optional<PlayerId> player_;  // While connected.
  std::deque<Actor> poses_;  // The client plays in the past, so its listener follows these late.
  Time began_{0};
  Time lag_{0};  // How far the player was behind when last heard.
  std::atomic<std::int64_t> frames_{0};
};

}  // namespace earshot::cli
