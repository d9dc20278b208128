#pragma once

#include "earshot/hrtf.hpp"

namespace earshot {

/// What both ears hear of a sound in the middle of the head. Its spectrum is flat, and its phase is
/// that of the mean response, so a blend with any direction does not comb.
[[nodiscard]] Hrtf::Ear head_centre(const Hrtf& hrtf);

}  // namespace earshot
