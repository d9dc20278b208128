#pragma once

#include "support/disk.hpp"
#include "support/songs.hpp"
#include "support/tone_bank.hpp"

namespace earshot::test {

/// Writes `bank`, and `trio.mid`. Each of its three tracks has a drone, from C4 up in octaves. The
/// next three have a pip on G5 every 0.9 s, in turn.
inline void write_band_files(const TemporaryFolder& folder, double seconds) {
  std::string notes;
  for (const int key : {60, 72, 79, 84}) {
    folder.write(fmt::format("bank/{}.wav", key),
                 float_wav(sine(hertz_of(key), 2, 48'000, tone_level)));
    notes += fmt::format(R"({1}"{0}": "{0}.wav")", key, notes.empty() ? "" : ",");
  }
  folder.write(
      "bank/bank.json",
      R"({"version": 1, "instruments": [{"release_ms": 20, "loop_end_ms": 1900, "notes": {)" +
          notes + "}}]}");
  Song song{.tracks = std::vector<Track>(6)};
  for (int member = 0; member < 3; ++member) {
    song.tracks[member].instrument = held_tone;
    song.tracks[member].notes = {note(0, seconds, 60 + 12 * member)};
    for (int pip = member; 0.3 * pip < seconds; pip += 3)
      song.tracks[3 + member].notes.push_back(note(0.3 * pip, 0.1, 79, 127));
  }
  folder.write("trio.mid", written(song, SongFormat::midi));
}

}  // namespace earshot::test
