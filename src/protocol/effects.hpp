#pragma once

#include <string>

#include "earshot/effects.hpp"
#include "protocol/context.hpp"

namespace earshot::protocol {

inline constexpr int other_ticket_bits = 5;

/// Names a sound to one client. Counting per client keeps it short, and says nothing about the
/// sounds that others hear. A sound that comes back into range gets a new one.
using Ticket = std::uint64_t;

/// Tickets from here on are the client's own, for sounds that it starts itself.
inline constexpr Ticket first_local_ticket = Ticket{1} << 62;

template <class Wire, class Field>
[[nodiscard]] bool ticket_after(Wire& wire, Field& ticket, Ticket& previous, int short_bits) {
  return following(wire, ticket, previous, short_bits) && ticket < first_local_ticket;
}

enum class Repeat : std::uint8_t { once, loop, merged };

/// What tends to be the same each time a name is played.
struct Traits {
  Decimal volume{1};
  Pitch pitch;
  Decimal min_distance{1}, range{default_range_metres};
  std::int16_t priority = 0;
  Bus bus = Bus::effects;
  Repeat repeat = Repeat::once;

  [[nodiscard]] bool loops() const { return repeat != Repeat::once; }
  bool operator==(const Traits&) const = default;
};

/// How one set of traits differs from another.
struct TraitChanges {
  std::optional<Decimal> volume;
  std::optional<Pitch> pitch;
  std::optional<Decimal> min_distance, range;
  std::optional<std::int16_t> priority;
  std::optional<Bus> bus;
  std::optional<Repeat> repeat;
  bool operator==(const TraitChanges&) const = default;

  [[nodiscard]] static TraitChanges between(const Traits& from, const Traits& to) {
    const auto changed = [&]<class T>(T Traits::* field) {
      return from.*field == to.*field ? std::nullopt : std::optional<T>{to.*field};
    };
    return {changed(&Traits::volume), changed(&Traits::pitch),    changed(&Traits::min_distance),
            changed(&Traits::range),  changed(&Traits::priority), changed(&Traits::bus),
            changed(&Traits::repeat)};
  }
  [[nodiscard]] Traits applied_to(const Traits& from) const {
    return {volume.value_or(from.volume),
            pitch.value_or(from.pitch),
            min_distance.value_or(from.min_distance),
            range.value_or(from.range),
            priority.value_or(from.priority),
            bus.value_or(from.bus),
            repeat.value_or(from.repeat)};
  }

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    bool any = m != TraitChanges{};
    if (!wire.flag(any)) return false;
    const auto decimal = [&](auto& v) { return Decimal::describe(wire, v); };
    return !any ||
           (maybe(wire, m.volume, [&](auto& v) { return decimal(v) && v.value() <= max_volume; }) &&
            maybe(wire, m.pitch, [&](auto& v) { return Pitch::describe(wire, v); }) &&
            maybe(wire, m.min_distance, decimal) && maybe(wire, m.range, decimal) &&
            maybe(wire, m.priority, [&](auto& v) { return relative(wire, v, 0, 4); }) &&
            maybe(wire, m.bus,
                  [&](auto& v) { return wire.bits(v, std::countr_zero(bus_count)); }) &&
            maybe(wire, m.repeat, [&](auto& v) { return wire.bits(v, 2) && v <= Repeat::merged; }));
  }
};

/// An entry of the sound table. It travels with a client's first uses, until one is acknowledged.
struct Name {
  std::string text;
  TraitChanges usual;  ///< From the default traits.
  /// Set if the server does not know the file's length. The client says if it is longer than this.
  std::optional<Time> assumed_length{};
  bool operator==(const Name&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return wire.text(m.text) && TraitChanges::describe(wire, m.usual) &&
           maybe(wire, m.assumed_length, [&](auto& length) { return duration(wire, length); });
  }
};

/// Where a sound is or is going.
struct Motion {
  struct Journey {
    Time arrive{0}, travel{0};
    std::optional<Point> from;  ///< Empty: from wherever the client has it at that time.
    bool operator==(const Journey&) const = default;
  };
  Point to;
  std::optional<Journey> journey;  ///< Empty: it is there already.
  bool operator==(const Motion&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    const auto point = [&](auto& p) { return Point::describe(wire, p, context.point); };
    return point(m.to) && maybe(wire, m.journey, [&](auto& journey) {
             const bool read = time_from(wire, journey.arrive, context.time) &&
                               duration(wire, journey.travel, context.travel);
             context.travel = journey.travel;
             return read && maybe(wire, journey.from, point);
           });
  }
};

/// Ties a sound to the server's clock: at `time` it is `position` into its file, counting every
/// repeat of a loop, and `faded` into a fade-in of length `fade_in`.
struct Anchor {
  Time time{0}, position{0}, fade_in{0}, faded{0};
  bool operator==(const Anchor&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    // Sounds that are sent again mostly began together, on an earlier tick.
    bool is_new = m.time == context.time;
    bool as_last = m.time == context.other_anchor;
    if (!wire.flag(is_new) || (!is_new && !wire.flag(as_last))) return false;
    if (is_new || as_last) {
      store<Wire>(m.time, is_new ? context.time : context.other_anchor);
    } else if (time_from(wire, m.time, context.time)) {
      context.other_anchor = m.time;
    } else {
      return false;
    }
    bool plain = m.position == Time{0} && m.fade_in == Time{0};
    return wire.flag(plain) && (plain || (duration(wire, m.position) && duration(wire, m.fade_in) &&
                                          duration(wire, m.faded) && m.faded <= m.fade_in));
  }
};

struct Cone {
  Direction direction;
  std::uint8_t inner = 0, outer = 0;  ///< Degrees from the direction.
  Fraction outer_gain;
  bool operator==(const Cone&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return Direction::describe(wire, m.direction) && wire.bits(m.inner, 8) &&
           wire.bits(m.outer, 8) && Fraction::describe(wire, m.outer_gain);
  }
};

/// What lies between a sound and one player.
struct Muffle {
  Fraction gain;
  std::uint8_t semitones = 0;  ///< How far the low-pass is below 20 kHz. 0 switches it off.
  bool operator==(const Muffle&) const = default;

  static constexpr float open_cutoff = 20'000;
  static constexpr std::uint8_t most_semitones = 108;

  [[nodiscard]] static Muffle from(float gain, float cutoff) {
    const float down = 12 * std::log2(open_cutoff / std::clamp(cutoff, 1.0F, open_cutoff));
    return {Fraction{gain},
            static_cast<std::uint8_t>(std::min<long>(std::lround(down), most_semitones))};
  }
  [[nodiscard]] float cutoff() const {
    return open_cutoff * std::exp2(static_cast<float>(semitones) / -12);
  }

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    return Fraction::describe(wire, m.gain) && wire.bits(m.semitones, 7) &&
           m.semitones <= most_semitones;
  }
};

/// The parts of a sound's state that most sounds lack.
struct Extras {
  bool own = false;     ///< It is on the player's own entity.
  bool traced = false;  ///< The server wants to hear its fate.
  Muffle muffle;        ///< At first; `SoundMuffled` changes it.
  std::optional<Cone> cone;
  std::optional<PredictionKey> prediction;
  bool operator==(const Extras&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m) {
    bool any = m != Extras{};
    bool muffled = m.muffle != Muffle{};
    return wire.flag(any) &&
           (!any || (wire.flag(m.own) && wire.flag(m.traced) && wire.flag(muffled) &&
                     (!muffled || Muffle::describe(wire, m.muffle)) &&
                     maybe(wire, m.cone, [&](auto& cone) { return Cone::describe(wire, cone); }) &&
                     maybe(wire, m.prediction, [&](auto& key) { return wire.number(key, 12); })));
  }
};

/// All of a sound's state. Of two with one ticket, the one in the later packet is true.
struct SoundState {
  Ticket ticket = 0;
  SoundIndex index{};
  std::optional<Name> name;
  TraitChanges traits;  ///< From the name's usual traits.
  Anchor anchor;
  std::optional<EntityId> entity;
  std::optional<Motion> motion;  ///< With no entity either, the sound has no place.
  Extras extras;
  bool operator==(const SoundState&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    ++context.described_ticket;  // Most are new, and so the next in line.
    bool is_usual = !m.name && m.traits == TraitChanges{} && m.extras == Extras{};
    return ticket_after(wire, m.ticket, context.described_ticket, 0) && wire.number(m.index, 7) &&
           Anchor::describe(wire, m.anchor, context) && wire.flag(is_usual) &&
           (is_usual ||
            (maybe(wire, m.name, [&](auto& name) { return Name::describe(wire, name); }) &&
             TraitChanges::describe(wire, m.traits) && Extras::describe(wire, m.extras))) &&
           maybe(wire, m.entity,
                 [&](auto& id) { return following(wire, id, context.entity, 8); }) &&
           maybe(wire, m.motion,
                 [&](auto& motion) { return Motion::describe(wire, motion, context); });
  }
};

struct SoundMoved {
  Ticket ticket = 0;
  Motion motion;
  bool operator==(const SoundMoved&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    return ticket_after(wire, m.ticket, context.other_ticket, other_ticket_bits) &&
           Motion::describe(wire, m.motion, context);
  }
};

struct SoundMuffled {
  Ticket ticket = 0;
  std::uint64_t serial = 0;  ///< From 1. The highest is true.
  Muffle muffle;
  bool operator==(const SoundMuffled&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    return ticket_after(wire, m.ticket, context.other_ticket, other_ticket_bits) &&
           wire.number(m.serial, 3) && Muffle::describe(wire, m.muffle);
  }
};

/// For a sound that travels in the host's snapshots.
struct SoundNamed {
  SoundIndex index{};
  Name name;
  bool operator==(const SoundNamed&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& /*context*/) {
    return wire.number(m.index, 7) && Name::describe(wire, m.name);
  }
};

/// The server will not play a sound that the client predicted, or has played it and it has ended.
struct PredictionCancelled {
  PredictionKey key{};
  bool has_ended = false;  ///< A client that was sent the sound has its stop, and ignores this.
  bool operator==(const PredictionCancelled&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& /*context*/) {
    return wire.number(m.key, 12) && wire.flag(m.has_ended);
  }
};

struct Stop {
  Time time{0}, fade{0};
  [[nodiscard]] Time end() const { return time + fade; }
  bool operator==(const Stop&) const = default;
};

/// A sound was stopped, or went out of this client's earshot. The earliest end wins.
struct SoundStopped {
  Ticket ticket = 0;
  Stop stop;
  bool operator==(const SoundStopped&) const = default;

  template <class Wire, class Self>
  [[nodiscard]] static bool describe(Wire& wire, Self& m, Context& context) {
    return ticket_after(wire, m.ticket, context.other_ticket, other_ticket_bits) &&
           time_from(wire, m.stop.time, context.time) && duration(wire, m.stop.fade);
  }
};

}  // namespace earshot::protocol
