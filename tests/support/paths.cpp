#include "support/paths.hpp"

namespace earshot::test {

std::string source_path(const std::string& name) { return EARSHOT_SOURCE_DIR "/" + name; }

std::string command_path() { return EARSHOT_BUILD_DIR "/earshot"; }

}  // namespace earshot::test
