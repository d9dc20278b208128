// Writes the demo's jig: a whistle, a harp and a drum.

#include <fstream>
#include <iostream>

#include "earshot/song_file.hpp"

namespace {

using earshot::Note;
using earshot::Seconds;

constexpr Seconds quaver{0.18};
constexpr int quavers_per_bar = 6;

Note note(int at, double quavers, int key, int velocity) {
  return {at * quaver, quavers * quaver, static_cast<std::uint8_t>(key),
          static_cast<std::uint8_t>(velocity)};
}

earshot::Song jig() {
  // In G. A 0 holds the note before it.
  const std::vector<int> tune{79, 0,  74, 71, 74, 79, 81, 0,  78, 74, 78, 81, 83, 81, 79, 76,
                              79, 83, 81, 0,  0,  74, 76, 78, 79, 0,  74, 71, 74, 79, 84, 83,
                              81, 76, 79, 84, 83, 81, 79, 81, 74, 78, 79, 0,  0,  0,  0,  0};
  const std::vector<std::array<int, 3>> chords{{43, 59, 62}, {50, 57, 66}, {52, 59, 67},
                                               {50, 57, 66}, {43, 59, 62}, {48, 60, 64},
                                               {50, 57, 66}, {43, 59, 62}};
  earshot::Track whistle{.name = "Whistle", .instrument = 73, .channel = 1};
  earshot::Track harp{.name = "Harp", .instrument = 46, .channel = 2};
  earshot::Track drum{.name = "Drum", .instrument = earshot::first_drum_kit, .channel = 10};
  for (int at = 0; at < 2 * std::ssize(tune); ++at) {
    const int place = at % static_cast<int>(tune.size());
    const bool on_beat = at % 3 == 0;
    if (tune[place] == 0) {
      whistle.notes.back().length += quaver;
    } else {
      whistle.notes.push_back(note(at, 0.9, tune[place], on_beat ? 115 : 98));
    }
    harp.notes.push_back(
        note(at, 2.5, chords[place / quavers_per_bar][at % 3], on_beat ? 118 : 96));
    if (at % 3 != 1) drum.notes.push_back(note(at, 0.5, on_beat ? 41 : 45, on_beat ? 96 : 64));
  }
  earshot::Song song{.title = "Jig", .tracks = {whistle, harp, drum}};
  song.length = song.notes_end();
  return song;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error{"usage: make_demo_song OUT.mid"};
  const std::vector<std::uint8_t> bytes =
      earshot::write_song(jig(), earshot::SongFormat::midi).value().bytes;
  std::ofstream file{argv[1], std::ios::binary};
  file << std::string{bytes.begin(), bytes.end()} << std::flush;
  return file ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
