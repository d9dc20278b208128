#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "performance/song/midi_events.hpp"
#include "performance/song/note_edges.hpp"

namespace earshot::song {
namespace {

/// Turns seconds into ticks, along the song's tempos.
class Ticks {
 public:
  Ticks(const std::vector<Beats::Tempo>& tempos, int per_quarter) {
    const auto rate = [=](const Beats::Tempo& tempo) {
      return per_quarter * 1e6 / tempo.microseconds_per_quarter;
    };
    stretches_.push_back({Seconds{0}, 0, rate({})});
    for (const Beats::Tempo& tempo : tempos) {
      // A tempo changes on a whole tick, so the next stretch starts at that tick's own time.
      const Stretch last = stretches_.back();
      const std::int64_t tick = (*this)(tempo.at);
      stretches_.push_back({last.from + Seconds{static_cast<double>(tick - last.tick) / last.rate},
                            tick, rate(tempo)});
    }
  }

  std::int64_t operator()(Seconds time) const {
    const Stretch& stretch = *std::prev(std::ranges::upper_bound(
        stretches_.begin() + 1, stretches_.end(), time, {}, &Stretch::from));
    // Rounding up must not make a file that is too long to read.
    const Seconds room = std::max(Song::max_length - Seconds{0.1} - stretch.from, Seconds{0});
    return stretch.tick +
           std::min<std::int64_t>(std::llround((time - stretch.from).count() * stretch.rate),
                                  std::llround(std::floor(room.count() * stretch.rate)));
  }

 private:
  struct Stretch {
    Seconds from;
    std::int64_t tick;
    double rate;
  };
  std::vector<Stretch> stretches_;
};

/// One of the file's tracks. Events at one tick stay in the order in which they were added.
class TrackWriter {
 public:
  void add(std::int64_t tick, std::initializer_list<int> message, std::string_view data = {}) {
    const std::size_t begin = bytes_.size();
    for (const int byte : message) put_big(bytes_, byte, 1);
    if (*message.begin() == midi::meta) put_number(bytes_, data.size());
    put_text(bytes_, data);
    events_.push_back({tick, begin, bytes_.size()});
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  void write(Buffer& file, std::int64_t end) {
    constexpr std::int64_t longest_wait = (1 << 28) - 1;
    std::ranges::stable_sort(events_, {}, &Event::tick);
    add(std::max(end, events_.empty() ? 0 : events_.back().tick), {midi::meta, midi::end_of_track});
    Buffer chunk;
    std::int64_t now = 0;
    for (const Event& event : events_) {
      for (; event.tick - now > longest_wait; now += longest_wait) {
        if (chunk.size() > max_song_bytes) break;  // The whole file will be refused.
        put_number(chunk, longest_wait);
        chunk.insert(chunk.end(), {midi::meta, midi::text, 0});
      }
      put_number(chunk, event.tick - std::exchange(now, event.tick));
      chunk.insert(chunk.end(), bytes_.data() + event.begin, bytes_.data() + event.end);
    }
    put_text(file, "MTrk");
    put_big(file, chunk.size(), 4);
    file.insert(file.end(), chunk.begin(), chunk.end());
  }

 private:
  struct Event {
    std::int64_t tick;
    std::size_t begin, end;
  };

  static void put_number(Buffer& out, std::uint64_t value) {
    for (int shift = 21; shift > 0; shift -= 7) {
      if (value >> shift != 0) put_big(out, value >> shift | 0x80, 1);
    }
    put_big(out, value & 0x7f, 1);
  }

  Buffer bytes_;
  std::vector<Event> events_;
};

class MidiWriter {
 public:
  MidiWriter(Song song, int ticks_per_quarter)
      : song_{std::move(song)},
        ticks_per_quarter_{ticks_per_quarter},
        ticks_{song_.beats.tempos, ticks_per_quarter},
        writers_(song_.tracks.size()) {}

  Result<SongBytes> write() {
    assign_channels();
    if (!channels_.empty() && channels_.rbegin()->first >= 256 * 16)
      return fail(Errc::over_limit, "the song needs more than MIDI's 256 ports");
    // Shared controls and long waits can make the file thousands of times the song's size.
    for (std::size_t bytes = 0; const auto& [slot, tracks] : channels_) {
      write_channel(slot, tracks);
      bytes += writers_[tracks.front()].size();
      if (bytes > max_song_bytes) return too_big_to_write();
    }

    SongBytes out;
    put_text(out.bytes, "MThd");
    put_big(out.bytes, 6, 4);
    put_big(out.bytes, 1, 2);
    put_big(out.bytes, writers_.size() + 1, 2);
    put_big(out.bytes, ticks_per_quarter_, 2);
    conductor().write(out.bytes, ticks_(song_.length));
    for (TrackWriter& writer : writers_) {
      if (out.bytes.size() > max_song_bytes) return too_big_to_write();
      writer.write(out.bytes, 0);
    }
    if (has_ports())
      out.losses.emplace_back("separate channels, on players that ignore MIDI ports");
    if (std::ranges::any_of(song_.tracks, &TrackSettings::accent, &Track::settings))
      out.losses.emplace_back("accents (now higher velocities)");
    return out;
  }

 private:
  [[nodiscard]] bool has_ports() const { return channels_.lower_bound(16) != channels_.end(); }

  [[nodiscard]] TrackWriter conductor() const {
    TrackWriter track;
    track.add(0, {midi::meta, midi::track_name}, song_.title);
    if (!song_.title.empty()) track.add(0, {midi::meta, midi::text}, "@T" + song_.title);
    const auto add = [&](Seconds at, int kind, std::uint64_t value, int size) {
      Buffer data;
      put_big(data, value, size);
      track.add(ticks_(at), {midi::meta, kind}, Bytes{data}.text());
    };
    for (const auto& [at, microseconds] : song_.beats.tempos) add(at, midi::tempo, microseconds, 3);
    constexpr unsigned clocks_per_click = 24, parts_of_a_quarter = 8;
    for (const auto& [at, beats, unit] : song_.beats.metres) {
      add(at, midi::metre,
          unsigned{beats} << 24 | unit << 16 | clocks_per_click << 8 | parts_of_a_quarter, 4);
    }
    return track;
  }

  /// Tracks share a channel if they did before. A slot is a port and a channel: 16 to a port.
  void assign_channels() {
    std::vector<std::size_t> homeless;
    for (std::size_t index = 0; index < song_.tracks.size(); ++index) {
      if (!settle(index, song_.tracks[index].channel - 1)) homeless.push_back(index);
    }
    for (const std::size_t index : homeless) {
      for (int slot = 0; !settle(index, slot);) ++slot;
    }
  }

  bool settle(std::size_t index, int slot) {
    const Track& track = song_.tracks[index];
    if (slot < 0 || (slot % 16 == midi::drum_channel) != (track.instrument >= first_drum_kit))
      return false;
    std::vector<std::size_t>& tracks = channels_[slot];
    if (!tracks.empty()) {
      const Track& first = song_.tracks[tracks.front()];
      const bool belongs = track.instrument >= first_drum_kit ||
                           (first.channel == track.channel && track.channel != 0);
      if (!belongs || (first.controls != track.controls && *first.controls != *track.controls))
        return false;
    }
    tracks.push_back(index);
    return true;
  }

  void write_channel(int slot, const std::vector<std::size_t>& tracks) {
    const int channel = slot % 16;
    std::vector<std::pair<std::size_t, NoteEdge>> edges;
    for (const std::size_t index : tracks) {
      writers_[index].add(0, {midi::meta, midi::track_name}, song_.tracks[index].name);
      if (has_ports())
        writers_[index].add(0, {midi::meta, midi::port},
                            std::string(1, static_cast<char>(slot / 16)));
      for (const NoteEdge& edge : note_edges(song_.tracks[index].notes, std::cref(ticks_)))
        edges.emplace_back(index, edge);
    }
    write_controls(writers_[tracks.front()], channel, *song_.tracks[tracks.front()].controls);

    // A channel has one program at a time, so each note sets it if another track has changed it.
    std::ranges::stable_sort(edges, {}, [](const auto& each) { return each.second.tick; });
    std::pair sound{no_instrument, 0};
    std::set<std::size_t> introduced;
    for (const auto& [index, edge] : edges) {
      const Track& track = song_.tracks[index];
      TrackWriter& writer = writers_[index];
      if (const std::pair own{track.instrument, track.variation};
          edge.on && (introduced.insert(index).second || own != sound)) {
        if (own.second != sound.second)
          writer.add(edge.tick, {midi::control | channel, midi::bank, own.second});
        writer.add(edge.tick, {midi::program | channel, own.first % first_drum_kit});
        sound = own;
      }
      const double velocity = edge.note->velocity * (track.settings.accent ? std::sqrt(2.0) : 1);
      writer.add(edge.tick,
                 {(edge.on ? midi::note_on : midi::note_off) | channel, edge.note->key,
                  edge.on ? std::min<int>(static_cast<int>(std::lround(velocity)), 127) : 64});
    }
  }

  template <class Add>
  void for_each_value(const Curve& curve, const Curve& usual, const Add& add) const {
    if (curve.at(Seconds{0}) != usual.at(Seconds{0})) add(0, curve.at(Seconds{0}));
    for (const auto& [at, value] : curve.points()) {
      if (at > Seconds{0}) add(ticks_(at), value);
    }
  }

  void write_controls(TrackWriter& writer, int channel, const Controls& controls) const {
    const Controls usual;
    const auto control = [&](std::int64_t tick, int controller, double value) {
      writer.add(tick, {midi::control | channel, controller, static_cast<int>(std::lround(value))});
    };
    for_each_value(controls.volume, usual.volume,
                   [&](auto tick, float value) { control(tick, midi::volume, value * 127); });
    for_each_value(controls.expression, usual.expression,
                   [&](auto tick, float value) { control(tick, midi::expression, value * 127); });
    for_each_value(controls.pan, usual.pan,
                   [&](auto tick, float value) { control(tick, midi::pan, 64 + value * 63); });

    float range = 2;
    for_each_value(controls.bend, usual.bend, [&](auto /*tick*/, float value) {
      range = std::clamp(std::ceil(std::abs(value)), range, 127.0F);
    });
    if (range > 2) {
      control(0, midi::parameter, 0);
      control(0, midi::parameter_fine, 0);
      control(0, midi::data, range);
      control(0, midi::data_fine, 0);
    }
    for_each_value(controls.bend, usual.bend, [&](auto tick, float value) {
      const int wheel =
          std::clamp(static_cast<int>(std::lround((1.0 + value / range) * midi::bend_centre)), 0,
                     2 * midi::bend_centre - 1);
      writer.add(tick, {midi::bend | channel, wheel & 127, wheel >> 7});
    });
  }

  Song song_;
  int ticks_per_quarter_;
  Ticks ticks_;
  std::vector<TrackWriter> writers_;
  std::map<int, std::vector<std::size_t>> channels_;  // The tracks in each slot.
};

}  // namespace

Result<SongBytes> write_midi(const Song& song) {
  Song plain = arranged(song);
  const std::size_t dropped = song.note_count() - plain.note_count();
  // A crop may start between two ticks, and finer ticks keep the notes in place.
  const bool shifted = song.crop && song.crop->from > Seconds{0};
  const int ticks = song.beats.ticks_per_quarter;
  auto out =
      MidiWriter{std::move(plain), shifted ? ticks * std::max(8160 / ticks, 1) : ticks}.write();
  if (out && dropped > 0)
    out->losses.push_back(counted(dropped, "note") + " that the settings or the crop leave silent");
  return out;
}

}  // namespace earshot::song
