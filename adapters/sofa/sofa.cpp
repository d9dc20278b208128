#include "earshot/sofa.hpp"

#include <fmt/core.h>
#include <mysofa.h>

#include <fstream>
#include <memory>
#include <string>

#include "fit.hpp"
#include "measurements.hpp"

namespace earshot {
namespace {

constexpr std::uintmax_t max_file_bytes = std::uintmax_t{512} << 20;

Result<std::string> read_bytes(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error == std::errc::no_such_file_or_directory) {
    return fail(Errc::not_found, "there is no such file");
  }
  if (error) return fail(Errc::unreadable, fmt::format("it cannot be read: {}", error.message()));
  if (size > max_file_bytes) {
    return fail(Errc::over_limit, fmt::format("it is larger than {} MiB", max_file_bytes >> 20));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream{file, std::ios::binary}.read(bytes.data(), std::ssize(bytes))) {
    return fail(Errc::unreadable, "it cannot be read");
  }
  return bytes;
}

/// A SOFA file is an HDF5 file, which starts with a signature and its own length. libmysofa checks
/// both, but has one error for every fault.
Result<void> check_container(std::string_view bytes) {
  if (bytes.empty()) return fail(Errc::bad_table, "the file is empty");
  if (!bytes.starts_with("\x89HDF\r\n\x1a\n"))
    return fail(Errc::bad_table, "it is not a SOFA file");
  if (bytes.size() < 64) return fail(Errc::bad_table, "it is truncated within its header");
  const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); };
  const bool is_old = byte(8) < 2;
  if (byte(is_old ? 13 : 9) != sizeof(std::uint64_t)) return {};
  const std::size_t length_at = is_old ? 40 + 4 * byte(8) : 28;
  std::uint64_t length = 0;
  for (std::size_t i = sizeof length; i-- > 0;) length = length << 8 | byte(length_at + i);
  if (length <= bytes.size()) return {};
  return fail(Errc::bad_table,
              fmt::format("it is truncated: it has {} of its {} bytes", bytes.size(), length));
}

std::string_view describe(int error) {
  switch (error) {
    case MYSOFA_UNSUPPORTED_FORMAT:
      return "it is damaged, or uses a part of HDF5 that libmysofa cannot read";
    case MYSOFA_NO_MEMORY:
      return "it is damaged, or too large for libmysofa";
    default:
      return "it is damaged, or is an HDF5 file with no SOFA data";
  }
}

Result<Hrtf> fit_bytes(const std::string& bytes) {
  if (auto checked = check_container(bytes); !checked) return fail(checked.error());
  int error = MYSOFA_OK;
  const std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)> loaded{
      mysofa_load_data(bytes.data(), bytes.size(), &error), mysofa_free};
  if (!loaded || error != MYSOFA_OK) return fail(Errc::bad_table, describe(error));
  return sofa::read_measurements(*loaded).and_then(sofa::fit);
}

}  // namespace

Result<Hrtf> fit_hrtf(const std::filesystem::path& file) {
  auto hrtf = read_bytes(file).and_then(fit_bytes);
  if (hrtf) return hrtf;
  return fail(hrtf.error().code, fmt::format("{}: {}", file.string(), hrtf.error().message));
}

}  // namespace earshot
