#pragma once

#include "core/bytes.hpp"

namespace earshot::font {

/// Runs the program of a DLS `cdl ` chunk, which says whether a synthesizer should use the list
/// that holds it. A damaged program says no.
[[nodiscard]] bool dls_condition_holds(Bytes program);

}  // namespace earshot::font
