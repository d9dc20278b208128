#pragma once

#include <cstdint>

namespace earshot {

/// Refers to an object that Earshot owns. Once the object is gone the handle is stale, and using it
/// does nothing.
template <class Tag>
struct Handle {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;  ///< 0 is never issued, so `{}` refers to nothing.
  bool operator==(const Handle&) const = default;
};

}  // namespace earshot
