// Turns a MIDI file's events into a song's tracks.

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "performance/song/midi_channel.hpp"

namespace earshot::song {
namespace {

constexpr int default_tempo = Beats::Tempo{}.microseconds_per_quarter;
// One name may be copied to every track, so its size is bounded.
constexpr std::size_t longest_name = 4096;

class MidiReader {
 public:
  MidiReader(Bytes file, MidiEvents midi)
      : file_{file}, midi_{std::move(midi)}, sources_(midi_.tracks) {}

  Result<Song> read(const SongReading& reading) {
    song_.beats.ticks_per_quarter = midi_.ticks_per_quarter;
    song_.musician.as_converter = true;
    set_tempo(midi_.fixed_tempo.value_or(default_tempo));
    MidiEvent previous;
    for (const MidiEvent& event : midi_.events) {
      if (midi_.sequential && event.track != previous.track && !midi_.fixed_tempo)
        set_tempo(default_tempo);
      // Summed event by event, as Musician's converter does: the rounding shows in its files.
      now_ += static_cast<double>(event.tick - previous.tick) * tick_length_;
      previous = event;
      sources_[event.track].end = now_;
      handle(event);
      if (auto within = check_limits(event); !within) return fail(within.error());
    }
    song_.length = now_;
    close_the_rest();

    for (auto& [key, track] : tracks_) {
      track.name = sources_[std::get<0>(key)].name;
      song_.tracks.push_back(std::move(track));
    }
    if (reading.on_loss) std::ranges::for_each(left_out_, reading.on_loss);
    return std::move(song_);
  }

 private:
  /// One of the file's tracks.
  struct Source {
    std::string_view name;
    int port = 0;
    Seconds end{0};
  };
  /// One key of one channel, in one of the file's tracks.
  struct Key {
    std::vector<std::pair<Track*, std::size_t>> open;
    std::vector<Seconds> deferred;  // Note-offs that wait for the pedal.
  };
  struct Channel {
    explicit Channel(int number) : state{number} {}
    MidiChannel state;
    bool pedal = false;
    std::unordered_map<int, Key> keys;  // By track and key.
    std::vector<Key*> pedalled;
    std::vector<Seconds> silenced;  // The times of the channel's all-notes-off messages.
  };

  [[nodiscard]] Result<void> check_limits(const MidiEvent& event) const {
    const auto refuse = [](const std::string& what) { return fail(Errc::over_limit, what); };
    if (now_ > Song::max_length) return refuse("it is longer than 24 hours");
    if (notes_ > Song::max_notes)
      return refuse(fmt::format("it has over {} notes", Song::max_notes));
    if (tracks_.size() > Song::max_tracks)
      return refuse(fmt::format("it has over {} tracks", Song::max_tracks));
    if (sources_[event.track].name.size() > longest_name) {
      return refuse(
          fmt::format("at byte {}: a track's name is over {} bytes", event.data_at, longest_name));
    }
    return {};
  }

  void set_tempo(int microseconds) {
    const double beats_per_minute = 60'000'000.0 / microseconds;
    tick_length_ = Seconds{60 / beats_per_minute / midi_.ticks_per_quarter};
    if (std::exchange(tempo_, microseconds) != microseconds)
      song_.beats.tempos.push_back({now_, microseconds});
  }

  Channel& channel_of(const MidiEvent& event, int number) {
    return channels_.try_emplace(sources_[event.track].port * 16 + number, number).first->second;
  }

  void handle(const MidiEvent& event) {
    const Bytes data = file_.sub(event.data_at, event.data_size);
    if (event.status == midi::meta) return take_meta(event, data);
    if (event.status >= midi::system_exclusive) return take_system(event, data);
    Channel& channel = channel_of(event, event.status & 15);
    switch (event.status & 0xf0) {
      case midi::note_on:
        return event.second > 0 ? strike(channel, event) : lift(channel, event);
      case midi::note_off:
        return lift(channel, event);
      case midi::control:
        return take_control(channel, event);
      case midi::program:
        return channel.state.change_program(event.track, event.first, xg_);
      case midi::bend:
        return channel.state.bend(now_, event.second << 7 | event.first);
      default:
        left_out_.insert("aftertouch");
    }
  }

  void take_meta(const MidiEvent& event, Bytes data) {
    std::string_view text = data.text();
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    if (event.first == midi::track_name) {
      sources_[event.track].name = text;
    } else if (event.first == midi::text && text.starts_with("@T")) {
      song_.title += fmt::format("{}{}", song_.title.empty() ? "" : " - ", text.substr(2));
    } else if (event.first == midi::port) {
      sources_[event.track].port = static_cast<int>(data[0]);
    } else if (event.first == midi::tempo) {
      if (!midi_.fixed_tempo && data.big(0, 3) > 0) set_tempo(static_cast<int>(data.big(0, 3)));
    } else if (event.first == midi::metre) {
      song_.beats.metres.push_back(
          {now_, static_cast<std::uint8_t>(data[0]), static_cast<std::uint8_t>(data[1])});
    } else if (event.first != midi::end_of_track) {
      left_out_.insert(event.first < 16 ? "lyrics and other text"
                                        : "key signatures and other marks");
    }
  }

  void take_system(const MidiEvent& event, Bytes data) {
    constexpr std::uint32_t roland = 0x41, yamaha = 0x43;
    // Roland numbers its parts from the drums: part 0 is channel 10.
    if (data[0] == roland && data.has(2, "\x42\x12\x40") && data[5] >> 4 == 1 && data[6] == 0x15) {
      const int part = static_cast<int>(data[5] & 15);
      channel_of(event, part == 0 ? midi::drum_channel : part - (part <= 9 ? 1 : 0))
          .state.set_drums(data[7] != 0);
      return;
    }
    xg_ = xg_ || (data[0] == yamaha && data.big(2, 4) == 0x4c00007e);
    left_out_.insert("system exclusive messages");
  }

  void take_control(Channel& channel, const MidiEvent& event) {
    if (event.first == midi::pedal) {
      channel.pedal = event.second >= 64;
      if (channel.pedal) return;
      for (Key* key : std::exchange(channel.pedalled, {})) close_deferred(*key);
    } else if (event.first == midi::all_notes_off || event.first == midi::all_sound_off) {
      channel.silenced.push_back(now_);
    } else if (!channel.state.control(now_, event.first, event.second)) {
      left_out_.insert("other controllers, such as modulation and reverb");
    }
  }

  void strike(Channel& channel, const MidiEvent& event) {
    Key& key = channel.keys[event.track * 128 + event.first];
    close_deferred(key);
    const int number = event.status & 15;
    const auto [instrument, variation] = channel.state.sound(event.track);
    const auto [entry, is_new] = tracks_.try_emplace(
        {event.track, number, instrument, variation, sources_[event.track].port});
    Track& track = entry->second;
    if (is_new) {
      track = {.instrument = instrument,
               .variation = variation,
               .channel = number + 1,
               .controls = channel.state.controls()};
    }
    key.open.emplace_back(&track, track.notes.size());
    track.notes.push_back({now_, Seconds{0}, event.first, event.second});
    ++notes_;
  }

  void lift(Channel& channel, const MidiEvent& event) {
    const auto found = channel.keys.find(event.track * 128 + event.first);
    if (found == channel.keys.end()) return;
    Key& key = found->second;
    if (key.open.size() == key.deferred.size()) return;
    if (!channel.pedal) return close_newest(key, now_);
    key.deferred.push_back(now_);
    channel.pedalled.push_back(&key);
  }

  static void close_newest(Key& key, Seconds at) {
    Note& note = key.open.back().first->notes[key.open.back().second];
    note.length = at - note.start;
    key.open.pop_back();
  }

  void close_deferred(Key& key) const {
    for (; !key.deferred.empty(); key.deferred.pop_back()) close_newest(key, now_);
  }

  /// A pedal that is never lifted holds nothing. The converter then states the last of the
  /// note-offs that waited for the pedal as the song's length.
  void close_the_rest() {
    std::optional<Seconds> last_deferred;
    for (auto& [number, channel] : channels_) {
      for (auto& [id, key] : channel.keys) {
        for (const Seconds at : key.deferred) close_newest(key, at);
        if (!key.deferred.empty())
          last_deferred = std::max(last_deferred.value_or(Seconds{0}), key.deferred.back());
        while (!key.open.empty()) {
          const Seconds start = key.open.back().first->notes[key.open.back().second].start;
          const auto silenced = std::ranges::upper_bound(channel.silenced, start);
          close_newest(key, std::min(sources_[id / 128].end,
                                     silenced != channel.silenced.end() ? *silenced : now_));
        }
      }
    }
    if (last_deferred)
      song_.musician.stated_seconds = static_cast<std::uint32_t>(std::ceil(last_deferred->count()));
  }

  Bytes file_;
  MidiEvents midi_;
  std::vector<Source> sources_;
  std::map<int, Channel> channels_;  // By port and number.
  std::map<std::tuple<int, int, Instrument, int, int>, Track> tracks_;
  std::set<std::string_view> left_out_;
  Song song_;
  Seconds now_{0}, tick_length_{0};
  int tempo_ = default_tempo;
  std::size_t notes_ = 0;
  bool xg_ = false;
};

}  // namespace

Result<Song> read_midi(Bytes file, const SongReading& reading) {
  auto midi = read_midi_events(file);
  if (!midi) return fail(midi.error());
  return MidiReader{file, std::move(*midi)}.read(reading);
}

}  // namespace earshot::song
