#include "session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iostream>

namespace earshot::cli {
namespace {

/// Long enough for a client to have learnt its link.
constexpr Time settling_time = std::chrono::seconds{2};
/// Hears a scene that nobody joins. No script can use this id.
constexpr PlayerId bystander{UINT64_MAX};

Result<std::optional<Actor>> find_listener(const std::string& name, const Preview& preview) {
  const std::vector<Actor>& cast = preview.cast;
  if (name.empty()) return cast.empty() ? Actor{.id = bystander} : cast.front();
  if (const auto found = std::ranges::find(cast, name, &Actor::name); found != cast.end())
    return *found;
  if (!preview.ended) return std::nullopt;

  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min<std::size_t>(cast.size(), 20); ++i)
    names.push_back(cast[i].name);
  return fail(Errc::bad_argument, fmt::format("--as {}: {}", name,
                                              cast.empty() ? "nobody joins"
                                                           : fmt::format("no such player; try {}",
                                                                         fmt::join(names, ", "))));
}

}  // namespace

Result<std::unique_ptr<Session>> Session::create(const ListenOptions& options, const Input& input,
                                                 const Preview& preview, Loading loading,
                                                 Terminal& terminal) {
  std::unique_ptr<Session> session{new Session{options, terminal}};
  return session->start(input, preview, loading).map([&] { return std::move(session); });
}

Session::Session(const ListenOptions& options, Terminal& terminal)
    : options_{options},
      terminal_{terminal},
      down_{options.link, 2 * options.seed},
      up_{options.link, 2 * options.seed + 1} {}

Result<void> Session::start(const Input& input, const Preview& preview, Loading loading) {
  const auto listener = find_listener(options_.listener, preview);
  if (!listener) return fail(listener.error());
  const auto report = [this](const Error& problem) { terminal_.report(problem); };

  auto stage =
      Stage::create(input.make_script, input.mounts,
                    {.send = [this](PlayerId, Delivery delivery,
                                    Packet packet) { down_.send(stage_->now(), delivery, packet); },
                     .on_problem = report,
                     .on_actor = [this](const Actor& actor) { note(actor); },
                     .print =
                         [this](std::string_view line) {
                           terminal_.clear_progress();
                           std::cout << line << '\n' << std::flush;
                         }});
  if (!stage) return fail(stage.error());
  stage_ = std::move(*stage);
  if (options_.longest) stage_->end_at(*options_.longest);

  auto client = Client::create(
      {.send = [this](Delivery delivery, Packet packet) { up_.send(now(), delivery, packet); },
       .mounts = input.mounts,
       .rules = preview.rules,
       .rate = output_rate,
       .loading = loading,
       .on_problem = report});
  if (!client) return fail(client.error());
  client_ = std::make_unique<Client>(std::move(*client));

  const std::optional<Actor>& actor = *listener;
  if (!actor) return {};
  options_.listener = actor->name;
  if (actor->pose.since > Time{0}) return {};
  began_ = -settling_time - actor->latency.value_or(options_.link.latency);
  poses_.push_back(*actor);
  connect(*actor);
  for (std::array<float, 2 * std::size_t{step_frames}> silence{}; now() < Time{0};
       render(silence)) {
    if (auto updated = update(); !updated) return updated;
  }
  return {};
}

void Session::note(const Actor& actor) {
  if (actor.name != options_.listener) return;
  poses_.push_back(actor);
  if (!actor.present) stage_->server().remove_player(actor.id);
  if (actor.present && !player_) connect(actor);
}

void Session::connect(const Actor& actor) {
  LinkConditions link = options_.link;
  link.latency = actor.latency.value_or(link.latency);
  down_.set_conditions(link);
  up_.set_conditions(link);
  player_ = actor.id;
  (void)stage_->server().add_player(actor.id, actor.pose.place.at(stage_->now()));
}

Result<void> Session::update() {
  const Time time = now();
  if (auto advanced = stage_->advance_to(time); !advanced) return advanced;
  down_.deliver(time, [&](Packet packet, Time /*arrival*/) {
    if (const auto taken = client_->receive(packet); !taken) terminal_.report(taken.error());
  });
  client_->update();
  if (const auto heard = client_->heard_time()) lag_ = time - *heard;
  follow_poses();
  up_.deliver(time, [&](Packet packet, Time arrival) {
    if (player_) (void)stage_->server().receive(*player_, packet, arrival);
  });
  return {};
}

Time Session::heard_time() const { return client_->heard_time().value_or(now() - lag_); }

void Session::follow_poses() {
  const Time time = heard_time() + to_time(step_frames, output_rate);
  while (poses_.size() > 1 && poses_[1].pose.since <= time) {
    const bool was_present = poses_.front().present;
    poses_.pop_front();
    const Actor& actor = poses_.front();
    if (was_present && !actor.present) {
      // Only now has the player heard all that happened before they left.
      client_->disconnect();
      down_.deliver(Time::max(), [](Packet, Time) {});
      up_.deliver(Time::max(), [](Packet, Time) {});
      player_.reset();
    }
    if (actor.present && !player_) connect(actor);
  }
  if (!poses_.empty()) client_->set_listener(poses_.front().pose.listener(time));
}

}  // namespace earshot::cli
