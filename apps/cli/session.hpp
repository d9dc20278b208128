#pragma once

#include <map>

#include "cli/captions.hpp"
#include "cli/listening.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "earshot/file_watcher.hpp"
#include "scene/loading/open_input.hpp"
#include "scene/simulated_client.hpp"

namespace earshot::apps::cli {

/// A whole game in one process: a stage, and a simulated client for the listener and for each
/// player who performs or reads a meter. With a trace, every player has a client.
class Session {
 public:
  /// The session starts at scene time 0, with the initial players connected and their clocks set.
  [[nodiscard]] static Result<std::unique_ptr<Session>> create(const Options& options,
                                                               const Input& input,
                                                               const Preview& preview,
                                                               Loading loading, Terminal& terminal);

  /// Brings the game up to the frames that have been rendered.
  [[nodiscard]] Result<void> update();
  /// Reloads the files that have been edited.
  void watch_files();
  /// Audio thread.
  void render(std::span<float> out) { listener_->render(out); }
  [[nodiscard]] int channels() const { return listening_.channels(); }

  /// The scene time of the next frame that `render` gives.
  [[nodiscard]] Time heard_time() const {
    return listener_->client().heard_time().value_or(now() - lag_);
  }
  /// When the script ended, once it has.
  [[nodiscard]] std::optional<Time> end() const { return stage_->end(); }
  /// Whether the listener's clock is set, so that `heard_time` is exact.
  [[nodiscard]] bool is_hearing() const { return listener_->client().heard_time().has_value(); }
  void fade_out() { listener_->client().disconnect(); }
  /// Completes the trace, and reads the last meters. Nothing else may be rendering.
  [[nodiscard]] Result<void> finish();

 private:
  struct Participant {
    std::unique_ptr<SimulatedClient> simulated;
    std::optional<Actor> actor{};  // The script's latest state of this player.
    bool connected = false;        // It stays set until the buffered audio has played out.
  };

  Session(Options options, const Mounts& mounts, Terminal& terminal)
      : options_{std::move(options)}, terminal_{terminal}, files_{mounts} {}

  [[nodiscard]] Result<void> start(const Input& input, const Preview& preview, Loading loading);
  [[nodiscard]] Result<void> run_silently(Time until);
  [[nodiscard]] Time now() const { return began_ + to_time(listener_->frames(), output_rate); }
  [[nodiscard]] Participant& participant_named(const std::string& name);
  void update_actor(const Actor& actor);
  void forward_order(const Actor& actor, const Order& order);
  void connect_if_present(Participant& participant);

  Options options_;
  Terminal& terminal_;
  FileWatcher files_;
  CaptionLog captions_{terminal_, options_.prints_captions};
  Listening listening_;
  ClientOptions client_options_;
  std::unique_ptr<Trace> trace_;
  std::unique_ptr<Stage> stage_;
  std::map<std::string, Participant> participants_;
  std::map<PlayerId, SimulatedClient*> clients_;
  std::set<std::string> need_clients_;
  bool reads_meters_ = false;
  SimulatedClient* listener_ = nullptr;
  Time began_{0};
  Time lag_{0};  // How far the listener was behind when last heard.
  std::int64_t others_frames_ = 0;
};

}  // namespace earshot::apps::cli
