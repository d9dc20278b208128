#include <algorithm>

#include "performance/song/musician.hpp"

namespace earshot::song {
namespace {

/// Whether the track goes on from the one before it, on a later bank.
bool is_variation(const Track& track, const Track& before) {
  return track.variation > before.variation && track.instrument == before.instrument &&
         track.channel == before.channel && track.controls == before.controls &&
         track.name == before.name && track.settings == before.settings;
}

}  // namespace

Song with_musician_tracks(Song song) {
  std::vector<Track> tracks;
  for (Track& track : song.tracks) {
    if (tracks.empty() || !is_variation(track, tracks.back())) {
      tracks.push_back(std::move(track));
      continue;
    }
    Track& merged = tracks.back();
    merged.variation = track.variation;
    merged.notes.insert(merged.notes.end(), track.notes.begin(), track.notes.end());
  }
  for (Track& track : tracks) std::ranges::stable_sort(track.notes, {}, &Note::start);
  song.tracks = std::move(tracks);
  return song;
}

Crop automatic_crop(const Song& song) {
  Crop crop{song.notes_end(), song.notes_end()};
  for (const Track& track : song.tracks) {
    if (!track.notes.empty()) crop.from = std::min(crop.from, track.notes.front().start);
  }
  const auto [from, to] = in_hundredths(crop);
  return {Seconds{static_cast<double>(from) / 100}, Seconds{static_cast<double>(to) / 100}};
}

}  // namespace earshot::song
