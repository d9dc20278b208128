#include "performance/music/song_track.hpp"

#include <fmt/format.h>

#include <cmath>

#include "assets/files/host_calls.hpp"
#include "earshot/song_audio.hpp"
#include "earshot/song_file.hpp"

namespace earshot {
namespace {

/// Each round of a loop rings on under the next ones, so this limits how many sound at once.
constexpr std::chrono::milliseconds shortest_loop{250};

/// `read_song` begins each message with the name and a colon, even if the name is empty.
Error without_name(Error error) {
  if (error.message.starts_with(": ")) error.message.erase(0, 2);
  return error;
}

}  // namespace

bool SongTrack::recognises(File& file) {
  std::array<std::uint8_t, 4096> head{};
  const auto count = checked_read(file, 0, head);
  return count && song_format_of(std::span{head}.first(*count));
}

Result<SongTrack> SongTrack::read(File& file) {
  const auto bytes = read_whole(file, max_song_bytes);
  if (!bytes) return fail(bytes.error());
  std::optional<Error> repairs;
  // Titles are never shown, so they are read in an encoding in which every byte is valid.
  auto song = read_song(
      *bytes, {.name = "", .encoding = "ISO-8859-1", .on_problem = [&](const Error& each) {
                 repairs = without_name(each);
               }});
  if (!song) return fail(without_name(song.error()));
  const Crop span = song->span();
  if (span.to <= span.from) return fail(Errc::bad_song, "the song is empty");
  return SongTrack{std::move(*song), span, std::move(repairs)};
}

std::int64_t SongTrack::frame_of(Seconds song_time, int rate) const {
  return std::llround((std::clamp(song_time, span.from, span.to) - span.from).count() * rate);
}

Layout SongTrack::layout(int rate) const {
  const std::int64_t shortest = to_frames(shortest_loop, rate);
  std::int64_t end = std::max(frame_of(span.to, rate), shortest);
  Layout made{.info = {.format = "Song", .rate = rate, .channels = 2},
              .tail = to_frames(song_tail, rate)};
  if (song.loop) {
    const LoopPoints loop{frame_of(song.loop->from, rate), frame_of(song.loop->to, rate)};
    if (loop.start < loop.end) {
      made.info.loop = {loop.start, std::max(loop.end, loop.start + shortest)};
      end = std::max(end, made.info.loop->end);
    }
  }
  made.info.frames = end + made.tail;
  return made;
}

Result<AudioInfo> read_sound_info(File& file, std::string_view name) {
  const Result<Layout> recorded = read_layout(file, name);
  if (!may_be_another_format(recorded) || !SongTrack::recognises(file))
    return recorded.map([](const Layout& layout) { return layout.info; });
  const auto track = SongTrack::read(file);
  if (track) return track->layout(SongTrack::usual_rate).info;
  return fail(track.error().code, fmt::format("{}: {}", name, track.error().message));
}

}  // namespace earshot
