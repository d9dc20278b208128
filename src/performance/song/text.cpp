#include <iconv.h>
#include <utf8proc.h>

#include <array>
#include <utility>

#include "performance/song/formats.hpp"

namespace earshot::song {
namespace {

std::optional<std::string> convert(iconv_t converter, std::string text) {
  std::string converted(4 * text.size() + 4, '\0');
  char* in = text.data();
  char* out = converted.data();
  std::size_t in_left = text.size();
  std::size_t out_left = converted.size();
  iconv(converter, nullptr, nullptr, nullptr, nullptr);
  // Some converters hold their last letter back, in case an accent follows it.
  if (iconv(converter, &in, &in_left, &out, &out_left) == SIZE_MAX ||
      iconv(converter, nullptr, nullptr, &out, &out_left) == SIZE_MAX)
    return std::nullopt;
  converted.resize(converted.size() - out_left);
  return converted;
}

}  // namespace

Result<void> decode_texts(Song& song, const SongReading& reading) {
  iconv_t converter = iconv_open("UTF-8", reading.encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return fail(Errc::bad_argument,
                fmt::format("the encoding {} is not known; try latin1, cp1251 or shift_jis",
                            reading.encoding));
  }
  std::optional<std::string> misfit;
  const auto decode = [&](std::string& text) {
    const auto converted = convert(converter, text);
    if (converted) text = *converted;
    if (!converted && !misfit) misfit = printable(text);
  };
  decode(song.title);
  for (Track& track : song.tracks) decode(track.name);
  iconv_close(converter);

  if (misfit && reading.on_problem) {
    reading.on_problem(
        fail(Errc::bad_text, fmt::format("{}: the name \"{:.80}\" is not {}; name its encoding, "
                                         "such as latin1, cp1251 or shift_jis",
                                         reading.name, *misfit, reading.encoding))
            .value());
  }
  return {};
}

std::string title_from_file_name(std::string_view name) {
  name.remove_prefix(name.find_last_of("/\\") + 1);
  const std::string whole = printable(name.substr(0, name.rfind('.')));
  std::string title;
  utf8proc_int32_t previous = ' ';
  for (std::size_t at = 0; at < whole.size();) {
    utf8proc_int32_t letter = 0;
    at += utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&whole[at]), -1, &letter);
    const bool starts_word = previous == ' ' || previous == '_';
    if (std::exchange(previous, letter) == '_' && letter == '_') continue;
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(letter == '_' ? ' '
                                           : starts_word ? utf8proc_toupper(letter)
                                                         : letter,
                                           bytes.data());
    title.append(bytes.begin(), bytes.begin() + size);
  }
  return title;
}

}  // namespace earshot::song
