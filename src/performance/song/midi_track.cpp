// Reads the events of one track of a MIDI file.

#include "performance/song/midi_events.hpp"

namespace earshot::song {
namespace {

class TrackReader {
 public:
  TrackReader(Bytes file, std::size_t begin, MidiEvents& midi)
      : file_{file},
        at_{begin},
        midi_{midi},
        event_{.tick = midi.sequential && !midi.events.empty() ? midi.events.back().tick : 0,
               .track = static_cast<std::uint16_t>(midi.tracks)} {}

  TrackEnd read() {
    for (;;) {
      const std::size_t begin = at_;
      if (!read_event() || at_ > file_.size()) return {begin, false};
      midi_.events.push_back(event_);
      if (event_.status == midi::meta && event_.first == midi::end_of_track) return {at_, true};
    }
  }

 private:
  /// Reports the byte that was read last.
  void repair(Repairs::Kind kind, std::string_view what) {
    midi_.repairs.add(kind, at_ - 1,
                      [&] { return fmt::format("in MIDI track {}, {}", event_.track + 1, what); });
  }
  std::uint8_t next_byte() { return static_cast<std::uint8_t>(file_[at_++]); }

  std::uint8_t next_data() {
    const std::uint8_t byte = next_byte();
    if (byte < 0x80) return byte;
    repair(Repairs::Kind::range, "a data byte is above 127 and was read as 127");
    return 127;
  }

  /// Fails if the number has more than the 28 bits that the format allows.
  std::optional<std::uint32_t> read_number() {
    for (std::uint32_t value = 0; value >> 21 == 0;) {
      const std::uint8_t byte = next_byte();
      value = value << 7 | (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    return std::nullopt;
  }

  bool read_event() {
    const auto delta = read_number();
    if (!delta) return false;
    event_ = {.tick = event_.tick + *delta, .track = event_.track};
    while (running_ == 0 && at_ < file_.size() && file_[at_] < 0x80) {
      ++at_;
      repair(Repairs::Kind::stray, "a data byte comes before any status byte and was skipped");
    }
    if (at_ >= file_.size()) return false;
    // The standard has meta and system events cancel the running status, but real files go on.
    event_.status = file_[at_] >= 0x80 ? next_byte() : running_;
    if (event_.status >= midi::system_exclusive) return read_system_event();

    running_ = event_.status;
    event_.first = next_data();
    const int kind = event_.status & 0xf0;
    if (kind != midi::program && kind != midi::channel_pressure) event_.second = next_data();
    return true;
  }

  bool read_system_event() {
    if (event_.status == midi::meta) {
      event_.first = next_byte();
    } else if (event_.status != midi::system_exclusive && event_.status != midi::escape) {
      constexpr std::uint8_t time_code = 0xf1, song_position = 0xf2, song_select = 0xf3;
      repair(Repairs::Kind::stray, "a message that belongs only on a cable was skipped");
      if (event_.status == time_code || event_.status == song_select) at_ += 1;
      if (event_.status == song_position) at_ += 2;
      return true;
    }
    const auto size = read_number();
    if (!size) return false;
    // Whatever length an end-of-track event states, nothing follows it.
    if (event_.status == midi::meta && event_.first == midi::end_of_track) return true;
    event_.data_at = static_cast<std::uint32_t>(at_);
    event_.data_size = *size;
    at_ += *size;
    return true;
  }

  Bytes file_;
  std::size_t at_;
  MidiEvents& midi_;
  MidiEvent event_;
  std::uint8_t running_ = 0;
};

}  // namespace

TrackEnd read_midi_track(Bytes file, std::size_t begin, MidiEvents& midi) {
  return TrackReader{file, begin, midi}.read();
}

}  // namespace earshot::song
