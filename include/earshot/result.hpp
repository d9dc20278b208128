#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <utility>

namespace earshot {

/// The kind of an error, for programs to branch on.
enum class Errc : std::uint8_t {
  bad_argument,   ///< A value cannot be used, such as a NaN position.
  bad_name,       ///< A name is empty or too long, or points outside the mounts.
  not_found,      ///< No mount holds the file.
  unreadable,     ///< The file exists but could not be read.
  bad_audio,      ///< The file holds no audio that Earshot can play.
  cut_short,      ///< The file is truncated. The part that is there still plays.
  over_limit,     ///< A documented limit was reached.
  bad_packet,     ///< A packet from the network is malformed.
  wrong_version,  ///< The other side uses another version of the protocol.
  bad_save,       ///< A save or a preferences file is truncated, damaged or too new.
  disconnected,   ///< A connection could not be made, or has ended.
  no_device,      ///< No sound device or MIDI port could be opened.
  bad_song,       ///< A song file is truncated, damaged or of no known format.
  bad_text,       ///< A title or name is not in the stated encoding. The song still opens.
  bad_bank,       ///< A SoundFont or a folder of samples cannot be used.
  not_allowed,    ///< The server refused a request, or a callback made a forbidden call.
  bad_table,      ///< A game's data file is truncated, damaged or of another kind.
};

/// A failure: a code for programs, and a message for people.
struct Error {
  Errc code = Errc::bad_argument;
  std::string message;  ///< One line that names the object and the fault. It is safe to print.
  bool operator==(const Error&) const = default;
};

/// The result of a call that can fail: either a value or an `Error`.
///
///     auto sound = server.play("bell.ogg");
///     if (!sound) std::cerr << sound.error() << '\n';
template <class T>
using Result = tl::expected<T, Error>;

/// Returns `text` with control characters and invalid UTF-8 escaped as `\xNN`. Any thread may call
/// it.
[[nodiscard]] std::string printable(std::string_view text);

/// Returns a failure that converts to any `Result`, with `message` passed through `printable`. Any
/// thread may call it.
[[nodiscard]] inline tl::unexpected<Error> fail(Errc code, std::string_view message) {
  return tl::make_unexpected(Error{code, printable(message)});
}

/// Returns an existing error as a failure that converts to any `Result`. Any thread may call it.
[[nodiscard]] inline tl::unexpected<Error> fail(Error error) {
  return tl::make_unexpected(std::move(error));
}

/// Writes `earshot: ` and the message to standard error. This is the default for every `on_problem`
/// callback. Any thread may call it.
void print_problem(const Error& problem);

/// Writes the error's message to a stream.
std::ostream& operator<<(std::ostream& out, const Error& error);

}  // namespace earshot
