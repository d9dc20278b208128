// A change here needs a new save version, and every earlier version must stay readable.

#include "soundtrack/server/soundtrack_save.hpp"

#include <set>

#include "soundtrack/messages.hpp"

namespace earshot {
namespace {

using protocol::store;
using Tracks = std::shared_ptr<const Playlist>;

constexpr std::size_t any_count = UINT32_MAX;

/// Each list is written once, and players name it by its index in `lists`.
template <class Archive, class Self, class Lists>
bool describe_soundtracks(Archive& archive, Self& m, Lists& lists) {
  std::map<Playlist, std::uint32_t> places;
  for (std::uint32_t i = 0; !Archive::reading && i < lists.size(); ++i)
    places.emplace(*lists[i], i);
  const auto tracks = [&](auto& list) {
    std::uint32_t place = Archive::reading ? 0 : places[*list];
    return archive.field(place) && place < lists.size() && store<Archive>(list, lists[place]);
  };
  return archive.list(lists, any_count,
                      [&](auto& list) { return protocol::describe_tracks(archive, list); }) &&
         archive.field(m.last_session) && protocol::describe_state(archive, m.newcomers, tracks) &&
         archive.list(m.players, any_count, [&](auto& player) {
           return archive.field(player.first) &&
                  protocol::describe_state(archive, player.second, tracks);
         });
}

std::vector<Tracks> lists_of(const Soundtracks::Snapshot& soundtracks) {
  const auto by_content = [](const Tracks& a, const Tracks& b) { return a != b && *a < *b; };
  std::set<Tracks, decltype(by_content)> lists;
  const auto add = [&](const protocol::MusicState& state) {
    for (const auto* session : {&state.background, &state.music, &state.theme}) {
      if (session->has_value()) lists.insert((*session)->tracks);
    }
  };
  add(soundtracks.newcomers);
  for (const auto& [player, state] : soundtracks.players) add(state);
  return {lists.begin(), lists.end()};
}

}  // namespace

void write_save(ArchiveWriter& archive, const Soundtracks::Snapshot& save) {
  const std::vector<Tracks> lists = lists_of(save);
  describe_soundtracks(archive, save, lists);
}

bool read_save(ArchiveReader& archive, Soundtracks::Snapshot& save) {
  std::vector<Tracks> lists;
  return describe_soundtracks(archive, save, lists);
}

}  // namespace earshot
