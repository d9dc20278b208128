#pragma once

// Includes toml++ with Earshot's settings. It is compiled into the library, because its shared
// build has other settings.

#include <version>

// With NDEBUG, toml++ turns its assertions into assumptions, and bad input breaks some of them. It
// goes on to report such input properly if they are neither.
#undef NDEBUG
#define TOML_ASSERT(expression) static_assert(true)

#define TOML_HEADER_ONLY 0
#define TOML_ENABLE_FORMATTERS 0
#ifdef __GLIBCXX__
#define TOML_FLOAT_CHARCONV 1  // Otherwise each number is read through a stream.
#endif

// The host may link its own toml++, of another version, so this one gets its own namespace.
#define toml earshot_toml  // NOLINT(readability-identifier-naming)
#include <toml++/toml.h>
