#pragma once

#include <cstdint>

namespace earshot::apps::cli {

/// A command that ran to its end, though some sounds may have been lost on the way.
enum class Outcome : std::uint8_t { complete, sounds_missing, interrupted };

}  // namespace earshot::apps::cli
