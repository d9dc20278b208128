#pragma once

#include <algorithm>
#include <filesystem>

#include "bench.hpp"
#include "earshot/client.hpp"
#include "earshot/song_file.hpp"
#include "oracles/fluidsynth.hpp"
#include "workload.hpp"

namespace earshot::bench {

inline const std::array soundfonts{test::fluid_r3, test::musescore_general};
inline const std::filesystem::path openmsx = "/usr/share/games/openttd/baseset/openmsx";

struct MidiFile {
  std::string name;
  std::vector<std::uint8_t> bytes;
  std::shared_ptr<const Song> song;
};

inline MidiFile midi_file(std::string name, std::vector<std::uint8_t> bytes) {
  auto song = std::make_shared<Song>(read_song(bytes, {.on_problem = nullptr}).value());
  return {std::move(name), std::move(bytes), std::move(song)};
}

inline std::vector<MidiFile> songs_in(const std::filesystem::path& folder) {
  std::vector<MidiFile> songs;
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    if (entry.path().extension() != ".mid") continue;
    songs.push_back(
        midi_file(entry.path().stem(),
                  read_whole(*open_disk_file(entry.path()).value(), max_song_bytes).value()));
  }
  std::ranges::sort(songs, {}, &MidiFile::name);
  return songs;
}

inline std::vector<MidiFile> openmsx_songs() {
  std::vector<MidiFile> songs = songs_in(openmsx);
  require(songs.size() == 31, "openttd-openmsx should hold 31 songs");
  return songs;
}

inline ClientOptions song_client_options(const std::filesystem::path& font) {
  return {.send = [](Delivery, Packet) {},
          .loading = Loading::in_step,
          .on_problem = [](const Error& problem) { require(false, problem.message); },
          .bank = Bank::open(font).value()};
}

}  // namespace earshot::bench
