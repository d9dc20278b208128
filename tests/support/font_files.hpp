#pragma once

// Writes small SF2 and SF3 files in memory.
//
//     const Blob file = sf2({.samples = {{.frames = sine(440, 0.1), .loop_end = 4800}},
//                            .instruments = {{{.generators = {loops_always, {Generator::pan,
//                            -500}}}}}});

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "performance/fonts/font.hpp"
#include "support/disk.hpp"

namespace earshot::test {

/// A generator as a file holds it, by the model's name or the specification's number.
struct RawGenerator {
  constexpr RawGenerator(int which, int amount) : number{which}, value{amount} {}
  constexpr RawGenerator(font::Generator which, int amount)
      : RawGenerator{static_cast<int>(which), amount} {}
  int number, value;
};

/// A zone's ranges must be its first generators, and keys come before velocities.
constexpr RawGenerator key_range(int lowest, int highest) { return {43, lowest | highest << 8}; }
constexpr RawGenerator velocity_range(int lowest, int highest) {
  return {44, lowest | highest << 8};
}
inline constexpr RawGenerator loops_always{54, 1}, loops_until_release{54, 3};

struct RawModulator {
  int source = 0;
  font::Generator destination{};
  int amount = 0, amount_source = 0, transform = 0;
};

struct Sf2Zone {
  static constexpr int global = -1;

  std::vector<RawGenerator> generators{};
  std::vector<RawModulator> modulators{};
  int target = 0;  ///< The index of a sample or an instrument, or `global`.
};
using Sf2Zones = std::vector<Sf2Zone>;

struct Sf2Sample {
  Signal frames{};
  int rate = 48'000;
  int root_key = 60, cents = 0;
  int loop_start = 0, loop_end = 0;  ///< From the sample's start.
  int type = 1;                      ///< 1 is mono, 2 right, 4 left, and 0x8000 adds ROM.
};

struct Sf2Preset {
  int bank = 0, program = 0;
  Sf2Zones zones = Sf2Zones(1);
};

enum class Sf2Audio : std::uint8_t { pcm16, pcm24, vorbis };

/// By default, program 0 plays the first sample on every key.
struct Sf2Font {
  std::vector<Sf2Sample> samples{};
  std::vector<Sf2Zones> instruments = {Sf2Zones(1)};
  std::vector<Sf2Preset> presets = std::vector<Sf2Preset>(1);
  Sf2Audio audio = Sf2Audio::pcm16;
};

inline Blob list_chunk(const char* type, const Blob& chunks) {
  return chunk("LIST", type + chunks);
}

/// A sample as a signed integer of so many bits.
inline std::int64_t quantised(float sample, int bits) {
  const std::int64_t full = std::int64_t{1} << (bits - 1);
  return std::clamp<std::int64_t>(std::llround(std::ldexp(sample, bits - 1)), -full, full - 1);
}

/// The bodies of a font's chunks, which a test may damage before it joins them.
struct Sf2Chunks {
  struct Level {
    Blob headers, zones, modulators, generators;

    /// `before` and `after` are the header's fields around the index of its first zone.
    void add(const Blob& before, const Blob& after, const Sf2Zones& list, int target_generator) {
      headers += before + little(zones.size() / 4, 2) + after;
      for (const Sf2Zone& zone : list) {
        zones += little(generators.size() / 4, 2) + little(modulators.size() / 10, 2);
        for (const RawGenerator& each : zone.generators)
          generators += little(each.number, 2) + little(each.value, 2);
        if (zone.target != Sf2Zone::global)
          generators += little(target_generator, 2) + little(zone.target, 2);
        for (const RawModulator& each : zone.modulators) {
          modulators += little(each.source, 2) + little(static_cast<int>(each.destination), 2) +
                        little(each.amount, 2) + little(each.amount_source, 2) +
                        little(each.transform, 2);
        }
      }
    }
    void add_terminal(const Blob& before, const Blob& after) {
      add(before, after, {{.generators = {{0, 0}}, .modulators = {{}}, .target = Sf2Zone::global}},
          0);
    }
  };

  explicit Sf2Chunks(const Sf2Font& font)
      : version{font.audio == Sf2Audio::vorbis ? little(3, 2) + little(1, 2)
                                               : little(2, 2) + little(4, 2)} {
    for (const Sf2Sample& sample : font.samples) add_sample(sample, font.audio);
    samples += name("EOS") + Blob(26, '\0');
    low_bytes.resize(low_bytes.size() + low_bytes.size() % 2);
    for (const Sf2Zones& zones : font.instruments) instruments.add(name("Own"), "", zones, 53);
    instruments.add_terminal(name("EOI"), "");
    const Blob reserved(12, '\0');
    for (const Sf2Preset& each : font.presets) {
      presets.add(name("Own") + little(each.program, 2) + little(each.bank, 2), reserved,
                  each.zones, 41);
    }
    presets.add_terminal(name("EOP") + little(0), reserved);
  }

  [[nodiscard]] Blob info_list() const {
    return list_chunk("INFO", chunk("ifil", version) + chunk("isng", {"EMU8000\0", 8}) +
                                  chunk("INAM", name("Test")));
  }
  [[nodiscard]] Blob audio_list() const {
    return list_chunk("sdta",
                      chunk("smpl", audio) + (low_bytes.empty() ? "" : chunk("sm24", low_bytes)));
  }
  [[nodiscard]] Blob table_list() const {
    return list_chunk(
        "pdta", chunk("phdr", presets.headers) + chunk("pbag", presets.zones) +
                    chunk("pmod", presets.modulators) + chunk("pgen", presets.generators) +
                    chunk("inst", instruments.headers) + chunk("ibag", instruments.zones) +
                    chunk("imod", instruments.modulators) + chunk("igen", instruments.generators) +
                    chunk("shdr", samples));
  }
  [[nodiscard]] Blob file() const {
    return chunk("RIFF", "sfbk" + info_list() + audio_list() + table_list());
  }

  Blob version, audio, low_bytes, samples;
  Level presets, instruments;

 private:
  static Blob name(const Blob& text) { return text + Blob(20 - text.size(), '\0'); }

  void add_sample(const Sf2Sample& sample, Sf2Audio kind) {
    const bool is_vorbis = kind == Sf2Audio::vorbis;
    const std::size_t start = audio.size() / (is_vorbis ? 1 : 2);
    if (is_vorbis) {
      audio += encode(sample.frames, sample.rate, 1, SF_FORMAT_OGG | SF_FORMAT_VORBIS);
      // FluidSynth does not skip a chunk's padding.
      audio.resize(audio.size() + audio.size() % 2);
    } else {
      // The specification wants 46 silent frames after each sample.
      Signal padded = sample.frames;
      padded.resize(padded.size() + 46);
      for (const float frame : padded) {
        const Blob bytes = little(quantised(frame, kind == Sf2Audio::pcm24 ? 24 : 16), 3);
        audio += bytes.substr(kind == Sf2Audio::pcm24 ? 1 : 0, 2);
        if (kind == Sf2Audio::pcm24) low_bytes += bytes[0];
      }
    }
    const std::size_t origin = is_vorbis ? 0 : start;
    samples += name("Own") + little(start) +
               little(is_vorbis ? audio.size() : start + sample.frames.size()) +
               little(origin + sample.loop_start) + little(origin + sample.loop_end) +
               little(sample.rate) + little(sample.root_key, 1) + little(sample.cents, 1) +
               little(0, 2) + little(sample.type | (is_vorbis ? 0x10 : 0), 2);
  }
};

/// An SF2 file, or an SF3 file if its audio is Vorbis.
inline Blob sf2(const Sf2Font& font) { return Sf2Chunks{font}.file(); }

}  // namespace earshot::test
