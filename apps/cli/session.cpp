#include "session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earshot/warcraft3/midi.hpp"
#include "song_input.hpp"

namespace earshot::cli {
namespace {

/// Long enough for a client to have learnt its link, or to have reported on its last sounds.
constexpr Time settling_time = std::chrono::seconds{2};

Result<void> check_listener(const std::string& name, const Preview& preview) {
  const std::vector<Actor>& cast = preview.cast;
  if (name.empty() || !preview.ended || std::ranges::count(cast, name, &Actor::name) > 0) return {};
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min<std::size_t>(cast.size(), 20); ++i)
    names.push_back(cast[i].name);
  return fail(Errc::bad_argument, fmt::format("--as {}: {}", name,
                                              cast.empty() ? "nobody joins"
                                                           : fmt::format("no such player; try {}",
                                                                         fmt::join(names, ", "))));
}

}  // namespace

Result<std::unique_ptr<Session>> Session::create(const Options& options, const Input& input,
                                                 const Preview& preview, Loading loading,
                                                 Terminal& terminal) {
  std::unique_ptr<Session> session{new Session{options, terminal}};
  return check_listener(options.listener, preview)
      .and_then([&] { return session->start(input, preview, loading); })
      .map([&] { return std::move(session); });
}

Result<void> Session::start(const Input& input, const Preview& preview, Loading loading) {
  auto trace = Trace::open(options_.trace);
  if (!trace) return fail(trace.error());
  trace_ = std::move(*trace);
  const auto bank = open_bank(options_);
  if (!bank) return fail(bank.error());
  performers_ = preview.performers;

  Stage::Hooks hooks = terminal_.hooks();
  hooks.send = [this](PlayerId id, Delivery delivery, Packet packet) {
    seats_.at(id)->post(stage_->now(), delivery, packet);
  };
  hooks.on_actor = [this](const Actor& actor) { note(actor); };
  hooks.on_order = [this](const Actor& actor, const Order& order) { pass_on(actor, order); };
  hooks.trace = trace_.get();
  auto stage = Stage::create(input.make_script, input.mounts, {options_.seed, options_.edition},
                             std::move(hooks));
  if (!stage) return fail(stage.error());
  stage_ = std::move(*stage);
  if (options_.longest) stage_->end_at(*options_.longest);

  std::vector<Actor> cast = preview.cast;
  if (cast.empty() && options_.listener.empty()) cast.push_back(Actor::guest("listener", 0));
  if (options_.listener.empty()) options_.listener = cast.front().name;
  client_options_ = {
      .mounts = input.mounts,
      .rules = preview.rules,
      .loading = loading,
      .on_problem = [this](const Error& problem) { terminal_.report(problem); },
      .bank = *bank,
      .on_note =
          [this](const NoteEvent& event) {
            if (!trace_) return;
            const auto index = static_cast<std::size_t>(event.performer.value_or(PlayerId{}));
            trace_->note_key(event,
                             event.performer ? stage_->actors()[index].name : options_.listener,
                             heard_time());
          }};
  if (preview.uses_warcraft)
    client_options_.other_formats = warcraft3::midi_decoder(input.mounts, *bank);
  listener_ = place_of(options_.listener).seat.get();

  Time slowest = options_.link.latency;
  for (const Actor& actor : cast) {
    if (actor.pose.since > Time{0}) continue;
    note(actor);
    slowest = std::max(slowest, actor.latency.value_or(slowest));
  }
  began_ = -settling_time - slowest;
  return run_silently(Time{0});
}

Result<void> Session::run_silently(Time until) {
  for (Step discarded{}; now() < until; render(discarded)) {
    if (auto updated = update(); !updated) return updated;
  }
  return {};
}

Session::Place& Session::place_of(const std::string& name) {
  Place& place = places_[name];
  // A seed of its own name gives a player the same luck whoever else has a seat.
  std::uint64_t seed = options_.seed;
  for (const char letter : name) seed = seed * 131 + static_cast<unsigned char>(letter);
  if (place.seat) return place;
  place.seat = Seat::create(client_options_, options_.link, seed).value();
  // Nobody listens through the others, so they need load no notes.
  if (name != options_.listener)
    place.seat->client().set_preferences({.performances = {.on = false}});
  return place;
}

void Session::note(const Actor& actor) {
  if (actor.name != options_.listener && !trace_ && !performers_.contains(actor.name)) return;
  Place& place = place_of(actor.name);
  const bool joins = actor.pose.present && !(place.actor && place.actor->pose.present);
  if (joins) {
    LinkConditions link = options_.link;
    link.latency = actor.latency.value_or(link.latency);
    place.seat->set_link(link);
  }
  place.actor = actor;
  place.seat->add_pose(actor.pose);
  connect_if_present(place);
}

void Session::pass_on(const Actor& actor, const Order& order) {
  if (!is_performing(order) && !places_.contains(actor.name)) return;
  // The preview of a scene that is played in real time may not have come this far.
  if (performers_.insert(actor.name).second && !places_.contains(actor.name)) note(actor);
  place_of(actor.name).seat->add_order(order);
}

void Session::connect_if_present(Place& place) {
  if (!place.actor || !place.actor->pose.present || place.connected) return;
  place.connected = true;
  seats_[place.actor->id] = place.seat.get();
  stage_->connect(*place.actor);
}

Result<void> Session::update() {
  const std::int64_t frames = listener_->frames();
  const Time time = began_ + to_time(frames, output_rate);
  if (auto advanced = stage_->advance_to(time); !advanced) return advanced;

  Step discarded{};
  const std::int64_t steps = (frames - others_frames_) / step_frames;
  others_frames_ += steps * step_frames;
  for (auto& [name, place] : places_) {
    Seat& seat = *place.seat;
    for (std::int64_t step = 0; step < steps && &seat != listener_; ++step) seat.render(discarded);
    if (!place.actor) continue;
    seat.update(time,
                [&, id = place.actor->id](Packet packet, Delivery /*delivery*/, Time arrival) {
                  (void)stage_->server().receive(id, packet, arrival);
                });
    if (seat.take_departure()) place.connected = false;
    connect_if_present(place);
  }
  if (const auto heard = listener_->client().heard_time()) lag_ = time - *heard;
  return {};
}

Result<void> Session::finish() {
  if (!trace_) return {};
  stage_->end_at(stage_->now());
  return run_silently(now() + settling_time + 2 * lag_).and_then([this] {
    stage_->disconnect_all();
    return trace_->finish();
  });
}

}  // namespace earshot::cli
