#pragma once

// Not lua.hpp, which would give C linkage to the functions of a Lua that is compiled as C++.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
