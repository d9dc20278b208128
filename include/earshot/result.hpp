#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <utility>

namespace earshot {

/// What went wrong, for programs to branch on.
enum class Errc : std::uint8_t {
  bad_argument,   ///< A value that cannot be used, such as a NaN position.
  bad_name,       ///< A name that is empty, too long, or points outside the mounts.
  not_found,      ///< No mount holds the file.
  unreadable,     ///< The file exists but could not be read.
  bad_audio,      ///< The file holds no audio that Earshot can play.
  cut_short,      ///< The file ends early. What is there still plays.
  over_limit,     ///< A stated limit was reached.
  bad_packet,     ///< Bytes from the network that make no sense.
  wrong_version,  ///< The other side speaks another version of the protocol.
  bad_save,       ///< A save or a preferences file that is cut short, damaged or too new.
  disconnected,   ///< A connection could not be made, or has ended.
  no_device,      ///< No sound device could be opened.
  bad_song,       ///< A song file that is cut short, damaged or of no known format.
  bad_text,       ///< A title or name that is not in the stated encoding. The song still opens.
  bad_bank,       ///< A SoundFont or a folder of notes that cannot be used.
  not_allowed,    ///< The server has refused it.
  bad_table,      ///< A game's data file that is cut short, damaged or of another kind.
};

struct Error {
  Errc code = Errc::bad_argument;
  std::string message;  ///< One line that names the thing and the fault. Safe to print.
  bool operator==(const Error&) const = default;
};

template <class T>
using Result = tl::expected<T, Error>;

/// `text` with control characters and broken UTF-8 written as `\xNN`. Any thread.
[[nodiscard]] std::string printable(std::string_view text);

/// The failure of a `Result`, with `message` made printable. Any thread.
[[nodiscard]] inline tl::unexpected<Error> fail(Errc code, std::string_view message) {
  return tl::make_unexpected(Error{code, printable(message)});
}

[[nodiscard]] inline tl::unexpected<Error> fail(Error error) {
  return tl::make_unexpected(std::move(error));
}

/// Writes `earshot: ` and the message to standard error: what happens to a problem unless the host
/// asks to be given it. Any thread.
void print_problem(const Error& problem);

std::ostream& operator<<(std::ostream& out, const Error& error);

}  // namespace earshot
