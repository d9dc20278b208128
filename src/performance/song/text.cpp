#include <utf8proc.h>

#include <array>
#include <utility>

#include "core/text_converter.hpp"
#include "performance/song/formats.hpp"

namespace earshot::song {

Result<void> decode_texts(Song& song, const SongReading& reading) {
  TextConverter converter{reading.encoding.c_str()};
  if (!converter.knows_encoding()) {
    return fail(Errc::bad_argument,
                fmt::format("the encoding {} is not known; try latin1, cp1251 or shift_jis",
                            reading.encoding));
  }
  std::optional<std::string> misfit;
  const auto decode = [&](std::string& text) {
    const auto converted = converter.convert(text);
    if (converted) text = *converted;
    if (!converted && !misfit) misfit = printable(text);
  };
  decode(song.title);
  for (Track& track : song.tracks) decode(track.name);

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
