#pragma once

#include <fluidsynth.h>

#include <array>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <vector>

#include "support/real_fonts.hpp"

namespace earshot::test {

/// FluidSynth playing a MIDI file by itself at 48 kHz: dry, and otherwise as it comes.
class FluidSynth {
 public:
  static constexpr int rate = 48'000;
  /// It works in blocks of this many frames, and a note sounds one block after its event.
  static constexpr int block = 64;

  /// When the file player sent a note's event, which is up to a few milliseconds off.
  struct Event {
    int key = 0;
    bool on = false;
    double seconds = 0;
  };

  FluidSynth(const std::filesystem::path& font, std::span<const std::uint8_t> midi,
             bool loads_on_demand = true) {
    fluid_set_log_function(FLUID_WARN, nullptr, nullptr);
    fluid_settings_setnum(settings_, "synth.sample-rate", rate);
    fluid_settings_setint(settings_, "synth.dynamic-sample-loading", loads_on_demand ? 1 : 0);
    for (const char* off : {"synth.reverb.active", "synth.chorus.active", "synth.lock-memory"})
      fluid_settings_setint(settings_, off, 0);
    synth_ = new_fluid_synth(settings_);
    if (fluid_synth_sfload(synth_, font.c_str(), 1) == FLUID_FAILED)
      throw std::runtime_error{"FluidSynth cannot read " + font.string()};
    player_ = new_fluid_player(synth_);
    fluid_player_set_playback_callback(player_, send, this);
    fluid_player_add_mem(player_, midi.data(), midi.size());
    fluid_player_play(player_);
  }
  FluidSynth(const FluidSynth&) = delete;
  FluidSynth& operator=(const FluidSynth&) = delete;
  ~FluidSynth() {
    delete_fluid_player(player_);
    delete_fluid_synth(synth_);
    delete_fluid_settings(settings_);
  }

  /// Fills interleaved stereo, `step` frames at a time. Only a step of `block` times the events.
  void render(std::span<float> out, std::size_t step = block) {
    for (std::size_t at = 0; at < out.size(); at += 2 * step) {
      const auto frames = static_cast<int>(std::min(step, (out.size() - at) / 2));
      fluid_synth_write_float(synth_, frames, &out[at], 0, 2, &out[at], 1, 2);
      frames_ += frames;
    }
  }

  std::vector<Event> events;

 private:
  static int send(void* self, fluid_midi_event_t* event) {
    auto& player = *static_cast<FluidSynth*>(self);
    constexpr int note_off = 0x80, note_on = 0x90;
    if (const int type = fluid_midi_event_get_type(event); type == note_off || type == note_on) {
      player.events.push_back({fluid_midi_event_get_key(event),
                               type == note_on && fluid_midi_event_get_velocity(event) > 0,
                               static_cast<double>(player.frames_) / rate});
    }
    return fluid_synth_handle_midi_event(player.synth_, event);
  }

  fluid_settings_t* settings_ = new_fluid_settings();
  fluid_synth_t* synth_ = nullptr;
  fluid_player_t* player_ = nullptr;
  std::int64_t frames_ = 0;
};

}  // namespace earshot::test
