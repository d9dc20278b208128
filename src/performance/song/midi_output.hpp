#pragma once

// The parts from which a MIDI file is written.

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "performance/song/formats.hpp"
#include "performance/song/midi_messages.hpp"

namespace earshot::song {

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
    if (*message.begin() >= midi::system_exclusive) put_number(bytes_, data.size());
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

/// What writing a channel needs.
struct ChannelOutput {
  int channel;  ///< From 0.
  const Ticks& ticks;
  std::set<std::string_view>& losses;
};

/// A track of the song, and the file's track that it becomes.
struct TrackOutput {
  const Track* track;
  TrackWriter* writer;
};

/// Writes all but the master volume, which belongs to no channel.
void write_controls(const Controls& controls, TrackWriter& writer, const ChannelOutput& output);
void write_master_volume(const Curve& volume, TrackWriter& writer, const Ticks& ticks);
/// Writes the notes and programs of the tracks that share a channel, given in the file's order.
void write_notes(std::span<const TrackOutput> tracks, const ChannelOutput& output);

}  // namespace earshot::song
