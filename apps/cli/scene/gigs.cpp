#include "scene/gigs.hpp"

#include <set>

namespace earshot::cli {
namespace {

using namespace std::chrono_literals;

/// For a member who is connected but not ready, as one who lacks the song never is.
constexpr Time longest_wait = 3s;
/// A song starts no later than this after it is asked to.
constexpr Time longest_start = 5s;

}  // namespace

BandId Gigs::open(Seconds length) {
  return gigs_.emplace(BandId{++count_}, Gig{length}).first->first;
}

void Gigs::add(BandId gig, PlayerId player, const SongOrder& order, Time now) {
  const auto found = gigs_.find(gig);
  if (found == gigs_.end()) return;
  if (!order.with_band) found->second.began = now;
  parts_[player] = {gig, order};
  note_connection(player, now);
}

void Gigs::note_connection(PlayerId player, Time now) {
  const auto part = parts_.find(player);
  if (part == parts_.end()) return;
  auto [gig, order] = part->second;
  if (!order.with_band) order.from += now - gigs_.at(gig).began.value_or(now);
  server_.performances().set_band(player, order.with_band ? gig : BandId{});
  tell_(player, order);
}

void Gigs::stop(BandId gig, std::optional<PlayerId> player) {
  std::erase_if(parts_, [&](const auto& each) {
    if (each.second.gig != gig || each.first != player.value_or(each.first)) return false;
    server_.performances().stop(each.first);
    tell_(each.first, StopOrder{});
    return true;
  });
  if (!player) gigs_.erase(gig);
}

void Gigs::update(Time now) {
  struct Tally {
    int ready = 0, unready = 0;
  };
  std::map<BandId, Tally> bands;
  std::set<BandId> manned;
  for (const auto& [player, part] : parts_) {
    manned.insert(part.gig);
    if (!part.order.with_band || !server_.stats(player)) continue;
    const auto musician = server_.performances().find(player);
    ++(musician && musician->ready ? bands[part.gig].ready : bands[part.gig].unready);
  }
  for (const auto& [id, tally] : bands) {
    Gig& gig = gigs_.at(id);
    if (tally.ready == 0) continue;
    gig.first_ready = gig.first_ready.value_or(now);
    if (!gig.began && tally.unready > 0 && gig.first_ready > now - longest_wait) continue;
    gig.began = gig.began.value_or(now);
    server_.performances().start_band(id);
  }
  std::erase_if(gigs_, [&](const auto& each) {
    if (!manned.contains(each.first)) return true;
    const Gig& gig = each.second;
    if (now - gig.began.value_or(now) < gig.length + longest_start) return false;
    std::erase_if(parts_, [&](const auto& part) { return part.second.gig == each.first; });
    return true;
  });
}

}  // namespace earshot::cli
