#pragma once

#include <fluidsynth.h>

#include <algorithm>
#include <filesystem>

#include "bench.hpp"
#include "earshot/client.hpp"
#include "earshot/song_file.hpp"
#include "workload.hpp"

namespace earshot::bench {

inline const std::filesystem::path soundfont = "/usr/share/sounds/sf2/FluidR3_GM.sf2";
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

inline std::vector<MidiFile> openmsx_songs() {
  std::vector<MidiFile> songs;
  for (const auto& entry : std::filesystem::directory_iterator{openmsx}) {
    if (entry.path().extension() != ".mid") continue;
    songs.push_back(
        midi_file(entry.path().stem(),
                  read_whole(*open_disk_file(entry.path()).value(), max_song_bytes).value()));
  }
  std::ranges::sort(songs, {}, &MidiFile::name);
  require(songs.size() == 31, "openttd-openmsx should hold 31 songs");
  return songs;
}

/// With the SoundFont, and room for every note.
inline ClientOptions song_client_options() {
  return {.send = [](Delivery, Packet) {},
          .loading = Loading::in_step,
          .on_problem = [](const Error& problem) { require(false, problem.message); },
          .bank = Bank::open(soundfont).value(),
          .note_cache_bytes = std::size_t{1} << 30};
}

/// FluidSynth playing a MIDI file by itself, dry, and otherwise as it comes.
class Synthesizer {
 public:
  /// With 16 `outputs`, each channel has a stereo pair of its own.
  explicit Synthesizer(const MidiFile& file, int outputs = 1) : samples_(std::size_t{2} * outputs) {
    fluid_settings_setnum(settings_, "synth.sample-rate", rate);
    fluid_settings_setint(settings_, "synth.audio-channels", outputs);
    fluid_settings_setint(settings_, "synth.audio-groups", outputs);
    for (const char* off : {"synth.reverb.active", "synth.chorus.active", "synth.lock-memory"})
      fluid_settings_setint(settings_, off, 0);
    synth_ = new_fluid_synth(settings_);
    require(fluid_synth_sfload(synth_, soundfont.c_str(), 1) != FLUID_FAILED, "no SoundFont");
    player_ = new_fluid_player(synth_);
    fluid_player_add_mem(player_, file.bytes.data(), file.bytes.size());
    fluid_player_play(player_);
    for (auto& channel : samples_) pointers_.push_back(channel.data());
  }
  Synthesizer(const Synthesizer&) = delete;
  Synthesizer& operator=(const Synthesizer&) = delete;
  ~Synthesizer() {
    delete_fluid_player(player_);
    delete_fluid_synth(synth_);
    delete_fluid_settings(settings_);
  }

  /// Ends the file and all its sound, and begins one note with the next block.
  void strike_alone(Instrument instrument, int key) {
    fluid_player_stop(player_);
    render();
    fluid_synth_system_reset(synth_);
    render();
    const int channel = instrument >= first_drum_kit ? 9 : 0;
    fluid_synth_program_change(synth_, channel, instrument % first_drum_kit);
    fluid_synth_noteon(synth_, channel, key, Note{}.velocity);
  }

  /// One block: left and then right, for each output.
  const std::vector<std::array<float, block>>& render() {
    for (auto& channel : samples_) channel.fill(0);
    fluid_synth_process(synth_, block, 0, nullptr, static_cast<int>(pointers_.size()),
                        pointers_.data());
    return samples_;
  }

 private:
  fluid_settings_t* settings_ = new_fluid_settings();
  fluid_synth_t* synth_ = nullptr;
  fluid_player_t* player_ = nullptr;
  std::vector<std::array<float, block>> samples_;
  std::vector<float*> pointers_;
};

}  // namespace earshot::bench
