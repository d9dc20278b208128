#pragma once

#include <cstddef>
#include <cstdint>

namespace earshot {

/// The host's own number for a player or an entity: `PlayerId{7}`.
enum class PlayerId : std::uint64_t {};
enum class EntityId : std::uint64_t {};

/// The host's own number for a copy of the world, such as a dungeon. Players and entities start in
/// `InstanceId{0}`.
enum class InstanceId : std::uint64_t {};
/// For a sound or an entity that is heard in all instances.
inline constexpr InstanceId every_instance{UINT64_MAX};

/// A name's place in the server's sound table.
enum class SoundIndex : std::uint16_t {};
inline constexpr std::size_t max_sound_names = 65'536;

/// A group of sounds with one volume and one pause switch on each client.
/// Values after the named ones, below `bus_count`, are the host's to use.
enum class Bus : std::uint8_t { effects, dialogue, interface, soundtrack, performance, movie };
inline constexpr std::size_t bus_count = 16;

inline constexpr float default_range_metres = 100;
inline constexpr float max_volume = 16;
inline constexpr float min_pitch = 0.25F;
inline constexpr float max_pitch = 4;

/// How a placed sound gets quieter between its `min_distance` and its `range`.
enum class DistanceCurve : std::uint8_t {
  inverse,  ///< 6 dB less for each doubling, easing to silence over the last quarter of the range.
  linear,
};

enum class PanLaw : std::uint8_t {
  equal_power,  ///< 3 dB down in each ear when straight ahead.
  linear,       ///< 6 dB down.
};

/// Who loses a voice when there are too few.
enum class Stealing : std::uint8_t {
  /// The lowest priority, then the quietest. It keeps time and comes back when it can.
  quietest,
  /// A new sound always plays, and whichever has least time left is ended for good. Priorities and
  /// the cap for each sound play no part.
  soonest_to_end,
};

struct MixerStats {
  int mixed_voices = 0;    ///< In the last block.
  int virtual_voices = 0;  ///< Keeping time in silence: inaudible, paused or over a cap.
  std::uint64_t mixed_voice_frames = 0;  ///< Since the start: frames, summed over mixed voices.
  std::uint64_t stream_dropouts = 0;     ///< Times a playing stream ran out of decoded audio.
};

}  // namespace earshot
