#pragma once

#include <map>

#include "input.hpp"
#include "seat.hpp"
#include "terminal.hpp"

namespace earshot::cli {

/// A whole game in one process: a stage, and seats for the listener and for those who perform. With
/// a trace, every player has one.
class Session {
 public:
  /// Ready for scene time 0, with the players who are there from the start already settled in.
  [[nodiscard]] static Result<std::unique_ptr<Session>> create(const Options& options,
                                                               const Input& input,
                                                               const Preview& preview,
                                                               Loading loading, Terminal& terminal);

  /// Brings the game up to the frames that have been rendered.
  [[nodiscard]] Result<void> update();
  /// Audio thread.
  void render(std::span<float> out) { listener_->render(out); }

  /// The scene time of the next frame that `render` gives.
  [[nodiscard]] Time heard_time() const {
    return listener_->client().heard_time().value_or(now() - lag_);
  }
  /// When the script ended, once it has.
  [[nodiscard]] std::optional<Time> end() const { return stage_->end(); }
  /// Whether the listener's clock is set, so that `heard_time` is exact.
  [[nodiscard]] bool is_hearing() const { return listener_->client().heard_time().has_value(); }
  void fade_out() { listener_->client().disconnect(); }
  /// Completes the trace. Nothing else may be rendering.
  [[nodiscard]] Result<void> finish();

 private:
  struct Place {
    std::unique_ptr<Seat> seat;
    std::optional<Actor> actor{};  // As the script last had it.
    bool connected = false;        // Until the client has heard the last of it.
  };

  Session(Options options, Terminal& terminal)
      : options_{std::move(options)}, terminal_{terminal} {}

  [[nodiscard]] Result<void> start(const Input& input, const Preview& preview, Loading loading);
  [[nodiscard]] Result<void> run_silently(Time until);
  [[nodiscard]] Time now() const { return began_ + to_time(listener_->frames(), output_rate); }
  [[nodiscard]] Place& place_of(const std::string& name);
  void note(const Actor& actor);
  void pass_on(const Actor& actor, const Order& order);
  void connect_if_present(Place& place);

  Options options_;
  Terminal& terminal_;
  ClientOptions client_options_;
  std::unique_ptr<Trace> trace_;
  std::unique_ptr<Stage> stage_;
  std::map<std::string, Place> places_;
  std::map<PlayerId, Seat*> seats_;
  std::set<std::string> performers_;
  Seat* listener_ = nullptr;
  Time began_{0};
  Time lag_{0};  // How far the listener was behind when last heard.
  std::int64_t others_frames_ = 0;
};

}  // namespace earshot::cli
