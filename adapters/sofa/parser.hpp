#pragma once

#include <mysofa.h>

#include <memory>
#include <string_view>

#include "earshot/result.hpp"

namespace earshot::sofa {

using Contents = std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)>;

/// Reads the variables of a SOFA file from its bytes.
[[nodiscard]] Result<Contents> parse(std::string_view bytes);

}  // namespace earshot::sofa
