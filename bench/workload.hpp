#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "earshot/geometry.hpp"
#include "support/signal.hpp"

namespace earshot::bench {

inline constexpr int rate = 48'000;
inline constexpr int block = 256;

/// Looping mono voices, each placed anew before every block.
struct Workload {
  struct Clip {
    test::Signal samples;
    int rate;
  };
  struct Voice {
    std::size_t clip;
    float pitch;
    Vec3 from, velocity;  // In metres, and metres a block.

    /// It goes to and fro, and stays in range.
    [[nodiscard]] Vec3 at(int step) const {
      return from + velocity * static_cast<float>(std::abs(step % 750 - 375));
    }
  };

  std::vector<Clip> clips;
  std::vector<Voice> voices;
  float volume = 0.05F;
};

/// 64 two-second clips, whose rates alternate, and `voices` with pitches spread over a range.
[[nodiscard]] Workload make_workload(int voices, std::pair<int, int> rates,
                                     std::pair<float, float> pitches);

/// One library, set up with a workload.
class Contender {
 public:
  virtual ~Contender() = default;
  /// Moves every voice and mixes, block by block. Returns the processor seconds for each frame.
  [[nodiscard]] virtual double run(int blocks) = 0;
  /// Fails unless every voice is still being mixed.
  virtual void check() = 0;

  test::Signal recording;  ///< The left ear of the last run.
};

struct Entrant {
  std::string name;
  std::function<std::unique_ptr<Contender>(const Workload&)> make;
};

[[nodiscard]] Entrant earshot_entrant();
[[nodiscard]] Entrant render_entrant();
[[nodiscard]] Entrant faudio_entrant();
/// Debian's OpenAL Soft, and the one that EARSHOT_OPENAL or CONDA_PREFIX points to, with bsinc24.
[[nodiscard]] std::vector<Entrant> openal_entrants();

}  // namespace earshot::bench
