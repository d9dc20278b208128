#pragma once

// A song as plain data. Nothing here reads a file or throws, and any thread may call any of it.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "earshot/result.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// A General MIDI program, counted from 0. From `first_drum_kit` on it is that program's drum kit.
using Instrument = int;
inline constexpr Instrument first_drum_kit = 128, last_instrument = 255;
/// Only as a track's setting: the track is silent.
inline constexpr Instrument no_instrument = -1;

[[nodiscard]] std::string_view instrument_name(Instrument instrument);
/// Whether its notes are all attack and die away, so that starting one late would sound wrong.
[[nodiscard]] bool is_plucked(Instrument instrument);
/// Key 60 is `C4`, and key 70 `Bb4`.
[[nodiscard]] std::string key_name(int key);

struct Note {
  Seconds start{0}, length{0};
  std::uint8_t key = 60;        ///< Up to 127.
  std::uint8_t velocity = 100;  ///< From 1 to 127.

  [[nodiscard]] Seconds end() const { return start + length; }
  bool operator==(const Note&) const = default;
};

/// A value that changes in steps.
class Curve {
 public:
  struct Point {
    Seconds at{0};
    float value = 0;
    bool operator==(const Point&) const = default;
  };

  explicit Curve(float initial) : initial_{initial} {}

  /// Sets the value from `at` on, in place of any points from there.
  void set(Seconds at, float value);
  /// Drops the points that no time from `time` on depends on.
  void forget_before(Seconds time);

  [[nodiscard]] float at(Seconds time) const;
  /// The first change after `time`, or `Seconds::max()`.
  [[nodiscard]] Seconds next_change(Seconds time) const;
  /// In order of time. Each differs from the value before it.
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  bool operator==(const Curve&) const = default;

 private:
  float initial_;
  std::vector<Point> points_;
};

/// What a MIDI channel's controllers do to all of its notes.
struct Controls {
  static constexpr float farthest_bend = 256;

  /// From 0 to 1, as a controller's position. The gain is the square of each, as it is of velocity.
  Curve volume{100 / 127.0F}, expression{1};
  Curve pan{0};   ///< From -1 on the left to 1.
  Curve bend{0};  ///< In semitones, with the channel's tuning.
  bool operator==(const Controls&) const = default;
};

struct TrackSettings {
  static constexpr int farthest_transpose = 127;

  bool muted = false;
  bool solo = false;
  bool accent = false;                     ///< Twice the amplitude.
  std::optional<Instrument> instrument{};  ///< In place of the track's own.
  int transpose = 0;                       ///< In semitones.
  bool operator==(const TrackSettings&) const = default;
};

struct Track {
  std::string name{};
  Instrument instrument = 0;
  int variation = 0;          ///< The SoundFont bank to look in first, up to 127.
  int channel = 0;            ///< From 1 to 16, or 0 if it is unknown.
  std::vector<Note> notes{};  ///< In order of start.
  /// Never null. Tracks of one channel share theirs.
  std::shared_ptr<const Controls> controls = std::make_shared<Controls>();
  TrackSettings settings{};

  [[nodiscard]] Instrument played_instrument() const {
    return settings.instrument.value_or(instrument);
  }
  [[nodiscard]] int played_variation() const {
    return played_instrument() == instrument ? variation : 0;
  }
};

/// The part of a song that is played.
struct Crop {
  Seconds from{0}, to{0};
  bool operator==(const Crop&) const = default;
};

/// Where the beats and bars fall. It changes no note's time, and is kept for writing MIDI.
struct Beats {
  struct Tempo {
    Seconds at{0};
    int microseconds_per_quarter = 500'000;
  };
  struct Metre {
    Seconds at{0};
    std::uint8_t beats = 4;
    std::uint8_t unit_log2 = 2;  ///< 2 is a quarter note, and 3 an eighth.
  };

  /// At 120 quarters a minute, the default holds Musician's times and lengths exactly.
  int ticks_per_quarter = 2040;
  std::vector<Tempo> tempos{};  ///< In order of time, as are the metres.
  std::vector<Metre> metres{};
};

/// What writing Musician's bytes needs besides the notes.
struct MusicianForm {
  bool live = false;  ///< Notes are written as on and off events, not with lengths.
  /// Musician's converter rounds lengths down, and the add-on to the nearest.
  bool as_converter = false;
  std::optional<std::uint32_t> stated_seconds{};  ///< In the header, in place of the length.
};

struct Song {
  static constexpr std::size_t max_tracks = 4096, max_notes = 1'000'000;
  static constexpr Seconds max_length = std::chrono::hours{24};

  /// UTF-8, unless the file's was not in the stated encoding, as are the tracks' names. Show them
  /// through `printable`.
  std::string title{};
  std::vector<Track> tracks{};
  Seconds length{0};  ///< It may lie far past the last note.
  std::optional<Crop> crop{};
  Beats beats{};
  MusicianForm musician{};

  [[nodiscard]] std::size_t note_count() const;
  /// When the last note ends.
  [[nodiscard]] Seconds notes_end() const;
  /// The crop, or else all of the song.
  [[nodiscard]] Crop span() const;
  /// For each track: whether it is heard, given every track's settings.
  [[nodiscard]] std::vector<bool> heard_tracks() const;
};

/// Fails if a number is out of its range or a list out of order. Songs that were read pass.
[[nodiscard]] Result<void> check_song(const Song& song);

/// The song as it is heard, with no settings: cropped, transposed, and without silent tracks'
/// notes. Only accents are left as settings.
[[nodiscard]] Song arranged(const Song& song);

}  // namespace earshot
