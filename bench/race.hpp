#pragma once

#include "workload.hpp"

namespace earshot::bench {

/// Keeps this process's mixers from using AVX-512. Other processes, such as `earshot`, still do.
void hold_to_avx2();
[[nodiscard]] bool is_held_to_avx2();
[[nodiscard]] bool has_avx512();
[[nodiscard]] const char* instruction_set();

struct Lane {
  const Entrant* entrant;
  const Workload* workload;
};

[[nodiscard]] std::vector<Lane> lanes_of(const std::vector<Entrant>& entrants,
                                         const Workload& workload);

/// Returns each lane's nanoseconds for a frame of a voice. The lanes take turns, and each keeps its
/// best round, so that a busy neighbour hurts none of them more than another.
[[nodiscard]] std::vector<double> race(const std::vector<Lane>& lanes, int rounds, int blocks);

}  // namespace earshot::bench
