#pragma once

#include <span>

#include "earshot/song.hpp"
#include "performance/fonts/font.hpp"

namespace earshot::font {

/// What a note's modulators can read.
struct Sources {
  int key, velocity;
  int pressed_key;  ///< Before any transposition.
  const Controls& controls;
  Seconds time;
};

/// Adds each modulator's output to its generator.
void modulate(Generators& generators, std::span<const Modulator> modulators,
              const Sources& sources);

}  // namespace earshot::font
