#pragma once

// The soundtrack as bytes. Saves hold states in this form too: a change to `describe_state`, or to
// what it calls, needs a new save version, with a reader for the old.

#include <algorithm>

#include "core/archive.hpp"
#include "earshot/files.hpp"
#include "protocol/fields.hpp"
#include "protocol/music_state.hpp"

namespace earshot::protocol {

[[nodiscard]] inline bool is_duration(Time time) {
  return time >= Time{0} && time <= longest_duration;
}
[[nodiscard]] inline bool is_fraction(float value) { return value >= 0 && value <= 1; }

/// Whether it could be the cursor of a list of `size` tracks.
[[nodiscard]] inline bool fits(const MusicCursor& at, std::size_t size) {
  return at.index < size && (at.played >> size).none();
}

template <class Archive, class Self>
[[nodiscard]] bool describe_cursor(Archive& archive, Self& m) {
  // The mask is as long as it needs to be.
  std::vector<std::uint8_t> mask;
  for (auto rest = m.played; rest.any(); rest >>= 8)
    mask.push_back(static_cast<std::uint8_t>((rest & decltype(rest){0xff}).to_ulong()));
  if (!fields(archive, m.index, m.position, m.level, m.fade_out) ||
      !archive.list(mask, max_tracks / 8, [&](auto& byte) { return archive.field(byte); })) {
    return false;
  }
  for (std::size_t i = 0; i < mask.size(); ++i)
    store<Archive>(m.played, m.played | std::bitset<max_tracks>{mask[i]} << 8 * i);
  return is_duration(m.position) && is_duration(m.fade_out) && is_fraction(m.level);
}

template <class Archive, class Self>
[[nodiscard]] bool describe_tracks(Archive& archive, Self& tracks) {
  Playlist read;
  const auto name = [&](auto& text) {
    return archive.field(text) && (!Archive::reading || AssetName::parse(text).has_value());
  };
  if constexpr (Archive::reading) {
    if (!archive.list(read, max_tracks, name) || read.empty()) return false;
    tracks = std::make_shared<const Playlist>(std::move(read));
    return true;
  } else {
    return archive.list(*tracks, max_tracks, name);
  }
}

/// `tracks` describes a session's list, which a save shares between players.
template <class Archive, class Self, class Tracks>
[[nodiscard]] bool describe_session(Archive& archive, Self& optional, const Tracks& tracks) {
  return archive.maybe(optional, [&](auto& m) {
    return fields(archive, m.kind, m.id, m.loop_points, m.random, m.seed, m.fade_in, m.begun,
                  m.stopped) &&
           tracks(m.tracks) && describe_cursor(archive, m.at) &&
           m.kind <= MusicSession::Kind::theme && is_duration(m.fade_in) &&
           fits(m.at, m.tracks->size());
  });
}

template <class Archive, class Self, class Tracks>
[[nodiscard]] bool describe_state(Archive& archive, Self& m, const Tracks& tracks) {
  return describe_session(archive, m.background, tracks) &&
         describe_session(archive, m.music, tracks) && describe_session(archive, m.theme, tracks) &&
         fields(archive, m.volume, m.theme_volume) && is_fraction(m.volume) &&
         is_fraction(m.theme_volume);
}

template <class Archive, class Self>
[[nodiscard]] bool describe_command(Archive& archive, Self& m) {
  const auto tracks = [&](auto& list) { return describe_tracks(archive, list); };
  return fields(archive, m.kind, m.time, m.amount, m.volume, m.rewinds) &&
         describe_session(archive, m.session, tracks) &&
         archive.maybe(m.state,
                       [&](auto& state) { return describe_state(archive, state, tracks); }) &&
         m.kind >= MusicCommand::Kind::set_background && m.kind <= MusicCommand::Kind::restore &&
         is_duration(m.amount) && is_fraction(m.volume);
}

template <class Archive, class Self>
[[nodiscard]] bool describe_ack(Archive& archive, Self& m) {
  return fields(archive, m.kind, m.session, m.theme, m.time, m.paused, m.commands) &&
         describe_cursor(archive, m.at) && m.kind >= MusicAck::Kind::selected &&
         m.kind <= MusicAck::Kind::progress;
}

}  // namespace earshot::protocol
