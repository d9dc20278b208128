#pragma once

// Only paths.cpp is compiled with these paths, so the compiler cache serves the other files to a
// checkout in any folder.

#include <string>

namespace earshot::test {

/// The path of a file or folder in the checkout.
[[nodiscard]] std::string source_path(const std::string& name);

/// The path of the `earshot` command, where that is built.
[[nodiscard]] std::string command_path();

}  // namespace earshot::test
