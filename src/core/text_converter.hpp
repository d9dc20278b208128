#pragma once

#include <iconv.h>

#include <cstdint>
#include <optional>
#include <string>

namespace earshot {

/// Converts text of one encoding to UTF-8. A folder that uses it links `iconv`.
class TextConverter {
 public:
  explicit TextConverter(const char* encoding) : converter_{iconv_open("UTF-8", encoding)} {}
  TextConverter(const TextConverter&) = delete;
  TextConverter& operator=(const TextConverter&) = delete;
  ~TextConverter() {
    if (knows_encoding()) iconv_close(converter_);
  }

  [[nodiscard]] bool knows_encoding() const {
    return reinterpret_cast<std::intptr_t>(converter_) != -1;
  }

  /// Returns nothing if the text is not in the encoding.
  [[nodiscard]] std::optional<std::string> convert(std::string text) {
    if (!knows_encoding()) return std::nullopt;
    std::string converted(4 * text.size() + 4, '\0');
    char* in = text.data();
    char* out = converted.data();
    std::size_t in_left = text.size();
    std::size_t out_left = converted.size();
    iconv(converter_, nullptr, nullptr, nullptr, nullptr);
    // Some converters hold their last letter back, in case an accent follows it.
    if (iconv(converter_, &in, &in_left, &out, &out_left) == SIZE_MAX ||
        iconv(converter_, nullptr, nullptr, &out, &out_left) == SIZE_MAX)
      return std::nullopt;
    converted.resize(converted.size() - out_left);
    return converted;
  }

 private:
  iconv_t converter_;
};

}  // namespace earshot
