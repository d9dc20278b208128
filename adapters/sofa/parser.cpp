#include "parser.hpp"

#include <fmt/core.h>

#if __has_include(<sys/wait.h>)
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#endif

namespace earshot::sofa {
namespace {

/// An outcome beside libmysofa's own.
constexpr int crashed = -100;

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
    case crashed:
      return "it is damaged, and libmysofa crashed or hung on it";
    default:
      return "it is damaged, or is an HDF5 file with no SOFA data";
  }
}

Contents load(std::string_view bytes, int& outcome) {
  return {mysofa_load_data(bytes.data(), bytes.size(), &outcome), mysofa_free};
}

#if __has_include(<sys/wait.h>)

[[noreturn]] void load_and_exit(std::string_view bytes, int& outcome) {
  // Neither the host's crash reporter nor its log should hear of this process.
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU, SIGALRM}) {
    std::signal(number, [](int) { _exit(1); });
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  close(STDERR_FILENO);
  // An undamaged file loads at many megabytes a second.
  const auto seconds = static_cast<unsigned>(3 + (bytes.size() >> 21));
  const rlimit processor_time{seconds, seconds + 1};
  setrlimit(RLIMIT_CPU, &processor_time);
  alarm(20 * seconds);
  int error = MYSOFA_OK;
  load(bytes, error);
  outcome = error;
  _exit(0);
}

/// libmysofa 1.3 crashes or hangs on some damaged files, so a child process tries it first.
/// Where none can be started, the file is taken on trust.
int try_loading(std::string_view bytes) {
  void* shared =
      mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return MYSOFA_OK;
  // The outcome is not an exit status, because the host may collect or ignore those itself.
  int& outcome = *new (shared) int{crashed};
  const pid_t child = fork();
  if (child == 0) load_and_exit(bytes, outcome);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  const int result = child > 0 ? outcome : MYSOFA_OK;
  munmap(shared, sizeof(int));
  return result;
}

#else

int try_loading(std::string_view /*bytes*/) { return MYSOFA_OK; }

#endif

}  // namespace

Result<Contents> parse(std::string_view bytes) {
  if (auto checked = check_container(bytes); !checked) return fail(checked.error());
  int outcome = try_loading(bytes);
  if (outcome == MYSOFA_OK) {
    Contents contents = load(bytes, outcome);
    if (contents && outcome == MYSOFA_OK) return contents;
  }
  return fail(Errc::bad_table, describe(outcome));
}

}  // namespace earshot::sofa
