#pragma once

// The messages of players' music. Each `describe` reads or writes, as `wire` does.

#include <variant>

#include "earshot/chunks.hpp"
#include "earshot/musician.hpp"
#include "protocol/effects.hpp"
#include "song/chunk.hpp"

namespace earshot::protocol {

inline constexpr Time longest_song = std::chrono::duration_cast<Time>(Song::max_length);
/// What a live note, with its end, counts as against a performer's budget.
inline constexpr int live_note_bytes = 12;

template <class Wire, class Field>
[[nodiscard]] bool moment(Wire& wire, Field& time) {
  return time_from(wire, time, Time{0}, latest_time);
}
template <class Wire, class Field>
[[nodiscard]] bool song_time(Wire& wire, Field& time) {
  return duration(wire, time) && time <= longest_song;
}
template <class Wire, class Field>
[[nodiscard]] bool whole_point(Wire& wire, Field& point) {
  Point origin;
  return Point::describe(wire, point, origin);
}
template <class Wire, class Field>
[[nodiscard]] bool describe_budget(Wire& wire, Field& budget) {
  return wire.number(budget.bytes_per_second, 9) && wire.number(budget.voices, 7) &&
         song::is_valid(budget);
}
template <class Wire, class Field>
[[nodiscard]] bool describe_version(Wire& wire, Field& version) {
  return wire.text(version.text) && wire.number(version.protocol, 2);
}
template <class Wire, class List, class Describe>
[[nodiscard]] bool describe_list(Wire& wire, List& list, std::size_t most,
                                 const Describe& describe) {
  std::size_t count = list.size();
  if (!wire.number(count, 7) || count > most) return false;
  if constexpr (Wire::reading) list.resize(count);
  return std::ranges::all_of(list, describe);
}

/// Whichever message the variant holds, after its index.
template <std::size_t Index = 0, class Wire, class Variant>
[[nodiscard]] bool describe_any(Wire& wire, Variant& any, std::size_t index = 0) {
  if constexpr (Index == 0) {
    index = any.index();
    if (!wire.bits(index, 3)) return false;
  }
  if constexpr (Index < std::variant_size_v<Variant>) {
    if (index != Index) return describe_any<Index + 1>(wire, any, index);
    if constexpr (Wire::reading) any.template emplace<Index>();
    return std::get<Index>(any).describe(wire, std::get<Index>(any));
  } else {
    return false;
  }
}

// Pieces travel in parcels. Each belongs to a ticket: a client's number for its own song, or the
// server's number for what one listener hears of one performer.

/// To a performer: send the song.
struct Cue {
  Time origin{0};  ///< When the song's time 0 is, or would have been.
  Time from{0};
  PerformanceBudget budget;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return moment(wire, m.origin) && song_time(wire, m.from) && describe_budget(wire, m.budget);
  }
};

struct ChunkBytes {
  std::vector<std::uint8_t> bytes;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return describe_list(wire, m.bytes, song::Chunk::most_bytes,
                         [&](auto& byte) { return wire.bits(byte, 8); });
  }
};

/// Sent as it begins and again, whole, as it ends. So the second is enough without the first.
struct LiveNote {
  std::uint32_t serial = 0;
  Time start{0};  ///< On the server's clock, as the performer reckons it.
  std::optional<Time> length{};
  std::uint8_t layer = 0, instrument = 0, key = 0, velocity = 1;
  bool recalled = false;  ///< It is not news, so its arrival says nothing about the link.

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.number(m.serial, 10) && moment(wire, m.start) &&
           maybe(wire, m.length, [&](auto& length) { return song_time(wire, length); }) &&
           wire.bits(m.layer, 4) && wire.bits(m.instrument, 8) && wire.bits(m.key, 7) &&
           wire.bits(m.velocity, 7) && m.velocity > 0 && wire.flag(m.recalled);
  }
};

/// What a performance is, whoever listens.
struct Billing {
  PlayerId performer{};
  std::optional<EntityId> entity{};
  MusicianVersion version{};
  std::string title{};
  bool live = false;
  Time origin{0};  ///< As in `Cue`; or when the live notes began.
  Time from{0}, to{0};
  BandId band{};
  Time upstream{0};       ///< How long a slow live note takes to reach the server.
  Time band_upstream{0};  ///< The same for the band's slowest member.

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.number(m.performer, 10) &&
           maybe(wire, m.entity, [&](auto& id) { return wire.number(id, 10); }) &&
           describe_version(wire, m.version) && wire.text(m.title) && wire.flag(m.live) &&
           moment(wire, m.origin) && song_time(wire, m.from) && song_time(wire, m.to) &&
           m.from <= m.to && wire.number(m.band, 0) && song_time(wire, m.upstream) &&
           song_time(wire, m.band_upstream);
  }
};

struct Spot {
  Point at;
  Muffle muffle;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return whole_point(wire, m.at) && Muffle::describe(wire, m.muffle);
  }
};

/// To a listener: a performer is in loading range.
struct ShowBegun {
  Billing billing;
  Spot spot;
  InstanceId instance{};
  bool own = false;
  bool aligned = false;  ///< The listener is not in the band, and so hears its members in step.
  Decimal min_distance, range;
  PerformanceBudget budget;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return Billing::describe(wire, m.billing) && Spot::describe(wire, m.spot) &&
           wire.number(m.instance, 0) && wire.flag(m.own) && wire.flag(m.aligned) &&
           Decimal::describe(wire, m.min_distance) && Decimal::describe(wire, m.range) &&
           describe_budget(wire, m.budget);
  }
};

struct ShowEnded {
  Time at{0};

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return moment(wire, m.at);
  }
};

using Piece = std::variant<ChunkBytes, LiveNote, Spot, ShowBegun, ShowEnded, Cue>;

// Requests are reliable, from the client.

struct Hello {
  MusicianVersion version;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return describe_version(wire, m.version) &&
           m.version.text.size() <= MusicianVersion::longest_text;
  }
};

struct Query {
  PlayerId player{};

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.number(m.player, 10);
  }
};

/// A song, in place of any other.
struct Offer {
  Ticket ticket = 0;
  std::string title;
  Time from{0}, to{0};
  std::optional<std::uint32_t> checksum{};  ///< If set, it waits for the band.

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.number(m.ticket, 3) && wire.text(m.title) &&
           m.title.size() <= Musician::Playing::longest_title && song_time(wire, m.from) &&
           song_time(wire, m.to) && m.from <= m.to &&
           maybe(wire, m.checksum, [&](auto& sum) { return wire.bits(sum, 32); });
  }
};

struct Gesture {
  enum class Kind : std::uint8_t { stop, start_band, stop_band };
  Kind kind{};

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.bits(m.kind, 2) && m.kind <= Kind::stop_band;
  }
};

using Request = std::variant<Hello, Query, Offer, Gesture>;

// Notices are reliable, from the server.

/// Answers a hello, and is sent again when it changes.
struct Terms {
  bool allowed = false;
  PerformanceBudget budget;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.flag(m.allowed) && describe_budget(wire, m.budget);
  }
};

/// The server has stopped or refused the client's song.
struct Halt {
  enum class Cause : std::uint8_t { stopped, forbidden, too_often };
  Ticket ticket = 0;
  Cause cause{};

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.number(m.ticket, 3) && wire.bits(m.cause, 2) && m.cause <= Cause::too_often;
  }
};

/// A line of the registry. The place is in metres.
struct Listing {
  Musician musician;
  bool gone = false;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    auto& who = m.musician;
    if (!wire.number(who.player, 10) || !wire.flag(m.gone)) return false;
    return m.gone || (describe_version(wire, who.version) && wire.number(who.band, 0) &&
                      maybe(wire, who.ready, [&](auto& sum) { return wire.bits(sum, 32); }) &&
                      maybe(wire, who.playing, [&](auto& playing) {
                        Point at = Point::nearest(playing.at);
                        return wire.text(playing.title) && wire.flag(playing.live) &&
                               moment(wire, playing.began) && song_time(wire, playing.length) &&
                               whole_point(wire, at) && store<Wire>(playing.at, at.place()) &&
                               wire.number(playing.instance, 0);
                      }));
  }
};

/// In the host's space, and on the host's clock, of which packets are `ahead`.
[[nodiscard]] inline Musician for_host(Musician musician, const SpaceConverter& space, Time ahead) {
  if (!musician.playing) return musician;
  musician.playing->at = space.host_place(musician.playing->at);
  musician.playing->began -= ahead;
  return musician;
}

struct Digest {
  static constexpr std::size_t most_listings = 127;
  bool afresh = false;     ///< All earlier listings are void.
  bool is_answer = false;  ///< To a query, so nothing will say when it has changed.
  std::vector<Listing> listings{};

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.flag(m.afresh) && wire.flag(m.is_answer) &&
           describe_list(wire, m.listings, most_listings,
                         [&](auto& listing) { return Listing::describe(wire, listing); });
  }
};

using Notice = std::variant<Terms, Halt, Digest>;

}  // namespace earshot::protocol
