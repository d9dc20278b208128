#pragma once

#include <algorithm>
#include <cstddef>

namespace earshot {

/// Starts bringing memory into the processor's cache, up to a few kilobytes of it.
inline void prefetch([[maybe_unused]] const void* begin, [[maybe_unused]] std::size_t size) {
#ifdef __GNUC__
  constexpr std::size_t cache_line = 64, most = 4096;
  for (std::size_t at = 0; at < std::min(size, most); at += cache_line) {
    __builtin_prefetch(static_cast<const char*>(begin) + at);
  }
  // GCC takes a loop of nothing but prefetches for dead code.
  asm volatile("");
#endif
}

}  // namespace earshot
