#pragma once

#include "earshot/engine.hpp"

namespace earshot {

struct HalvesOptions {
  ServerOptions server;
  ClientOptions client;
};

/// Returns all that an engine gives its two halves, except for `send`. Fails if a folder is
/// missing.
[[nodiscard]] Result<HalvesOptions> options_of_halves(const EngineOptions& options);

}  // namespace earshot
