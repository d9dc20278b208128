#pragma once

#include "performance/instruments/bank.hpp"

namespace earshot {

/// Measures the starts of a few common notes, for `Bank::Impl::levelling`.
[[nodiscard]] float measure_levelling(const Bank::Impl& bank);

}  // namespace earshot
