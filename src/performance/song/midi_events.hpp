#pragma once

#include <vector>

#include "performance/song/formats.hpp"
#include "performance/song/midi_messages.hpp"

namespace earshot::song {

struct MidiEvent {
  std::int64_t tick = 0;
  std::uint32_t data_at = 0, data_size = 0;  ///< Of a meta or system event, within the file.
  std::uint16_t track = 0;
  std::uint8_t status = 0;
  std::uint8_t first = 0, second = 0;  ///< The data bytes. A meta event's kind is `first`.
};

/// What was wrong with a file. Only the first fault of each kind is described.
class Repairs {
 public:
  enum class Kind : std::uint8_t { wrapper, header, count, length, gap, range, stray, cut };

  /// `describe` returns the fault and its remedy. It is called only for the first of its kind.
  template <class Describe>
  void add(Kind kind, std::size_t at, const Describe& describe) {
    if (std::ranges::find(kinds_, kind) != kinds_.end()) return;
    text_ += fmt::format("{}at byte {}: {}", kinds_.empty() ? "" : "; ", at, describe());
    kinds_.push_back(kind);
  }

  /// Empty if nothing was wrong.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Whether a part of the file could not be read.
  [[nodiscard]] bool has_loss() const {
    return std::ranges::any_of(kinds_, [](Kind kind) { return kind >= Kind::stray; });
  }

 private:
  std::vector<Kind> kinds_;
  std::string text_;
};

struct MidiEvents {
  std::vector<MidiEvent> events{};  ///< By tick, then by track, then in the file's order.
  int tracks = 0;
  int ticks_per_quarter = 0;
  /// SMPTE time is given as quarters of this length, which no tempo event changes.
  std::optional<int> fixed_tempo{};
  bool sequential = false;  ///< Format 2: each track begins where the one before it ends.
  Repairs repairs{};
};

/// Where a track's events stopped.
struct TrackEnd {
  std::size_t at = 0;   ///< After the last whole event.
  bool marked = false;  ///< Whether that was an end-of-track event.
};

/// Appends the events of the next track, which lie between `begin` and the end of `file` at most.
TrackEnd read_midi_track(Bytes file, std::size_t begin, MidiEvents& midi);

/// Reads a standard MIDI file, in any wrapper, and repairs what it can.
[[nodiscard]] Result<MidiEvents> read_midi_events(Bytes file);

}  // namespace earshot::song
