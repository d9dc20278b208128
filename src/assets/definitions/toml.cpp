#define TOML_IMPLEMENTATION
#include "assets/definitions/toml.hpp"
