#pragma once

#include <cstdlib>
#include <string>

namespace earshot::test {

#ifdef EARSHOT_SANITIZED
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

/// A number from the environment, for tests that can be run at length.
inline int setting(const char* name, int usual) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : usual;
}

}  // namespace earshot::test
