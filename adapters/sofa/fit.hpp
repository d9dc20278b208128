#pragma once

#include "earshot/hrtf.hpp"
#include "earshot/result.hpp"
#include "measurements.hpp"

namespace earshot::sofa {

[[nodiscard]] Result<Hrtf> fit(const Measurements& measurements);

}  // namespace earshot::sofa
