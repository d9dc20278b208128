#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "earshot/song.hpp"

namespace earshot {
namespace {

// clang-format off
constexpr std::array<std::string_view, first_drum_kit> program_names{
    "grand piano", "bright piano", "electric grand", "honky-tonk piano", "electric piano 1",
    "electric piano 2", "harpsichord", "clavinet",
    "celesta", "glockenspiel", "music box", "vibraphone", "marimba", "xylophone", "tubular bells",
    "dulcimer",
    "drawbar organ", "percussive organ", "rock organ", "church organ", "reed organ", "accordion",
    "harmonica", "tango accordion",
    "nylon guitar", "steel guitar", "jazz guitar", "clean guitar", "muted guitar",
    "overdriven guitar", "distortion guitar", "guitar harmonics",
    "acoustic bass", "finger bass", "pick bass", "fretless bass", "slap bass 1", "slap bass 2",
    "synth bass 1", "synth bass 2",
    "violin", "viola", "cello", "contrabass", "tremolo strings", "pizzicato strings", "harp",
    "timpani",
    "strings", "slow strings", "synth strings 1", "synth strings 2", "choir aahs", "voice oohs",
    "synth voice", "orchestra hit",
    "trumpet", "trombone", "tuba", "muted trumpet", "French horn", "brass section",
    "synth brass 1", "synth brass 2",
    "soprano sax", "alto sax", "tenor sax", "baritone sax", "oboe", "English horn", "bassoon",
    "clarinet",
    "piccolo", "flute", "recorder", "pan flute", "blown bottle", "shakuhachi", "whistle", "ocarina",
    "square lead", "sawtooth lead", "calliope lead", "chiff lead", "charang lead", "voice lead",
    "fifths lead", "bass and lead",
    "new age pad", "warm pad", "polysynth pad", "choir pad", "bowed pad", "metallic pad",
    "halo pad", "sweep pad",
    "rain", "soundtrack", "crystal", "atmosphere", "brightness", "goblins", "echoes", "sci-fi",
    "sitar", "banjo", "shamisen", "koto", "kalimba", "bagpipe", "fiddle", "shanai",
    "tinkle bell", "agogo", "steel drums", "woodblock", "taiko drum", "melodic tom", "synth drum",
    "reverse cymbal",
    "fret noise", "breath noise", "seashore", "bird tweet", "telephone", "helicopter", "applause",
    "gunshot"};

// A kit begins at each eighth program.
constexpr std::array<std::string_view, 8> kit_names{
    "standard kit", "room kit", "power kit", "electronic kit", "jazz kit", "brush kit",
    "orchestra kit", "effects kit"};
// clang-format on

constexpr auto plucked_ranges = std::to_array<std::pair<Instrument, Instrument>>(
    {{0, 15}, {24, 28}, {32, 37}, {45, 47}, {55, 55}, {104, 108}, {112, 118}, {127, 255}});

}  // namespace

std::string_view instrument_name(Instrument instrument) {
  if (instrument < 0 || instrument > last_instrument) return "none";
  if (instrument < first_drum_kit) return program_names[instrument];
  const std::size_t kit = (instrument - first_drum_kit) / 8;
  return kit < kit_names.size() ? kit_names[kit] : "drum kit";
}

bool is_plucked(Instrument instrument) {
  return std::ranges::any_of(plucked_ranges, [instrument](auto range) {
    return instrument >= range.first && instrument <= range.second;
  });
}

std::string key_name(int key) {
  constexpr std::array names{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "Bb", "B"};
  key = std::clamp(key, 0, 127);
  return fmt::format("{}{}", names[key % 12], key / 12 - 1);
}

}  // namespace earshot
