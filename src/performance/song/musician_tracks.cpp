#include <algorithm>
#include <utility>

#include "performance/song/musician.hpp"

namespace earshot::song {
namespace {

void apply_converter_changes(Track& track) {
  const auto changes = std::exchange(track.converter, std::nullopt);
  if (!changes) return;
  if (track.instrument == changes->heard) track.instrument = changes->converted;
  for (const auto& [index, heard, converted] : changes->lengths) {
    if (index < track.notes.size() && track.notes[index].length == heard)
      track.notes[index].length = converted;
  }
}

bool is_alike(const Track& track, const Track& before) {
  return track.instrument == before.instrument && track.channel == before.channel &&
         track.controls == before.controls && track.name == before.name &&
         track.settings == before.settings;
}

}  // namespace

Song with_musician_tracks(Song song) {
  std::vector<Track> tracks;
  for (std::pair<Instrument, int> sound; Track & track : song.tracks) {
    // The tracks that one MIDI track gave are in rising order of their sounds.
    const auto before = std::exchange(sound, {track.instrument, track.variation});
    apply_converter_changes(track);
    if (tracks.empty() || sound <= before || !is_alike(track, tracks.back())) {
      tracks.push_back(std::move(track));
      continue;
    }
    Track& merged = tracks.back();
    merged.variation = std::max(merged.variation, track.variation);  // To list it as lost.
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
