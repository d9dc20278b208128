#include <algorithm>
#include <array>
#include <utility>

#include "performance/song/formats.hpp"
#include "performance/song/musician.hpp"

namespace earshot::song {
namespace {

class MusReader {
 public:
  explicit MusReader(Bytes file) : file_{file} {}

  Result<Song> read() {
    if (!file_.has(0, "MUS8") && !file_.has(0, "MUS7")) {
      return fault_at(0, fmt::format("\"{}\" is not a Musician version that can be read; those "
                                     "are MUS7 and MUS8",
                                     file_.sub(0, 4).text()));
    }
    song_.title = take_text();
    const std::uint32_t mode = read_number(1);
    if (!is_short() && mode != durations_mode && mode != live_mode)
      return fault_at(at_ - 1, fmt::format("{:#04x} is not one of Musician's modes", mode));
    const std::uint32_t stated = read_number(3);
    song_.musician = {.live = mode == live_mode, .stated_seconds = stated};
    song_.tracks.resize(read_number(1));
    std::vector<std::uint32_t> counts;
    for (Track& track : song_.tracks) {
      track.instrument = static_cast<Instrument>(read_number(1));
      const auto channel = static_cast<int>(read_number(1));
      track.channel = channel <= 16 ? channel : 0;
      counts.push_back(read_number(2));
    }
    if (is_short()) return cut_short("its header");

    for (std::size_t index = 0; index < counts.size(); ++index) {
      read_notes(song_.tracks[index].notes, counts[index]);
      if (is_short()) return cut_short(fmt::format("the notes of track {}", index + 1));
    }
    for (Track& track : song_.tracks) track.name = take_text();
    if (is_short()) return cut_short("its tracks' names");
    if (at_ < file_.size()) read_settings();
    if (is_short()) return cut_short("its settings");
    if (latest_ > Song::max_length) return fail(Errc::over_limit, "it is longer than 24 hours");
    song_.length = std::max(std::min(Seconds{stated}, Song::max_length), latest_);
    return std::move(song_);
  }

 private:
  [[nodiscard]] bool is_short() const { return at_ > file_.size(); }
  [[nodiscard]] tl::unexpected<Error> cut_short(std::string_view where) const {
    return fault_at(file_.size(), fmt::format("the song is cut short in {}", where));
  }
  std::uint32_t read_number(std::size_t bytes) { return file_.big((at_ += bytes) - bytes, bytes); }
  std::string take_text() {
    const std::size_t size = read_number(2);
    return std::string{file_.sub((at_ += size) - size, size).text()};
  }

  void read_notes(std::vector<Note>& notes, std::uint32_t count) {
    std::array<std::vector<std::size_t>, 128> open;
    std::uint64_t base = 0;
    std::uint64_t previous_tick = UINT64_MAX;
    double rank = 0;  // Among the events of one tick.
    Seconds last{0};
    for (; count > 0 && !is_short(); --count) {
      std::uint32_t first = read_number(1);
      for (; first == spacer; first = read_number(1)) base += spacer_ticks;
      const bool flagged = (first & key_flag) != 0;
      const auto key = static_cast<std::uint8_t>(first & ~key_flag);
      const std::uint64_t tick = base + read_number(2);
      rank = std::exchange(previous_tick, tick) == tick && song_.musician.live ? rank + 1 : 0;
      const Seconds time =
          Seconds{static_cast<double>(tick) / ticks_per_second} + rank * live_event_spacing;
      last = std::max(last, time);
      if (!song_.musician.live) {
        notes.push_back({time, Seconds{read_number(flagged ? 2 : 1) / units_per_second}, key});
      } else if (flagged) {
        open[key].push_back(notes.size());
        notes.push_back({.start = time, .key = key});
      } else if (!open[key].empty()) {
        Note& note = notes[open[key].back()];
        note.length = std::max(time - note.start, Seconds{0});
        open[key].pop_back();
      }
    }
    for (const auto& unclosed : open) {
      for (const std::size_t index : unclosed) notes[index].length = last - notes[index].start;
    }
    std::ranges::stable_sort(notes, {}, &Note::start);
    for (const Note& note : notes) latest_ = std::max(latest_, note.end());
  }

  void read_settings() {
    const Seconds from = std::min(Seconds{read_number(4) / 100.0}, Song::max_length);
    song_.crop = {from, std::clamp(Seconds{read_number(4) / 100.0}, from, Song::max_length)};
    for (Track& track : song_.tracks) {
      const std::uint32_t flags = read_number(1);
      const auto instrument = static_cast<Instrument>(read_number(1));
      track.settings = {.muted = (flags & flag::muted) != 0,
                        .solo = (flags & flag::solo) != 0,
                        .accent = (flags & flag::accent) != 0,
                        .transpose = std::min(static_cast<int>(read_number(1)) - 127, 127)};
      if ((flags & flag::has_instrument) == 0) {
        track.settings.instrument = no_instrument;
      } else if (instrument != track.instrument) {
        track.settings.instrument = instrument;
      }
    }
  }

  Bytes file_;
  std::size_t at_ = 4;  // Runs past the end if the file is truncated.
  Song song_;
  Seconds latest_{0};
};

}  // namespace

Result<Song> read_mus(Bytes file) { return MusReader{file}.read(); }

}  // namespace earshot::song
