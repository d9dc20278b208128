#pragma once

#include <cstdint>

namespace earshot {

/// Names something that Earshot owns. Once that is gone, using the handle does nothing.
template <class Tag>
struct Handle {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;  ///< 0 is never issued, so `{}` names nothing.
  bool operator==(const Handle&) const = default;
};

}  // namespace earshot
