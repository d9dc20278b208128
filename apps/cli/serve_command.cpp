#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "earshot/enet.hpp"
#include "input.hpp"
#include "scene_messages.hpp"
#include "song_input.hpp"
#include "terminal.hpp"

namespace earshot::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// After the scene, players who are behind get this long to hear its end.
constexpr Time longest_goodbye = 5s;

/// Runs a stage in real time, for players in other processes.
class SceneServer {
 public:
  SceneServer(Preview preview, Terminal& terminal)
      : preview_{std::move(preview)}, terminal_{terminal} {}

  Result<void> start(const Options& options, const Input& input, Trace* trace) {
    Stage::Hooks hooks = terminal_.hooks();
    hooks.send = [this](PlayerId id, Delivery delivery, Packet packet) {
      network_->send(id, delivery, packet);
    };
    hooks.on_actor = [this](const Actor& actor) { note(actor); };
    hooks.on_order = [this](const Actor& actor, const Order& order) {
      if (players_.contains(actor.id))
        std::visit([&](const auto& each) { send(actor.id, each); }, order);
    };
    hooks.on_dropped = [this](PlayerId id, const Error& why) {
      network_->disconnect(id, why.message);
      leave(id, why.message);
    };
    hooks.trace = trace;
    auto stage = Stage::create(input.make_script, input.mounts, {options.seed, options.edition},
                               std::move(hooks));
    if (!stage) return fail(stage.error());
    stage_ = std::move(*stage);
    if (options.longest) stage_->end_at(*options.longest);

    return EnetServer::listen(
               {.address = options.address,
                .port = options.port,
                .max_players = 1024,
                .identify = [this](const std::string& name) { return identify(name); },
                .on_join = [this](PlayerId id, const std::string& name) { join(id, name); },
                .on_packet = [this](PlayerId id, Packet packet) { receive(id, packet); },
                .on_leave = [this](PlayerId id) { leave(id, "left"); }})
        .map([&](EnetServer network) {
          network_ = std::make_unique<EnetServer>(std::move(network));
          std::cout << fmt::format("listening on {}:{}\n", options.address, network_->port())
                    << std::flush;
          began_ = Clock::now();
        });
  }

  Result<void> run() {
    Result<void> ran;
    while (ran && !stage_->end() && !was_interrupted()) ran = step();
    end_ = stage_->end().value_or(now());
    stage_->end_at(*end_);
    for (const auto& [id, name] : players_) send(id, SceneEnd{*end_});
    for (const Time deadline = now() + longest_goodbye; !players_.empty() && now() < deadline;) {
      if (!ran || !step()) network_->poll(1ms);
    }
    stage_->disconnect_all();
    return ran;
  }

 private:
  [[nodiscard]] Time now() const { return std::chrono::duration_cast<Time>(Clock::now() - began_); }
  void send(PlayerId id, const SceneMessage& message) {
    network_->send_message(id, write_message(message));
  }

  Result<void> step() {
    auto advanced = stage_->advance_to(now());
    network_->poll(1ms);
    return advanced;
  }

  Result<PlayerId> identify(const std::string& name) {
    if (end_) return fail(Errc::disconnected, "the scene has ended");
    for (const auto& [id, taken] : players_) {
      if (taken == name) return id;
    }
    if (const auto actor = std::ranges::find(stage_->actors(), name, &Actor::name);
        actor != stage_->actors().end())
      return actor->id;
    const auto later = std::ranges::find(preview_.cast, name, &Actor::name);
    return later != preview_.cast.end() ? later->id : Actor::guest(name, ++guests_).id;
  }

  void join(PlayerId id, const std::string& name) {
    players_[id] = name;
    terminal_.tell(fmt::format("{} {} connected", format_time(now()), name));
    const bool is_guest = id == Actor::guest(name, guests_).id;
    send(id, Welcome{preview_.rules, is_guest, preview_.uses_warcraft});
    const auto index = static_cast<std::size_t>(id);
    if (is_guest) {
      note(Actor::guest(name, guests_));
    } else if (index < stage_->actors().size() && stage_->actors()[index].pose.present) {
      note(stage_->actors()[index]);
    }
  }

  void note(const Actor& actor) {
    if (!players_.contains(actor.id)) return;
    send(actor.id, actor.pose);
    if (actor.pose.present) {
      stage_->connect(actor);
    } else {
      send(actor.id, SceneEnd{actor.pose.since});
    }
  }

  void receive(PlayerId id, Packet packet) {
    // The server bounds what a connected player sends. One who waits for their cue has nothing to
    // say.
    (void)stage_->server().receive(id, packet, now());
  }

  void leave(PlayerId id, std::string_view why) {
    if (const auto player = players_.extract(id))
      terminal_.tell(fmt::format("{} {}: {}", format_time(now()), player.mapped(), why));
    stage_->disconnect(id);
  }

  Preview preview_;
  Terminal& terminal_;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<EnetServer> network_;
  std::map<PlayerId, std::string> players_;
  std::uint64_t guests_ = 0;
  Clock::time_point began_;
  std::optional<Time> end_;
};

}  // namespace

Result<Outcome> serve(const Options& options) {
  if (is_song_file(options.input)) {
    return fail(
        Errc::bad_argument,
        fmt::format("{} is a song; to serve it, write a scene in which a player performs it",
                    options.input.string()));
  }
  const auto input = open_input(options);
  if (!input) return fail(input.error());
  auto seen = preview_opening(options, *input);
  if (!seen) return fail(seen.error());
  const auto trace = Trace::open(options.trace);
  if (!trace) return fail(trace.error());

  Terminal terminal;
  SceneServer server{std::move(*seen), terminal};
  catch_interrupts();
  return server.start(options, *input, trace->get())
      .and_then([&] { return server.run(); })
      .and_then([&] { return *trace ? (*trace)->finish() : Result<void>{}; })
      .map([&] { return terminal.outcome(); });
}

}  // namespace earshot::cli
