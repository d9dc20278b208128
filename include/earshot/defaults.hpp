#pragma once

namespace earshot {

/// Returns a struct with its default values, for a struct that is a member of another. With `{}`
/// there, GCC 12 gives false warnings of uninitialised values wherever the outer one is written
/// out.
template <class T>
[[nodiscard]] T defaults() noexcept {
  return T();
}

}  // namespace earshot
