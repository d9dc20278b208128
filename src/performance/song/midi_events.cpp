// Finds a MIDI file's header and tracks, whatever the file says about their lengths and number.

#include "performance/song/midi_events.hpp"

#include <algorithm>

namespace earshot::song {
namespace {

using Kind = Repairs::Kind;
using namespace std::string_view_literals;

constexpr std::size_t chunk_head = 8, header_size = chunk_head + 6, most_tracks = 0xffff;
constexpr std::string_view track_tag = "MTrk";

bool is_riff_midi(Bytes file) { return file.has(0, "RIFF") && file.has(8, "RMID"); }

/// Returns where a header starts among other bytes. Four letters could be chance, so its size and
/// the first byte of its format must be there too.
std::optional<std::size_t> find_header(Bytes file) {
  if (file.has(0, "MThd")) return 0;
  const std::size_t at = file.text().find("MThd\0\0\0\6\0"sv);
  return at != std::string_view::npos ? std::optional{at} : std::nullopt;
}

class FileReader {
 public:
  explicit FileReader(Bytes file) : file_{file} {}

  Result<MidiEvents> read() {
    const auto header = find_header(file_);
    if (!header) return fault_at(file_.size(), "the RIFF file ends with no MIDI data in it");
    if (auto read = read_header(*header); !read) return fail(read.error());
    const std::size_t stated = file_.big(*header + 10, 2);
    while (find_track(/*is_due=*/static_cast<std::size_t>(midi_.tracks) < stated)) {
      if (midi_.tracks == most_tracks)
        return fail(Errc::over_limit, fmt::format("it has over {} MIDI tracks", most_tracks));
      read_track();
    }
    if (midi_.tracks == 0 && stated > 0)
      return fault_at(file_.size(), "the file is cut short, before its first MIDI track");
    if (static_cast<std::size_t>(midi_.tracks) != stated) {
      midi_.repairs.add(Kind::count, *header + 10, [&] {
        return fmt::format("the header counts {}, but the file has {}", counted(stated, "track"),
                           midi_.tracks);
      });
    }
    std::ranges::stable_sort(midi_.events, {}, &MidiEvent::tick);
    return std::move(midi_);
  }

 private:
  Result<void> read_header(std::size_t at) {
    if (file_.size() < at + header_size)
      return fault_at(file_.size(), "the MIDI header is cut short");
    if (at > 0 && !is_riff_midi(file_)) {
      midi_.repairs.add(Kind::wrapper, 0, [&] {
        return fmt::format("a wrapper of {} was skipped", counted(at, "byte"));
      });
    }
    const std::uint32_t format = file_.big(at + 8, 2);
    if (format > 2) return fault_at(at + 8, fmt::format("there is no MIDI format {}", format));
    midi_.sequential = format == 2;

    at_ = at + header_size;
    const std::uint64_t stated_end = stated_end_of(at);
    if (stated_end > at_ && !file_.has(at_, track_tag) && is_boundary(stated_end)) {
      at_ = static_cast<std::size_t>(stated_end);
    } else if (stated_end != at_) {
      midi_.repairs.add(Kind::header, at + 4, [] { return "the header's length is wrong"; });
    }
    return read_division(at + 12);
  }

  Result<void> read_division(std::size_t at) {
    midi_.ticks_per_quarter = static_cast<int>(file_.big(at, 2));
    if (file_[at] >= 0x80) {
      const int frames = 256 - static_cast<int>(file_[at]);
      if (frames != 24 && frames != 25 && frames != 29 && frames != 30)
        return fault_at(at, fmt::format("{} frames a second is not an SMPTE rate", frames));
      const bool drops_frames = frames == 29;  // 30 frames in 1.001 s.
      midi_.ticks_per_quarter = (drops_frames ? 30 : frames) * static_cast<int>(file_[at + 1]);
      midi_.fixed_tempo = drops_frames ? 1'001'000 : 1'000'000;
    }
    if (midi_.ticks_per_quarter == 0) return fault_at(at, "its time division is zero");
    return {};
  }

  [[nodiscard]] std::uint64_t stated_end_of(std::size_t chunk) const {
    return std::uint64_t{chunk} + chunk_head + file_.big(chunk + 4, 4);
  }

  /// Whether a whole chunk that is not a track starts there.
  [[nodiscard]] bool is_other_chunk(std::size_t at) const {
    const auto is_letter = [](char letter) { return letter >= ' ' && letter <= '~'; };
    return !file_.has(at, track_tag) && stated_end_of(at) <= file_.size() &&
           std::ranges::all_of(file_.sub(at, 4).text(), is_letter);
  }

  /// Whether a chunk may well end there.
  [[nodiscard]] bool is_boundary(std::uint64_t end) const {
    if (end >= file_.size()) return end == file_.size();
    const auto at = static_cast<std::size_t>(end);
    return file_.has(at, track_tag) || is_other_chunk(at);
  }

  /// Returns the file's size if there is no other track.
  [[nodiscard]] std::size_t next_tag(std::size_t from, std::size_t to = SIZE_MAX) const {
    return std::min(file_.sub(0, to).text().find(track_tag, from), file_.size());
  }

  /// Moves to the next track, if there is one. Stray bytes are searched only if the header says
  /// that a track is due, because anything may follow the last track, even another MIDI file.
  bool find_track(bool is_due) {
    while (is_other_chunk(at_) && !file_.has(at_, "MThd"))
      at_ = static_cast<std::size_t>(stated_end_of(at_));
    const std::size_t found = is_due || file_.has(at_, track_tag) ? next_tag(at_) : file_.size();
    if (found + chunk_head > file_.size()) return false;
    if (found > at_) {
      midi_.repairs.add(Kind::gap, at_, [&] {
        return fmt::format("{} lay before MIDI track {}", counted(found - at_, "stray byte"),
                           midi_.tracks + 1);
      });
    }
    at_ = found;
    return true;
  }

  void read_track() {
    const std::size_t begin = at_ + chunk_head;
    const std::uint64_t stated = stated_end_of(at_);
    const bool is_credible =
        is_boundary(stated) || (stated < file_.size() && stated >= begin + 3 &&
                                file_.has(static_cast<std::size_t>(stated) - 3, "\xff\x2f\0"sv));
    const std::size_t limit = is_credible ? static_cast<std::size_t>(stated) : next_tag(begin);
    const TrackEnd end = read_midi_track(file_.sub(0, limit), begin, midi_);
    const int number = ++midi_.tracks;

    // A length may be credible only because it covers the next tracks too.
    const bool covers_more = end.marked && next_tag(end.at, limit) < limit;
    const bool is_whole = end.marked || end.at == limit;
    constexpr std::size_t longest_end_of_track = 6;
    if (stated > file_.size() && limit == file_.size() && !end.marked) {
      if (stated - end.at > longest_end_of_track) {
        midi_.repairs.add(Kind::cut, limit, [&] {
          return fmt::format("the file is cut short in MIDI track {}", number);
        });
      }
    } else if (!is_whole) {
      midi_.repairs.add(Kind::cut, end.at, [&] {
        return fmt::format("MIDI track {} ends with an event that is not whole", number);
      });
    } else if (covers_more || (!is_credible && end.at < stated) || end.at > stated) {
      midi_.repairs.add(Kind::length, at_ + 4, [&] {
        return fmt::format("MIDI track {} states {}, but has {}", number,
                           counted(file_.big(at_ + 4, 4), "byte"), end.at - begin);
      });
    }
    at_ = end.marked && (covers_more || !is_credible) ? end.at : limit;
  }

  Bytes file_;
  std::size_t at_ = 0;
  MidiEvents midi_;
};

}  // namespace

bool is_midi(Bytes head) { return is_riff_midi(head) || find_header(head); }

Result<MidiEvents> read_midi_events(Bytes file) { return FileReader{file}.read(); }

}  // namespace earshot::song
