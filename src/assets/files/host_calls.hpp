#pragma once

// A host's mounts, files and decoders are called from Earshot's threads and from inside C
// libraries, where an exception would end the process.

#include <exception>
#include <string>

#include "earshot/files.hpp"

namespace earshot {

/// Returns the `Result` of `call`, or the exception that it throws as an error that names
/// `function`.
template <class Call>
[[nodiscard]] auto call_host(const char* function, const Call& call) -> decltype(call()) {
  try {
    return call();
  } catch (const std::exception& error) {
    return fail(Errc::unreadable, function + std::string{" threw an exception: "} + error.what());
  } catch (...) {
    return fail(Errc::unreadable, function + std::string{" threw an exception"});
  }
}

/// Like `File::read`, but it never throws and never counts more bytes than `into` holds.
[[nodiscard]] inline Result<std::size_t> checked_read(File& file, std::uint64_t offset,
                                                      std::span<std::uint8_t> into) {
  auto count = call_host("File::read", [&] { return file.read(offset, into); });
  if (count && *count > into.size())
    return fail(Errc::unreadable, "File::read returned more bytes than it was asked for");
  return count;
}

}  // namespace earshot
