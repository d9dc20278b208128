#pragma once

#include <fmt/format.h>

#include "earshot/bank.hpp"
#include "earshot/song.hpp"
#include "support/memory_files.hpp"
#include "support/signal.hpp"

namespace earshot::test {

// The instruments of `tone_bank`. Each is a sine at its key's pitch, with a release of 100 ms.
inline constexpr Instrument held_tone = 19;     ///< Loops.
inline constexpr Instrument plucked_tone = 46;  ///< Lasts a second.
inline constexpr double tone_level = 0.1;       ///< At full velocity and volume.
/// At the usual velocity and volume.
inline const double usual_tone_level = tone_level * std::pow(100 / 127.0, 4);

inline double hertz_of(double key) { return 440 * std::exp2((key - 69) / 12); }

/// Keys 60 to 84.
inline Bank tone_bank(const std::shared_ptr<MemoryFiles>& files) {
  std::string held;
  std::string plucked;
  for (int key = 60; key <= 84; ++key) {
    const Signal tone = sine(hertz_of(key), 2, 48'000, tone_level);
    files->add(fmt::format("bank/held/{}.wav", key), float_wav(tone));
    files->add(fmt::format("bank/plucked/{}.wav", key), float_wav(View{tone}.first(48'000)));
    held += fmt::format(R"({1}"{0}": "held/{0}.wav")", key, key > 60 ? "," : "");
    plucked += fmt::format(R"({1}"{0}": "plucked/{0}.wav")", key, key > 60 ? "," : "");
  }
  files->add("bank/bank.json", fmt::format(R"({{"version": 1, "instruments": [
      {{"plays": [{}], "release_ms": 100, "loop_end_ms": 1900, "notes": {{{}}}}},
      {{"plays": [{}], "release_ms": 100, "plucked": true, "notes": {{{}}}}}]}})",
                                           held_tone, held, plucked_tone, plucked));
  return Bank::open(mounts_of(files), "bank").value();
}

}  // namespace earshot::test
