#include "scene_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "song_offers.hpp"
#include "terminal.hpp"

namespace earshot::cli {
namespace {

using namespace std::chrono_literals;

/// After the scene, players who are behind get this long to hear its end.
constexpr Time longest_goodbye = 5s;
constexpr Time move_interval = 50ms, view_interval = 100ms;
constexpr std::size_t most_sights = 128;
/// Apart from those that scenes make, which count up from 1.
constexpr std::uint64_t visitors_bands = std::uint64_t{1} << 48;

std::uint64_t number_of(SoundId sound) {
  return std::uint64_t{sound.generation} << 32 | sound.slot;
}

float distance_to_wall(Vec3 from, const Sight& wall) {
  // Walls have no top or bottom.
  const Vec3 along{wall.to.x - wall.at.x, wall.to.y - wall.at.y, 0};
  const Vec3 offset{from.x - wall.at.x, from.y - wall.at.y, 0};
  const float share = dot(offset, along) / std::max(dot(along, along), 1e-6F);
  return length(offset - along * std::clamp(share, 0.0F, 1.0F));
}

/// A visitor sees the sounds that they are sent, and the players and walls in earshot.
bool is_in_view(const Sight& sight, Vec3 from, const Walls& walls) {
  const auto is_within = [&](float range) {
    return length(sight.at - from) <= range && walls.between(from, sight.at).audible;
  };
  if (sight.kind == Sight::Kind::wall) return distance_to_wall(from, sight) <= performers_range;
  if (sight.kind == Sight::Kind::player) return is_within(performers_range);
  const bool is_for_them = sight.fate <= Fate::sent || sight.fate == Fate::partly_heard ||
                           sight.fate == Fate::over_the_rate;
  // A client's report of an earlier moment may come after the player has walked away.
  return is_for_them && (sight.kind != Sight::Kind::sound || is_within(sight.range));
}

}  // namespace

Result<void> SceneServer::start(const Options& options, const Input& input, Stage::Hooks hooks) {
  watchers_ = options.watchers;
  std::random_device entropy;
  host_key_ = std::uniform_int_distribution<std::uint64_t>{1}(entropy);
  hooks.send = [this](PlayerId id, Delivery delivery, Packet packet) {
    network_->send(id, delivery, packet);
  };
  hooks.on_actor = [this](const Actor& actor) { note(actor); };
  hooks.on_order = [this](const Actor& actor, const Order& order) {
    if (visitors_.contains(actor.id)) send_order(actor.id, order);
  };
  hooks.on_dropped = [this](PlayerId id, const Error& why) {
    network_->disconnect(id, why.message);
    leave(id, why.message);
  };
  hooks.on_verdict = [this](const Verdict& verdict) {
    sounds_.try_emplace(number_of(verdict.sound), Heard{verdict.sound, verdict.name})
        .first->second.fates[verdict.player] = verdict.fate;
  };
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
              // The server drops a player who floods it, and does not know one whom the script has
              // yet to join, so errors need no answer.
              .on_packet =
                  [this](PlayerId id, Packet packet) {
                    (void)stage_->server().receive(id, packet, now());
                  },
              .on_leave = [this](PlayerId id) { leave(id, "left"); },
              .on_message = [this](PlayerId id, std::string_view text) { take(id, text); }})
      .map([&](EnetServer network) {
        network_ = std::make_unique<EnetServer>(std::move(network));
        began_ = Clock::now();
      });
}

Result<void> SceneServer::run(const std::function<bool()>& is_cut_short) {
  Result<void> ran;
  while (ran && !stage_->end() && !is_cut_short()) ran = step();
  const Time end = stage_->end().value_or(now());
  const bool was_cut_short = ran && !stage_->end();
  end_ = end;
  stage_->end_at(end);
  for (const auto& [id, visitor] : visitors_) send(id, SceneEnd{end, was_cut_short});
  for (const Time deadline = now() + longest_goodbye; !visitors_.empty() && now() < deadline;) {
    if (!ran || !step()) network_->poll(1ms);
  }
  stage_->disconnect_all();
  return ran;
}

Result<void> SceneServer::step() {
  auto advanced = stage_->advance_to(now());
  if (now() >= next_move_) move_visitors();
  if (now() >= next_view_) show_world();
  network_->poll(1ms);
  return advanced;
}

Result<PlayerId> SceneServer::identify(const std::string& name) {
  if (end_) return fail(Errc::disconnected, "the scene has ended");
  if (const auto actor = std::ranges::find(stage_->actors(), name, &Actor::name);
      actor != stage_->actors().end())
    return actor->id;
  const auto later = std::ranges::find(preview_.cast, name, &Actor::name);
  return later != preview_.cast.end() ? later->id : Actor::guest(name, ++guests_).id;
}

void SceneServer::join(PlayerId id, const std::string& given_name) {
  // Only guests can share a name, as two new studios do.
  std::string name = given_name;
  const auto is_taken = [&](const auto& each) { return each.second.name == name; };
  for (int number = 2; std::ranges::any_of(visitors_, is_taken); ++number)
    name = fmt::format("{} {}", given_name, number);
  Visitor& visitor = visitors_[id] = {name};
  visitor.sees_all = std::ranges::any_of(
      watchers_, [&](const std::string& watcher) { return watcher == name || watcher == "*"; });
  tell_(fmt::format("{} {} connected", format_time(now()), name));
  const Actor guest = Actor::guest(name, guests_);
  send(id, Welcome{preview_.rules, id == guest.id, preview_.uses_warcraft, id});
  const auto index = static_cast<std::size_t>(id);
  if (id == guest.id) {
    visitor.guest = guest;
    note(guest);
  } else if (index < stage_->actors().size() && stage_->actors()[index].pose.present) {
    note(stage_->actors()[index]);
  }
}

void SceneServer::note(const Actor& actor) {
  if (!visitors_.contains(actor.id)) return;
  send(actor.id, actor.pose);
  if (actor.pose.present) {
    stage_->connect(actor);
  } else {
    send(actor.id, SceneEnd{actor.pose.since});
  }
}

void SceneServer::send_order(PlayerId id, const Order& order) {
  if (const auto* const wanted = std::get_if<SongOrder>(&order))
    send(id, SongFingerprint{song_fingerprint(stage_->mounts(), wanted->song).value_or(0)});
  std::visit([&](const auto& each) { send(id, each); }, order);
}

void SceneServer::take(PlayerId id, std::string_view text) {
  const auto visitor = visitors_.find(id);
  const auto wish = read_wish(text);
  if (visitor == visitors_.end() || !wish) return;
  visitor->second.wants_view = true;
  if (wish->host_key == host_key_) visitor->second.sees_all = true;
  if (wish->place) visitor->second.wished_place = wish->place;
  if (!wish->band) return;
  visitor->second.band = *wish->band;
  const auto number = static_cast<std::uint64_t>(*wish->band) % visitors_bands;
  stage_->server().performances().set_band(
      id, number == 0 ? BandId{} : BandId{visitors_bands + number});
}

void SceneServer::leave(PlayerId id, std::string_view why) {
  if (const auto visitor = visitors_.extract(id))
    tell_(fmt::format("{} {}: {}", format_time(now()), visitor.mapped().name, why));
  stage_->disconnect(id);
  for (auto& [number, sound] : sounds_) sound.fates.erase(id);
}

void SceneServer::move_visitors() {
  next_move_ = now() + move_interval;
  for (auto& [id, visitor] : visitors_) {
    const std::optional<Vec3> place = std::exchange(visitor.wished_place, std::nullopt);
    if (!place || !stage_->server().place_of(id)) continue;
    if (!visitor.guest) {
      stage_->move(id, *place, move_interval);
      continue;
    }
    Pose& pose = visitor.guest->pose;
    pose.since = stage_->now();
    pose.place = pose.place.then(*place, pose.since, move_interval);
    stage_->server().place_player(id, *place);
    send(id, pose);
  }
}

std::vector<Sight> SceneServer::all_sights(PlayerId id, Vec3 from) {
  const Server& server = stage_->server();
  std::vector<Sight> sights;
  for (const Actor& actor : stage_->actors()) {
    const auto visitor = visitors_.find(actor.id);
    if (!actor.pose.present) continue;
    sights.push_back({.number = static_cast<std::uint64_t>(actor.id),
                      .name = actor.name,
                      .at = actor.pose.place.at(stage_->now()),
                      .facing = actor.pose.facing.at(stage_->now()),
                      .band = visitor != visitors_.end() ? visitor->second.band : BandId{}});
  }
  for (const auto& [other, visitor] : visitors_) {
    if (visitor.guest)
      sights.push_back({.number = static_cast<std::uint64_t>(other),
                        .name = visitor.name,
                        .at = visitor.guest->pose.place.to,
                        .band = visitor.band});
  }
  for (const auto& [number, sound] : sounds_) {
    const auto fate = sound.fates.find(id);
    const std::optional<Reach> reach = server.reach_of(sound.id);
    sights.push_back({.kind = reach ? Sight::Kind::sound : Sight::Kind::unplaced_sound,
                      .number = number,
                      .name = sound.name,
                      .at = reach ? reach->at : from,
                      .range = reach ? reach->range : 0,
                      .fate = fate != sound.fates.end() ? fate->second : Fate::out_of_range});
  }
  for (const auto& [number, wall] : stage_->walls().all())
    sights.push_back({.kind = Sight::Kind::wall, .at = wall.from, .to = wall.to});
  return sights;
}

std::vector<Sight> SceneServer::sights_for(PlayerId id, const Visitor& visitor) {
  const std::optional<Vec3> place = stage_->server().place_of(id);
  if (!place && !visitor.sees_all) return {};
  const Vec3 from = place.value_or(Vec3{});
  std::vector<Sight> sights = all_sights(id, from);
  std::erase_if(sights, [&](const Sight& each) {
    const bool is_self = each.kind == Sight::Kind::player && PlayerId{each.number} == id;
    return !visitor.sees_all && !is_self && !is_in_view(each, from, stage_->walls());
  });
  const auto last =
      sights.begin() + static_cast<std::ptrdiff_t>(std::min(sights.size(), most_sights));
  std::ranges::partial_sort(sights, last, {}, [&](const Sight& each) {
    return std::pair{each.kind != Sight::Kind::player, length(each.at - from)};
  });
  sights.erase(last, sights.end());
  return sights;
}

void SceneServer::show_world() {
  next_view_ = now() + view_interval;
  std::erase_if(sounds_,
                [this](const auto& each) { return !stage_->server().is_playing(each.second.id); });
  for (const auto& [id, visitor] : visitors_) {
    if (!visitor.wants_view) continue;
    for (const Sight& sight : sights_for(id, visitor)) send(id, sight);
    send(id, ViewEnd{});
  }
}

}  // namespace earshot::cli
