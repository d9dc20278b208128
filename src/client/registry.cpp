#include <fmt/format.h>

#include "client/show_player.hpp"

namespace earshot {
namespace {

/// A show is fresher than the registry, and is all there is where presence is off.
void note_show(Musician& musician, const protocol::ShowBegun& begun) {
  const protocol::Billing& billing = begun.billing;
  musician.player = billing.performer;
  musician.band = billing.band;
  musician.version = billing.version;
  musician.playing = {
      .title = billing.title,
      .live = billing.live,
      .began = billing.origin + billing.from,
      .length = billing.to - billing.from,
      .at = begun.own && musician.playing ? musician.playing->at : begun.spot.at.place(),
      .instance = begun.instance};
}

}  // namespace

Result<void> Registry::say_hello(const MusicianVersion& version) {
  if (version.text.size() > MusicianVersion::longest_text) {
    return fail(Errc::over_limit, fmt::format("a musician's version may be {} bytes long",
                                              MusicianVersion::longest_text));
  }
  link_->say_hello(version);
  return {};
}

void Registry::query(PlayerId player) { link_->request(protocol::Query{player}); }

std::vector<Musician> Registry::list() const {
  std::map<PlayerId, Musician> known = link_->musicians();
  shows_->for_each([&](const Show& show, bool has_ended) {
    if (!has_ended) note_show(known[show.begun().billing.performer], show.begun());
  });
  std::vector<Musician> all;
  all.reserve(known.size());
  for (auto& [id, musician] : known) all.push_back(link_->for_host(std::move(musician)));
  return all;
}

std::optional<Musician> Registry::find(PlayerId player) const {
  std::optional<Musician> found;
  if (const auto listed = link_->musicians().find(player); listed != link_->musicians().end())
    found = listed->second;
  shows_->for_each([&](const Show& show, bool has_ended) {
    if (!has_ended && show.begun().billing.performer == player)
      note_show(found ? *found : found.emplace(), show.begun());
  });
  if (const auto answer = link_->answers().find(player); !found && answer != link_->answers().end())
    found = answer->second;
  return found ? std::optional{link_->for_host(*found)} : std::nullopt;
}

void Registry::set_muted(PlayerId player, bool muted) {
  if (muted) {
    shows_->muted.insert(player);
  } else {
    shows_->muted.erase(player);
  }
}

bool Registry::is_muted(PlayerId player) const { return shows_->muted.contains(player); }

float Registry::level(PlayerId player) const {
  float level = 0;
  shows_->for_each([&](const Show& show, bool /*has_ended*/) {
    if (show.begun().billing.performer == player) level = std::hypot(level, show.level());
  });
  return level;
}

}  // namespace earshot
