#pragma once

#include <cstdlib>
#include <iostream>

#include "support/disk.hpp"
#include "support/paths.hpp"

namespace earshot::test {

/// A parser, and what is then done with whatever it accepts.
struct FuzzTarget {
  std::string_view name;
  void (*run)(const Blob& input);
  std::vector<Blob> (*seeds)();
};

[[nodiscard]] std::span<const FuzzTarget> file_targets();
[[nodiscard]] std::span<const FuzzTarget> font_targets();
[[nodiscard]] std::span<const FuzzTarget> network_targets();

/// Ends the run as a crash does, so that libFuzzer keeps the input.
inline void insist(bool holds, std::string_view what) {
  if (holds) return;
  std::cerr << "It does not hold that " << what << '\n';
  std::abort();
}

template <class T>
void insist(const Result<T>& result, const std::string& what) {
  if (!result) insist(false, what + ": " + result.error().message);
}

inline Blob blob_of(std::span<const std::uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

/// A copy with no spare byte after it, so that reading one too far is seen.
inline std::vector<std::uint8_t> exactly(std::string_view bytes) {
  return {bytes.begin(), bytes.end()};
}

inline Blob source_file(const std::string& name) { return read_blob(source_path(name)); }

}  // namespace earshot::test
