#include <fmt/format.h>
#include <unistd.h>

#include "commands.hpp"

namespace earshot::cli {

// The studio is a program of its own, so that this one needs no OpenGL.
Result<Outcome> studio(const Options& options) {
  std::error_code ignored;
  const std::filesystem::path program =
      std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename("earshot-studio");
  execl(program.c_str(), program.c_str(), "--",
        options.input.empty() ? nullptr : options.input.c_str(), nullptr);
  return fail(Errc::not_found, fmt::format("cannot start {}: {}", program.string(),
                                           std::generic_category().message(errno)));
}

}  // namespace earshot::cli
