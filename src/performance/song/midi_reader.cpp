// Turns a MIDI file's events into a song's tracks.

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "performance/song/limits.hpp"
#include "performance/song/midi_converter.hpp"
#include "performance/song/midi_events.hpp"
#include "performance/song/midi_loop.hpp"

namespace earshot::song {
namespace {

using NoteId = MidiKeys::NoteId;

constexpr int default_tempo = Beats::Tempo{}.microseconds_per_quarter;
// One name may be copied to every track, so its size is bounded.
constexpr std::size_t longest_name = 4096;

bool is_port(const MidiEvent& event) {
  return event.status == midi::meta && event.first == midi::port && event.data_size > 0;
}

class MidiReader {
 public:
  MidiReader(Bytes file, MidiEvents midi)
      : file_{file}, midi_{std::move(midi)}, sources_(midi_.tracks) {}

  Result<Song> read(const SongReading& reading) {
    if (auto played = play_events(); !played) return fail(played.error());
    if (notes_.empty() && midi_.repairs.has_loss())
      return fail(Errc::bad_song, midi_.repairs.text() + ", and no note could be read");
    if (auto shared = share_master_volume(); !shared) return fail(shared.error());
    song_.length = now_;
    song_.loop = loop_.loop(now_);
    finish_notes();
    for (auto& [key, track] : tracks_) {
      track.name = sources_[key.source].name;
      song_.tracks.push_back(std::move(track));
    }
    if (reading.on_problem && !midi_.repairs.text().empty()) {
      reading.on_problem(
          fail(Errc::cut_short, fmt::format("{}: repaired {}", reading.name, midi_.repairs.text()))
              .value());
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
  struct Channel {
    Channel(MidiReader& reader, int number)
        : state{number},
          keys{{.start = [&reader, this](
                             int key, int velocity,
                             int from) { return reader.start(*this, key, velocity, from); },
                .end = [&reader](NoteId note) { reader.notes_[note].end = reader.now_; }}},
          converter{
              [&reader](NoteId note, Seconds at) { reader.notes_[note].converter_end = at; }} {}
    MidiChannel state;
    MidiKeys keys;
    ConverterChannel converter;
  };
  /// What the notes of one of the song's tracks have in common, in the order of Musician's tracks.
  struct TrackKey {
    int source, channel;
    Instrument converter_instrument;
    int port;
    Instrument instrument;
    int variation;
    auto operator<=>(const TrackKey&) const = default;
  };
  /// A note's place in the song, and what is known of its end.
  struct Started {
    Track* track;
    std::uint32_t index;
    std::uint16_t source;
    std::optional<Seconds> end{}, converter_end{};
  };

  Result<void> play_events() {
    song_.beats.ticks_per_quarter = midi_.ticks_per_quarter;
    song_.musician.as_converter = true;
    set_tempo(midi_.fixed_tempo.value_or(default_tempo));
    // A track's first port holds from its start. MuseScore names it after the program.
    for (const MidiEvent& event : std::views::reverse(midi_.events)) {
      if (is_port(event)) sources_[event.track].port = static_cast<int>(file_[event.data_at]);
    }
    for (const MidiEvent& event : midi_.events) {
      if (midi_.sequential && event.track != event_.track && !midi_.fixed_tempo)
        set_tempo(default_tempo);
      // Summed event by event, as Musician's converter does: the rounding shows in its files.
      now_ += static_cast<double>(event.tick - event_.tick) * tick_length_;
      event_ = event;
      source().end = now_;
      handle();
      if (auto within = check_limits(); !within) return within;
    }
    return {};
  }

  [[nodiscard]] Result<void> check_limits() const {
    const auto refuse = [](const std::string& what) { return fail(Errc::over_limit, what); };
    if (now_ > Song::max_length) return refuse("it is longer than 24 hours");
    if (notes_.size() > Song::max_notes)
      return refuse(fmt::format("it has over {} notes", Song::max_notes));
    if (tracks_.size() > Song::max_tracks)
      return refuse(fmt::format("it has over {} tracks", Song::max_tracks));
    if (sources_[event_.track].name.size() > longest_name) {
      return refuse(
          fmt::format("at byte {}: a track's name is over {} bytes", event_.data_at, longest_name));
    }
    return {};
  }

  void set_tempo(int microseconds) {
    const double beats_per_minute = 60'000'000.0 / microseconds;
    tick_length_ = Seconds{60 / beats_per_minute / midi_.ticks_per_quarter};
    if (std::exchange(tempo_, microseconds) != microseconds)
      song_.beats.tempos.push_back({now_, microseconds});
  }

  Source& source() { return sources_[event_.track]; }

  /// Returns a channel of the current event's port.
  Channel& channel_of(int number) {
    return channels_.try_emplace(source().port * midi::channels + number, *this, number)
        .first->second;
  }

  void handle() {
    const Bytes data = file_.sub(event_.data_at, event_.data_size);
    if (event_.status == midi::meta) return take_meta(data);
    if (event_.status == midi::system_exclusive || event_.status == midi::escape)
      return take_system(data);
    if (event_.status > midi::system_exclusive) return;
    Channel& channel = channel_of(event_.status & 15);
    const int kind = event_.status & 0xf0;
    if (kind == midi::note_on && event_.second > 0) {
      channel.keys.strike(event_.first, event_.second, channel.state.has_portamento());
      if (channel.keys.is_plain())
        channel.converter.strike(now_, event_.track, event_.first, notes_.size() - 1);
    } else if (kind == midi::note_on || kind == midi::note_off) {
      channel.keys.lift(event_.first);
      channel.converter.lift(now_, event_.track, event_.first);
    } else if (kind == midi::control) {
      take_control(channel, event_.first, event_.second);
    } else if (kind == midi::program) {
      channel.state.change_program(event_.first);
      channel.converter.change_program(event_.track, event_.first);
    } else if (kind == midi::bend) {
      channel.state.bend(now_, event_.second << 7 | event_.first);
    } else if (kind == midi::key_pressure) {
      channel.state.move(now_, key_pressure(event_.first), event_.second);
    } else {
      channel.state.move(now_, Controller::pressure, event_.first);
    }
  }

  void take_meta(Bytes data) {
    std::string_view text = data.text();
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    const int kind = event_.first;
    if ((kind == midi::marker || kind == midi::cue || kind == midi::text) &&
        loop_.take_marker(now_, text))
      return;
    if (kind == midi::track_name) {
      source().name = text;
    } else if (kind == midi::text && text.starts_with("@T")) {
      song_.title += fmt::format("{}{}", song_.title.empty() ? "" : " - ", text.substr(2));
    } else if (is_port(event_)) {
      source().port = static_cast<int>(data[0]);
    } else if (kind == midi::tempo) {
      if (!midi_.fixed_tempo && data.big(0, 3) > 0) set_tempo(static_cast<int>(data.big(0, 3)));
    } else if (kind == midi::metre) {
      song_.beats.metres.push_back(
          {now_, static_cast<std::uint8_t>(data[0]), static_cast<std::uint8_t>(data[1])});
    } else if (kind != midi::end_of_track) {
      left_out_.insert(kind < 16 ? "lyrics and other text" : "key signatures and other marks");
    }
  }

  void take_system(Bytes data) {
    // An escape event holds a message as a cable carries it.
    const auto message = read_system_message(data.sub(data[0] == midi::system_exclusive ? 1 : 0));
    if (!message) {
      left_out_.insert("system exclusive messages");
    } else if (message->kind == SystemMessage::Kind::drum_part) {
      channel_of(message->channel).state.set_drums(message->value != 0);
    } else if (message->kind == SystemMessage::Kind::master_volume) {
      master_volume_.set(now_, static_cast<float>(message->value) / 127);
    } else {
      master_volume_.set(now_, 1);
      for (int number = 0; number < midi::channels; ++number) {
        Channel& channel = channel_of(number);
        channel.state.reset(now_, message->standard);
        channel.keys.reset();
        channel.converter.forget_notes();
        channel.converter.set_pedal(now_, false);
      }
    }
  }

  void take_control(Channel& channel, int controller, int value) {
    loop_.take_control(now_, controller);
    if (!channel.state.control(now_, controller, value))
      left_out_.insert("parameters other than the bend range and tuning");
    channel.keys.control(controller, value);
    if (controller == midi::pedal || controller == midi::reset)
      channel.converter.set_pedal(now_, controller == midi::pedal && value >= midi::switched_on);
    if (!channel.keys.is_plain() || controller == midi::all_sound_off ||
        controller >= midi::all_notes_off)
      channel.converter.forget_notes();
  }

  NoteId start(const Channel& channel, int key, int velocity, int from) {
    const int number = event_.status & 15;
    const auto [instrument, variation] = channel.state.sound();
    const Instrument converted = channel.converter.instrument(event_.track, instrument);
    const auto [entry, is_new] = tracks_.try_emplace(
        {event_.track, number, converted, source().port, instrument, variation});
    Track& track = entry->second;
    if (is_new) {
      track = {.instrument = instrument,
               .variation = variation,
               .channel = number + 1,
               .controls = channel.state.controls()};
      if (converted != instrument) track.converter = {instrument, converted};
    }
    notes_.push_back({&track, static_cast<std::uint32_t>(track.notes.size()), event_.track});
    Note& note = track.notes.emplace_back(Note{.start = now_,
                                               .key = static_cast<std::uint8_t>(key),
                                               .velocity = static_cast<std::uint8_t>(velocity)});
    if (from != key && channel.state.portamento_ms() > 0) {
      note.glide = static_cast<std::int8_t>(from - key);
      note.glide_ms = static_cast<std::uint16_t>(channel.state.portamento_ms());
    }
    return notes_.size() - 1;
  }

  /// A pedal that is never lifted holds its notes to the song's end. A key that is never lifted
  /// holds its note only to the end of its own track.
  void finish_notes() {
    for (auto& [number, channel] : channels_) {
      for (const NoteId id : channel.keys.unpedalled())
        notes_[id].end = sources_[notes_[id].source].end;
      if (const auto last = channel.converter.finish()) {
        song_.musician.stated_seconds =
            std::max(song_.musician.stated_seconds.value_or(0),
                     static_cast<std::uint32_t>(std::ceil(last->count())));
      }
    }
    for (const Started& started : notes_) {
      Note& note = started.track->notes[started.index];
      const Seconds end = started.end.value_or(now_);
      note.length = end - note.start;
      if (!started.converter_end || *started.converter_end == end) continue;
      auto& changes = started.track->converter;
      if (!changes) changes = {started.track->instrument, started.track->instrument};
      changes->lengths.push_back({started.index, note.length, *started.converter_end - note.start});
    }
  }

  Result<void> share_master_volume() {
    if (master_volume_.points().empty()) return {};
    std::set<int> used;
    for (const auto& [key, track] : tracks_) used.insert(key.port * midi::channels + key.channel);
    if (master_volume_.points().size() >
        most_control_changes / std::max<std::size_t>(used.size(), 1))
      return too_many_control_changes();
    for (const int number : used) {
      channels_.at(number).state.controls()->others.insert_or_assign(Controller::master_volume,
                                                                     master_volume_);
    }
    return {};
  }

  Bytes file_;
  MidiEvents midi_;
  std::vector<Source> sources_;
  std::map<int, Channel> channels_;  // By port and number.
  std::map<TrackKey, Track> tracks_;
  std::vector<Started> notes_;
  Curve master_volume_{1};
  LoopMarks loop_;
  std::set<std::string_view> left_out_;
  Song song_;
  MidiEvent event_;  // The one that is being handled.
  Seconds now_{0}, tick_length_{0};
  int tempo_ = default_tempo;
};

}  // namespace

Result<Song> read_midi(Bytes file, const SongReading& reading) {
  auto midi = read_midi_events(file);
  if (!midi) return fail(midi.error());
  return MidiReader{file, std::move(*midi)}.read(reading);
}

}  // namespace earshot::song
