#include <fmt/format.h>

#include <utility>

#include "earshot/warcraft3/data.hpp"

namespace earshot::warcraft3 {
namespace {

/// Reading past the end gives zeros, and is remembered as a failure.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : bytes_{bytes} {}

  std::string_view consume(std::size_t count) {
    is_whole = is_whole && count <= bytes_.size() - at;
    if (!is_whole) return {};
    at += count;
    return bytes_.substr(at - count, count);
  }
  std::uint32_t number() {
    std::uint32_t value = 0;
    for (int shift = 0; const char byte : consume(4))
      value |= std::uint32_t{static_cast<std::uint8_t>(byte)} << std::exchange(shift, shift + 8);
    return value;
  }
  std::string text() {
    const std::string_view found = consume(bytes_.find('\0', at) - at);
    consume(1);
    return std::string{found};
  }

  std::size_t at = 0;
  bool is_whole = true;

 private:
  std::string_view bytes_;
};

ListedSound read_entry(Cursor& cursor, std::uint32_t version) {
  constexpr std::uint32_t music_flag = 8;
  constexpr std::size_t other_numbers = 16;  // The script repeats the ones that matter.
  ListedSound sound{.variable = cursor.text(), .path = cursor.text()};
  cursor.text();
  sound.is_music = (cursor.number() & music_flag) != 0;
  cursor.consume(4 * other_numbers);
  if (version == 1) return sound;

  cursor.text();
  sound.label = cursor.text();
  cursor.text();
  cursor.number();
  cursor.text();
  cursor.number();
  const int texts = cursor.number() != 0 ? 6 : 5;
  for (int count = 0; count < texts; ++count) cursor.text();
  if (version == 3) cursor.number();
  return sound;
}

}  // namespace

Result<std::vector<ListedSound>> read_sound_list(std::string_view bytes) {
  Cursor cursor{bytes};
  const std::uint32_t version = cursor.number();
  if (version < 1 || version > 3)
    return fail(Errc::bad_table, fmt::format("byte 0: its version is {}, not 1, 2 or 3", version));
  const std::uint32_t count = cursor.number();
  std::vector<ListedSound> sounds;
  while (cursor.is_whole && sounds.size() < count) sounds.push_back(read_entry(cursor, version));
  if (cursor.is_whole) return sounds;
  return fail(Errc::bad_table, fmt::format("byte {}: it is cut short in sound {} of {}", cursor.at,
                                           sounds.size(), count));
}

}  // namespace earshot::warcraft3
