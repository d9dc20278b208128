#include <utility>

#include "earshot/chunks.hpp"
#include "performance/song/bend_slices.hpp"
#include "performance/song/deflate.hpp"
#include "performance/song/formats.hpp"

namespace earshot {
namespace {

using namespace song;
using Event = MusicianChunk::Event;

constexpr unsigned chunk_version = 1, longest_interval = 255;
constexpr std::int64_t coordinate_bias = 0x7fff'ffff;
constexpr std::size_t header_size = 24, most_inflated = std::size_t{1} << 20;
constexpr Seconds longest_chunk{25.5};

void put_events(Buffer& out, const std::vector<Event>& events, bool live) {
  constexpr double spacer_seconds = longest_interval / ticks_per_second;
  for (Seconds previous{0}; const Event& event : events) {
    double interval = (event.at - std::exchange(previous, event.at)).count();
    for (; interval > spacer_seconds; interval -= spacer_seconds) out.push_back(spacer);
    const std::int64_t units =
        live ? 0
             : round_up_halves(std::clamp(event.length.count(), 0.0, longest_note_seconds) *
                               units_per_second);
    put_big(out, event.key | ((live ? event.on : units > 0xff) ? key_flag : 0), 1);
    put_big(out, round_up_halves(interval * ticks_per_second), 1);
    if (!live) put_big(out, units, units > 0xff ? 2 : 1);
  }
}

bool is_valid(const MusicianChunk::Part& part) {
  return part.events.size() <= 0xffff && std::ranges::is_sorted(part.events, {}, &Event::at) &&
         std::ranges::all_of(part.events, [](const Event& event) {
           // Rounding errors add up, so a decoded event may lie past the end of its chunk.
           return event.at.count() >= 0 && event.at < 2 * longest_chunk && event.key >= 0 &&
                  event.key <= 126 && !std::isnan(event.length.count());
         });
}

/// Moves `at` past the events, and past the end if they are cut short.
std::vector<Event> read_events(Bytes bytes, std::size_t& at, std::size_t count, bool live) {
  std::vector<Event> events;
  for (std::int64_t ticks = 0; events.size() < count && at <= bytes.size(); at += 2) {
    for (; bytes[at] == spacer; ++at) ticks += longest_interval;
    ticks += bytes[at + 1];
    const bool flagged = (bytes[at] & key_flag) != 0;
    const std::size_t width = live ? 0 : flagged ? 2 : 1;
    events.push_back({Seconds{static_cast<double>(ticks) / ticks_per_second},
                      static_cast<int>(bytes[at] & 0x7f),
                      Seconds{bytes.big(at + 2, width) / units_per_second}, flagged || !live});
    at += width;
  }
  return events;
}

/// Times are those of the arranged song. Stops early once `room` has run out.
std::vector<Event> events_of(const Track& track, bool live, std::ptrdiff_t& room) {
  std::vector<Event> events;
  if (track.notes.empty()) return events;
  for_each_slice(
      track.notes, in_semitones(track.controls->bend), [&](Seconds start, Seconds length, int key) {
        const bool playable = key >= lowest_playable_key && key <= highest_playable_key;
        for (int copies = !playable ? 0 : track.settings.accent ? 2 : 1; copies > 0; --copies) {
          events.push_back({start, key, live ? Seconds{0} : length});
          if (live) events.push_back({start + length, key, Seconds{0}, false});
        }
        return --room >= 0;
      });
  std::ranges::stable_sort(events, {}, &Event::at);
  return events;
}

/// The add-on crops a song that has no crop to its notes, in hundredths of a second.
Song as_streamed(const Song& song) {
  Song streamed = with_musician_tracks(song);
  if (!streamed.crop) streamed.crop = automatic_crop(streamed);
  return streamed;
}

}  // namespace

Result<std::vector<std::uint8_t>> encode_musician_chunk(const MusicianChunk& chunk) {
  if (chunk.parts.size() > 0xff || !std::ranges::all_of(chunk.parts, is_valid) ||
      std::min(chunk.x, chunk.y) < -coordinate_bias) {
    return fail(
        Errc::bad_argument,
        "a Musician chunk holds up to 255 parts of 65,535 events, in order of time from its "
        "start, on keys 0 to 126, at coordinates from -2,147,483,647 on");
  }
  Buffer out{static_cast<std::uint8_t>((chunk.live ? live_mode : durations_mode) | chunk_version),
             chunk.tenths_of_a_second, chunk.song_id};
  put_big(out, chunk.seconds_left, 2);
  put_big(out, chunk.x + coordinate_bias, 4);
  put_big(out, chunk.y + coordinate_bias, 4);
  put_big(out, chunk.instance, 4);
  put_big(out, chunk.realm, 2);
  put_big(out, chunk.player, 4);
  put_big(out, chunk.parts.size(), 1);
  for (const MusicianChunk::Part& part : chunk.parts) {
    out.insert(out.end(), {part.track, part.instrument});
    put_big(out, part.events.size(), 2);
  }
  for (const MusicianChunk::Part& part : chunk.parts) put_events(out, part.events, chunk.live);
  return deflated(Bytes{out});
}

Result<MusicianChunk> decode_musician_chunk(std::span<const std::uint8_t> deflated) {
  Buffer inflated;
  if (!Inflater{}.append(Bytes{deflated}, inflated, most_inflated))
    return fail(Errc::bad_song,
                "a Musician chunk is not a whole deflate stream, or inflates past 1 MiB");
  const Bytes bytes{inflated};
  const unsigned mode = bytes[0] & 0xf0;
  if ((mode != durations_mode && mode != live_mode) || (bytes[0] & 0x0f) > chunk_version)
    return fault_at(0, "the chunk's mode or version is not known");

  const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); };
  const auto coordinate = [&](std::size_t at) {
    return static_cast<std::int32_t>(
        std::min<std::int64_t>(bytes.big(at, 4) - coordinate_bias, INT32_MAX));
  };
  MusicianChunk chunk{mode == live_mode, byte(1),
                      byte(2),           static_cast<std::uint16_t>(bytes.big(3, 2)),
                      coordinate(5),     coordinate(9),
                      bytes.big(13, 4),  static_cast<std::uint16_t>(bytes.big(17, 2)),
                      bytes.big(19, 4)};
  const std::size_t notes_at = header_size + 4 * std::size_t{byte(header_size - 1)};
  std::size_t at = notes_at;
  for (std::size_t heading = header_size; heading < notes_at; heading += 4)
    chunk.parts.push_back({byte(heading), byte(heading + 1),
                           read_events(bytes, at, bytes.big(heading + 2, 2), chunk.live)});
  if (at > bytes.size()) return fault_at(bytes.size(), "the chunk is cut short");
  return chunk;
}

Result<std::vector<MusicianChunk>> musician_chunks(const Song& song, const MusicianChunk& header) {
  if (auto checked = check_song(song); !checked) return fail(checked.error());
  const Song plain = arranged(as_streamed(song));
  const Seconds length{header.tenths_of_a_second / 10.0};
  const Seconds end = plain.length;
  if (length == Seconds{0} || plain.tracks.size() > 0xff || end.count() > 0xffff)
    return fail(Errc::over_limit,
                "Musician streams up to 255 tracks and 65,535 s, in chunks of 0.1 s or more");

  std::vector<MusicianChunk> chunks(std::max<std::size_t>(std::llround(std::ceil(end / length)), 1),
                                    header);
  for (double index = 0; MusicianChunk & chunk : chunks) {
    chunk.seconds_left = static_cast<std::uint16_t>(std::ceil((end - index++ * length).count()));
    chunk.parts.clear();
  }
  std::ptrdiff_t room = Song::max_notes;
  for (std::uint8_t number = 0; const Track& track : plain.tracks) {
    ++number;
    for (Event event : events_of(track, header.live, room)) {
      const std::size_t index =
          std::min(static_cast<std::size_t>(event.at / length), chunks.size() - 1);
      auto& parts = chunks[index].parts;
      if (parts.empty() || parts.back().track != number)
        parts.push_back({number, static_cast<std::uint8_t>(track.instrument)});
      event.at = std::max(event.at - static_cast<double>(index) * length, Seconds{0});
      parts.back().events.push_back(event);
    }
    if (room < 0) return fail(Errc::over_limit, "the song's bends make over a million slices");
  }
  return chunks;
}

}  // namespace earshot
