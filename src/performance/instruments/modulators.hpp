#pragma once

#include <span>

#include "earshot/song.hpp"
#include "performance/fonts/font.hpp"

namespace earshot::font {

/// What a note's modulators can read.
struct Sources {
  int key, velocity;
  const Controls& controls;
  Seconds time;
};

/// Adds each modulator's output to its generator.
void modulate(Generators& generators, std::span<const Modulator> modulators,
              const Sources& sources);

}  // namespace earshot::font
