#include "performance/song/midi_events.hpp"

#include <algorithm>

namespace earshot::song {
namespace {

/// Reads the events of one track chunk.
class TrackReader {
 public:
  /// `end` is where the chunk's header says that it ends, which may be past the file.
  TrackReader(Bytes file, std::size_t begin, std::size_t end, MidiEvent start)
      : file_{file}, at_{begin}, end_{end}, event_{start} {}

  Result<void> read(std::vector<MidiEvent>& events) {
    constexpr std::size_t longest_end_of_track = 6;
    while (at_ < end_) {
      const std::size_t begin = at_;
      const auto read = read_event();
      if (at_ > std::min(end_, file_.size())) {
        if (end_ <= file_.size()) return fault(begin, "an event runs past the end of the track");
        if (end_ - begin <= longest_end_of_track) return {};
        return fault(file_.size(), fmt::format("the file is cut short, {} before the track's end",
                                               counted(end_ - file_.size(), "byte")));
      }
      if (!read) return fault(at_ - 1, read.error());
      events.push_back(event_);
      if (event_.status == midi::meta && event_.first == midi::end_of_track) break;
    }
    return {};
  }

 private:
  using Step = tl::expected<void, std::string_view>;

  [[nodiscard]] tl::unexpected<Error> fault(std::size_t at, std::string_view cause) const {
    return fault_at(at, fmt::format("in MIDI track {}, {}", event_.track + 1, cause));
  }
  std::uint8_t next_byte() { return static_cast<std::uint8_t>(file_[at_++]); }

  std::optional<std::uint32_t> read_number() {
    std::uint32_t value = 0;
    for (int count = 0; count < 4; ++count) {
      const std::uint8_t byte = next_byte();
      value = value << 7 | (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    return std::nullopt;
  }

  Step read_event() {
    const auto delta = read_number();
    if (!delta) return tl::make_unexpected("a time is longer than four bytes");
    event_ = {.tick = event_.tick + *delta, .track = event_.track};
    // The standard has meta and system events cancel the running status, but real files go on.
    event_.status = file_[at_] >= 0x80 || at_ >= file_.size() ? next_byte() : running_;
    if (event_.status == 0) return tl::make_unexpected("a data byte comes before any status byte");
    if (event_.status >= midi::system_exclusive) return read_long_event();

    running_ = event_.status;
    event_.first = next_byte();
    const int kind = event_.status & 0xf0;
    if (kind != midi::program && kind != midi::channel_pressure && event_.first < 0x80)
      event_.second = next_byte();
    if (event_.first < 0x80 && event_.second < 0x80) return {};
    return tl::make_unexpected("a message's data byte is above 127");
  }

  Step read_long_event() {
    if (event_.status == midi::meta) {
      event_.first = next_byte();
    } else if (event_.status != midi::system_exclusive && event_.status != midi::escape) {
      return tl::make_unexpected("a status byte is not one that a file may hold");
    }
    const auto size = read_number();
    if (!size) return tl::make_unexpected("a length is longer than four bytes");
    event_.data_at = static_cast<std::uint32_t>(at_);
    event_.data_size = *size;
    at_ += *size;
    return {};
  }

  Bytes file_;
  std::size_t at_, end_;
  MidiEvent event_;
  std::uint8_t running_ = 0;
};

/// Where the standard MIDI file begins.
Result<std::size_t> find_header(Bytes file) {
  if (!file.has(0, "RIFF")) return 0;
  for (std::uint64_t at = 12; at < file.size(); at += 8 + (file.little(at + 4, 4) + 1ULL) / 2 * 2) {
    if (file.has(at, "data") && file.has(at + 8, "MThd")) return at + 8;
  }
  return fault_at(file.size(), "the RIFF file ends with no MIDI data in it");
}

Result<void> read_division(Bytes file, std::size_t at, MidiEvents& midi) {
  midi.ticks_per_quarter = static_cast<int>(file.big(at, 2));
  if (file[at] >= 0x80) {
    const int frames = 256 - static_cast<int>(file[at]);
    if (frames != 24 && frames != 25 && frames != 29 && frames != 30)
      return fault_at(at, fmt::format("{} frames a second is not an SMPTE rate", frames));
    const bool drops_frames = frames == 29;  // 30 frames in 1.001 s.
    midi.ticks_per_quarter = (drops_frames ? 30 : frames) * static_cast<int>(file[at + 1]);
    midi.fixed_tempo = drops_frames ? 1'001'000 : 1'000'000;
  }
  if (midi.ticks_per_quarter == 0) return fault_at(at, "its time division is zero");
  return {};
}

}  // namespace

Result<MidiEvents> read_midi_events(Bytes file) {
  const auto header = find_header(file);
  if (!header) return fail(header.error());
  if (file.size() < *header + 14) return fault_at(file.size(), "the MIDI header is cut short");
  const std::uint32_t header_size = file.big(*header + 4, 4);
  const std::uint32_t format = file.big(*header + 8, 2);
  if (header_size < 6) return fault_at(*header + 4, "the MIDI header's size is too small");
  if (format > 2) return fault_at(*header + 8, fmt::format("there is no MIDI format {}", format));
  MidiEvents midi{.tracks = static_cast<int>(file.big(*header + 10, 2)), .sequential = format == 2};
  if (auto divided = read_division(file, *header + 12, midi); !divided)
    return fail(divided.error());

  std::uint64_t at = *header + 8 + std::uint64_t{header_size};
  for (std::uint16_t track = 0; track < midi.tracks;) {
    if (at + 8 > file.size()) {
      return fault_at(file.size(), fmt::format("the file is cut short, after {} of its {}", track,
                                               counted(midi.tracks, "MIDI track")));
    }
    const std::uint64_t end = at + 8 + file.big(at + 4, 4);
    if (file.has(at, "MTrk")) {
      const MidiEvent start{
          .tick = midi.sequential && !midi.events.empty() ? midi.events.back().tick : 0,
          .track = track++};
      TrackReader reader{file, static_cast<std::size_t>(at + 8),
                         static_cast<std::size_t>(std::min<std::uint64_t>(end, SIZE_MAX)), start};
      if (auto read = reader.read(midi.events); !read) return fail(read.error());
    } else if (end > file.size()) {
      return fault_at(at, fmt::format("MIDI track {} should begin here", track + 1));
    }
    at = end;
  }
  std::ranges::stable_sort(midi.events, {}, &MidiEvent::tick);
  return midi;
}

}  // namespace earshot::song
