#pragma once

#include "workload.hpp"

namespace earshot::bench {

/// Ends the run unless the recipe's layout and each of its features can be heard in the entrant's
/// output.
void prove(const Entrant& entrant, const Recipe& recipe);

}  // namespace earshot::bench
