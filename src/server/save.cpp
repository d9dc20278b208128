// docs/soundtrack.md gives the format. Every version that was ever released must stay readable.

#include "server/save.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <set>

#include "protocol/music_fields.hpp"

namespace earshot {
namespace {

using protocol::is_duration;
using protocol::store;
using Tracks = std::shared_ptr<const Playlist>;

constexpr std::uint64_t magic = 0x1a'45'56'41'53'52'41'45;  // "EARSAVE" and Ctrl-Z.
constexpr std::uint32_t save_version = 2;
constexpr std::size_t header_size = 24;
constexpr std::size_t any_count = UINT32_MAX;

std::uint32_t checksum(std::span<const std::uint8_t> bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, bytes.data(), bytes.size()));
}

bool is_offset(Time time) { return is_duration(std::chrono::abs(time)); }

/// A rounded number of the protocol is saved as its value, so the protocol is free to change.
template <class Archive, class Rounded>
bool describe_number(Archive& archive, Rounded& number, float least, float most) {
  auto value = static_cast<float>(number.value());
  return archive.field(value) && value >= least && value <= most && store<Archive>(number, value);
}

template <class Archive, class Self>
bool describe_path(Archive& archive, Self& path) {
  const auto place = [&](auto& at) {
    return fields(archive, at.x, at.y, at.z) &&
           std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) <= world_radius;
  };
  return archive.maybe(path, [&](auto& m) {
    return place(m.from) && place(m.to) && fields(archive, m.depart, m.arrive) &&
           is_offset(m.depart) && is_duration(m.arrive - m.depart);
  });
}

template <class Archive, class Self>
bool describe_traits(Archive& archive, Self& m) {
  return describe_number(archive, m.volume, 0, max_volume) &&
         describe_number(archive, m.pitch, min_pitch, max_pitch) &&
         describe_number(archive, m.min_distance, 0, world_radius) &&
         describe_number(archive, m.range, shortest_range, world_radius) &&
         fields(archive, m.priority, m.bus, m.repeat) &&
         static_cast<std::size_t>(m.bus) < bus_count && m.repeat <= protocol::Repeat::merged;
}

template <class Archive, class Self>
bool describe_effect(Archive& archive, Self& m, std::uint32_t version) {
  const auto plain = [&](auto& value) { return archive.field(value); };
  const auto stop = [&](auto& s) {
    return fields(archive, s.time, s.fade) && is_offset(s.time) && is_duration(s.fade);
  };
  const auto cone = [&](auto& c) {
    return fields(archive, c.direction.x, c.direction.y, c.direction.z, c.inner, c.outer) &&
           describe_number(archive, c.outer_gain, 0, 1) &&
           c.direction != protocol::Direction{0, 0, 0};
  };
  auto& anchor = m.anchor;
  // An effect of version 1 keeps the defaults, so it is heard in every instance, as it was then.
  if (version >= 2 && !(fields(archive, m.instance, m.in_entitys_instance, m.length_is_assumed,
                               m.end_was_told, m.claimed_length) &&
                        is_duration(m.claimed_length)))
    return false;
  return fields(archive, m.index, m.length, anchor.time, anchor.position, anchor.fade_in,
                anchor.faded, m.audience.kind, m.through_walls, m.channel, m.follows_entity,
                m.entity_removed) &&
         describe_traits(archive, m.traits) && archive.maybe(m.stop, stop) &&
         archive.maybe(m.cone, cone) && archive.maybe(m.entity, plain) &&
         describe_path(archive, m.path) && archive.list(m.audience.players, any_count, plain) &&
         std::ranges::all_of(std::array{m.length, anchor.time, anchor.position, anchor.fade_in,
                                        anchor.faded, anchor.fade_in - anchor.faded},
                             is_duration) &&
         !(m.in_entitys_instance && m.entity_removed) && m.audience.kind <= Audience::Kind::only &&
         std::ranges::is_sorted(m.audience.players);
}

/// Each list is written once, and players name it by its place in `lists`.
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

template <class Archive, class Self, class Lists>
bool describe_save(Archive& archive, Self& m, Lists& lists, std::uint32_t version) {
  const auto name = [&](auto& text) {
    return archive.field(text) && AssetName::parse(text).has_value();
  };
  const auto entity = [&](auto& e) {
    return archive.field(e.id) && describe_path(archive, e.path) &&
           archive.maybe(e.owner, [&](auto& id) { return archive.field(id); }) &&
           (version < 2 || archive.field(e.instance));
  };
  const auto effect = [&](auto& e) {
    return fields(archive, e.first.slot, e.first.generation) &&
           describe_effect(archive, e.second, version) &&
           static_cast<std::size_t>(e.second.index) < m.names.size();
  };
  return archive.list(m.names, max_sound_names, name) && archive.field(m.world.last_generation) &&
         archive.list(m.world.entities, any_count, entity) &&
         archive.list(m.world.effects, any_count, effect) &&
         describe_soundtracks(archive, m.soundtracks, lists);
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

bool has_sound_handles(const WorldEffects::Snapshot& world) {
  const auto out_of_order = [](const auto& a, const auto& b) {
    return a.first.slot >= b.first.slot;
  };
  return std::ranges::adjacent_find(world.effects, out_of_order) == world.effects.end() &&
         std::ranges::none_of(world.effects,
                              [](const auto& effect) { return effect.first.generation == 0; });
}

}  // namespace

std::vector<std::uint8_t> write_save(const Save& save) {
  ArchiveWriter body;
  const std::vector<Tracks> lists = lists_of(save.soundtracks);
  describe_save(body, save, lists, save_version);

  ArchiveWriter file;
  file.field(magic);
  file.field(save_version);
  file.field(std::uint64_t{body.bytes.size()});
  file.field(checksum(body.bytes));
  file.bytes.insert(file.bytes.end(), body.bytes.begin(), body.bytes.end());
  return std::move(file.bytes);
}

Result<Save> read_save(std::span<const std::uint8_t> bytes) {
  const auto refuse = [](const std::string& why) {
    return fail(Errc::bad_save, "the save cannot be restored: " + why);
  };
  ArchiveReader header{bytes};
  std::uint64_t mark = magic;
  std::uint32_t version = save_version;
  std::uint64_t size = 0;
  std::uint32_t sum = 0;
  const bool whole_header = fields(header, mark, version, size, sum);
  if (mark != magic) return refuse("it is not an Earshot save");
  if (version > save_version) {
    return refuse(fmt::format("it is of version {}, from a newer Earshot; this one reads up to {}",
                              version, save_version));
  }
  if (!whole_header || bytes.size() - header_size < size)
    return refuse(fmt::format("it is cut short, at {} bytes", bytes.size()));
  bytes = bytes.subspan(header_size);
  if (version == 0 || bytes.size() != size || checksum(bytes) != sum)
    return refuse("it is damaged: its checksum is wrong");

  Save save;
  std::vector<Tracks> lists;
  ArchiveReader body{bytes};
  if (!describe_save(body, save, lists, version) || !body.at_end() ||
      !has_sound_handles(save.world)) {
    return refuse("it holds values that no save could");
  }
  return save;
}

}  // namespace earshot
