#pragma once

#include <fmt/format.h>

#include "earshot/result.hpp"

namespace earshot::song {

/// The most points in all of a song's curves. It is what the largest MIDI file can hold, so only
/// copies pass it: of the master volume for each channel, or of a channel for each transposition.
inline constexpr std::size_t most_control_changes = 8'400'000;

[[nodiscard]] inline tl::unexpected<Error> too_many_control_changes() {
  return fail(Errc::over_limit,
              fmt::format("a song may have {} changes of its controllers", most_control_changes));
}

}  // namespace earshot::song
