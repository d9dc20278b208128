// The presets, notes and controllers of MIDI files, as Earshot reads them and FluidSynth plays
// them.

#include <fluidsynth.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <map>
#include <set>

#include "performance/song/midi_events.hpp"
#include "performance/song/midi_output.hpp"
#include "support/font_files.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using song::MidiEvent;
namespace message = song::midi;

constexpr std::array compared_controllers{1, 2, 7, 11, 67, 93};

struct Heard {
  std::int64_t start = 0;  // In ticks, as is the end.
  int channel = 0, key = 0, velocity = 0, instrument = 0, variation = 0;
  std::int64_t end = 0;
  std::array<int, compared_controllers.size()> controllers{};
  int bend = 0;  // In tenths of a semitone.
  auto operator<=>(const Heard&) const = default;
};

/// A synthesizer on which each note is one voice that never fades by itself.
class Oracle {
 public:
  Oracle() {
    for (const char* const name : {"synth.reverb.active", "synth.chorus.active",
                                   "synth.lock-memory", "synth.min-note-length"})
      fluid_settings_setint(settings_.get(), name, 0);
    fluid_settings_setint(settings_.get(), "synth.midi-channels", 64);
    fluid_settings_setnum(settings_.get(), "synth.sample-rate", 8000);
    synth_.reset(new_fluid_synth(settings_.get()));
    Sf2Font font{.samples = {{.frames = sine(440, 0.1), .loop_start = 100, .loop_end = 4000}},
                 .instruments = {{{.generators = {loops_always}}}},
                 .presets = {{}, {.bank = 128}}};
    folder_.write("font.sf2", sf2(font));
    fluid_synth_sfload(synth(), (folder_ / "font.sf2").string().c_str(), 1);
    // It warns of every preset that this font lacks.
    fluid_set_log_function(FLUID_WARN, nullptr, nullptr);
  }

  /// FluidSynth has no ports, so each gets 16 of its channels.
  std::vector<Heard> play(const Blob& blob) {
    const Bytes file{bytes_of(blob)};
    const std::vector<MidiEvent> events = song::read_midi_events(file).value().events;
    std::map<int, int> ports;
    for (const MidiEvent& event : events) {
      if (event.status == message::meta && event.first == message::port)
        ports.try_emplace(event.track, file[event.data_at]);
    }
    for (const int channel : {25, 41, 57}) {
      fluid_synth_set_channel_type(synth(), channel, CHANNEL_TYPE_DRUM);
      fluid_synth_bank_select(synth(), channel, 128);
    }
    for (const MidiEvent& event : events) {
      if (event.tick > tick_) read_controllers();
      tick_ = event.tick;
      if (event.status == message::meta) continue;
      send(event, ports[event.track] * 16 + (event.status & 15),
           file.sub(event.data_at, event.data_size).text());
    }
    read_controllers();
    for (const auto& [id, index] : sounding_) notes_[index].end = tick_;
    return notes_;
  }

 private:
  fluid_synth_t* synth() { return synth_.get(); }

  void send(const MidiEvent& event, int channel, std::string_view data) {
    const int kind = event.status & 0xf0;
    if (kind == message::note_on) fluid_synth_noteon(synth(), channel, event.first, event.second);
    if (kind == message::note_off) fluid_synth_noteoff(synth(), channel, event.first);
    if (kind == message::control) fluid_synth_cc(synth(), channel, event.first, event.second);
    if (kind == message::program) change_program(channel, event.first);
    if (kind == message::bend)
      fluid_synth_pitch_bend(synth(), channel, event.second << 7 | event.first);
    if (event.status == message::system_exclusive) {
      fluid_synth_sysex(synth(), data.data(), static_cast<int>(data.size()) - 1, nullptr, nullptr,
                        nullptr, 0);
    }
    // A note that a pedal lets go counts as held until its voice has faded.
    render(kind == message::control ? 6 : 1);
    follow_voices();
  }

  /// FluidSynth reports a bank as soon as it is selected, but plays it only from now.
  void change_program(int channel, int program) {
    fluid_synth_program_change(synth(), channel, program);
    int font = 0;
    fluid_synth_get_program(synth(), channel, &font, &banks_[channel], &program);
  }

  void render(int blocks) {
    std::array<float, 128> block{};
    for (; blocks > 0; --blocks)
      fluid_synth_write_float(synth(), block.size() / 2, block.data(), 0, 2, block.data(), 1, 2);
  }

  void follow_voices() {
    std::array<fluid_voice_t*, 257> voices{};
    fluid_synth_get_voicelist(synth(), voices.data(), voices.size(), -1);
    std::map<fluid_voice_t*, std::size_t> held;
    for (fluid_voice_t* const voice : voices) {
      if (voice == nullptr) break;
      if (fluid_voice_is_on(voice) + fluid_voice_is_sustained(voice) +
              fluid_voice_is_sostenuto(voice) ==
          0)
        continue;
      const auto known = sounding_.extract(voice);
      held[voice] = known ? known.mapped() : start(voice);
    }
    for (const auto& [voice, index] : std::exchange(sounding_, held)) notes_[index].end = tick_;
  }

  std::size_t start(fluid_voice_t* voice) {
    const int channel = fluid_voice_get_channel(voice);
    int font = 0;
    int bank = 0;
    int program = 0;
    fluid_synth_get_program(synth(), channel, &font, &bank, &program);
    const bool is_drums =
        fluid_preset_get_banknum(fluid_synth_get_channel_preset(synth(), channel)) == 128;
    notes_.push_back({tick_, channel % 16, fluid_voice_get_key(voice),
                      fluid_voice_get_velocity(voice), program + (is_drums ? first_drum_kit : 0),
                      is_drums ? 0 : banks_[channel]});
    fresh_.emplace_back(notes_.size() - 1, channel);
    return notes_.size() - 1;
  }

  /// Reads them for the notes that have just started, once all events of their tick are in.
  void read_controllers() {
    for (const auto& [index, channel] : std::exchange(fresh_, {})) {
      Heard& heard = notes_[index];
      for (std::size_t at = 0; at < compared_controllers.size(); ++at)
        fluid_synth_get_cc(synth(), channel, compared_controllers[at], &heard.controllers[at]);
      int wheel = 0;
      int range = 0;
      fluid_synth_get_pitch_bend(synth(), channel, &wheel);
      fluid_synth_get_pitch_wheel_sens(synth(), channel, &range);
      heard.bend = static_cast<int>(
          std::lround(10 * ((wheel / 8192.0 - 1) * range +
                            fluid_synth_get_gen(synth(), channel, GEN_COARSETUNE))));
    }
  }

  TemporaryFolder folder_;
  std::unique_ptr<fluid_settings_t, void (*)(fluid_settings_t*)> settings_{new_fluid_settings(),
                                                                           delete_fluid_settings};
  std::unique_ptr<fluid_synth_t, void (*)(fluid_synth_t*)> synth_{nullptr, delete_fluid_synth};
  std::map<int, int> banks_;
  std::int64_t tick_ = 0;
  std::vector<Heard> notes_;
  std::map<fluid_voice_t*, std::size_t> sounding_;
  std::vector<std::pair<std::size_t, int>> fresh_;
};

std::vector<Heard> heard_in(const Song& song) {
  const song::Ticks ticks{song.beats.tempos, song.beats.ticks_per_quarter};
  std::vector<Heard> notes;
  for (const Track& track : song.tracks) {
    for (const Note& each : track.notes) {
      Heard& heard =
          notes.emplace_back(Heard{ticks(each.start), track.channel - 1, each.key, each.velocity,
                                   track.instrument, track.variation, ticks(each.end())});
      for (std::size_t at = 0; at < compared_controllers.size(); ++at) {
        heard.controllers[at] = static_cast<int>(
            std::lround(127 * track.controls->position(
                                  static_cast<Controller>(compared_controllers[at]), each.start)));
      }
      heard.bend = static_cast<int>(std::lround(10.0 * track.controls->bend.at(each.start)));
    }
  }
  return notes;
}

std::string in_words(const Heard& heard) {
  return fmt::format("ticks {} to {}, channel {}, key {}, instrument {}:{}, bend {}", heard.start,
                     heard.end, heard.channel, heard.key, heard.variation, heard.instrument,
                     heard.bend);
}

/// Describes the first note that differs, if any does.
std::string difference(const Blob& file) {
  std::vector<Heard> ours = heard_in(song_in(file));
  std::vector<Heard> theirs = Oracle{}.play(file);
  if (ours.size() != theirs.size())
    return fmt::format("{} notes against {}", ours.size(), theirs.size());
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  return our == ours.end() ? "" : in_words(*our) + " against " + in_words(*their);
}

/// Returns how many files it has compared.
int compare_folder(const std::filesystem::path& folder, const std::set<std::string>& unlike = {}) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    if (entry.path().extension() != ".mid") continue;
    const std::string found = difference(read_blob(entry.path()));
    EXPECT_EQ(found.empty(), !unlike.contains(entry.path().filename().string()))
        << entry.path().filename() << ": " << found;
    ++count;
  }
  return count;
}

TEST(MidiLikeFluidSynth, EveryOpenMsxSong) { EXPECT_EQ(compare_folder(openmsx), 31); }

TEST(MidiLikeFluidSynth, EveryVectorButThreeThatItMisreads) {
  const auto folder = vectors_folder();
  if (!folder) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  // FluidSynth ignores General MIDI 2's banks, and keeps drums on a part that GS has made melodic.
  EXPECT_EQ(compare_folder(*folder / "midi",
                           {"jazz-control-00-20-bank-select.mid", "jazz-gm2-doggy-79-01-7b.mid",
                            "jazz-sysex-gs-40-1x-15-drum-part-change.mid"}),
            42);
}

RC_GTEST_PROP(MidiLikeFluidSynth, AnyKeysProgramsAndSustainOnAnyTracks, ()) {
  const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
  std::vector<Blob> tracks(2);
  for (Blob& track : tracks) {
    for (int count = below(30); count > 0; --count) {
      const int channel = below(2);
      const auto event = [=](int kind, int first) {
        return big(kind | channel, 1) + big(first, 1);
      };
      const std::array choices{event(message::note_on, 60 + below(3)) + big(1 + below(127), 1),
                               event(message::note_off, 60 + below(3)) + big(0, 1),
                               event(message::control, message::pedal) + big(below(128), 1),
                               event(message::control, message::all_notes_off) + big(0, 1),
                               event(message::program, below(3))};
      track += big(below(3), 1) + choices.at(std::max(below(8) - 3, 0));
    }
    track += hex("00b07b00 00b17b00");
  }
  RC_ASSERT(difference(midi(tracks)) == "");
}

}  // namespace
}  // namespace earshot::test
