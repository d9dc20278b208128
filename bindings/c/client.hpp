#pragma once

#include "earshot/client.hpp"
#include "values.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name.
struct earshot_client {
  earshot::Client object;
  earshot::c::ReentryGuard reentry;
};
