#pragma once

// A scene's mix can outgrow one of the transport's messages, so a long text travels in parts. Each
// part starts with a mark that no JSON starts with. A short text travels as it is.

#include <optional>
#include <string>
#include <utility>

#include "earshot/packet.hpp"

namespace earshot::apps {

inline constexpr char more_parts_mark = '+', last_part_mark = '=';

template <class Send>
void send_in_parts(std::string_view text, const Send& send) {
  constexpr std::size_t longest_part = max_packet_size - 2;
  if (text.size() <= longest_part) return send(text);
  for (; text.size() > longest_part; text.remove_prefix(longest_part))
    send(more_parts_mark + std::string{text.substr(0, longest_part)});
  send(last_part_mark + std::string{text});
}

class MessageJoiner {
 public:
  /// Returns a text once it is whole. One that no scene could need is cut off, and so cannot be
  /// read.
  [[nodiscard]] std::optional<std::string> add(std::string_view part) {
    constexpr std::size_t longest_text = 1 << 20;
    if (!part.starts_with(more_parts_mark) && !part.starts_with(last_part_mark))
      return std::string{part};
    text_ += part.substr(1);
    if (part.starts_with(more_parts_mark) && text_.size() < longest_text) return std::nullopt;
    return std::exchange(text_, {});
  }

 private:
  std::string text_;
};

}  // namespace earshot::apps
