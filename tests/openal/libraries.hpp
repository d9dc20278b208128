#pragma once

#include <filesystem>

#include "openal/loopback.hpp"
#include "support/paths.hpp"

namespace earshot::test {

inline const OpenAl& openal_soft() {
  static const OpenAl library{dlopen("libopenal.so.1", RTLD_NOW)};
  return library;
}

inline std::string openal_soft_version() {
  return Loopback{openal_soft()}.al.alGetString(AL_VERSION);
}

inline std::filesystem::path earshot_openal_path() {
  return std::filesystem::path{command_path()}.parent_path() / "openal/libopenal.so.1";
}

inline const OpenAl& earshot_openal() {
  // Once this one is loaded, the loader would give it for the system's name too.
  (void)openal_soft();
  static const OpenAl library{dlopen(earshot_openal_path().c_str(), RTLD_NOW)};
  return library;
}

}  // namespace earshot::test
