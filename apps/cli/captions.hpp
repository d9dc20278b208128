#pragma once

#include <fmt/format.h>

#include <map>

#include "cli/terminal.hpp"
#include "common/clock.hpp"

namespace earshot::apps::cli {

/// Puts the listener's captions in a trace, and prints each line once, as it appears.
class CaptionLog {
 public:
  CaptionLog(Terminal& terminal, bool prints) : terminal_{terminal}, prints_{prints} {}

  /// `trace` may be null.
  void add(const Caption& caption, Time now, Trace* trace) {
    if (trace != nullptr) trace->record_caption(caption, now);
    const std::pair key{caption.sound.slot, caption.sound.generation};
    if (caption.text.empty()) {
      shown_.erase(key);
    } else if (prints_ && std::exchange(shown_[key], caption.text) != caption.text) {
      const std::string side =
          caption.bearing ? fmt::format(" ({} degrees)", std::lround(*caption.bearing)) : "";
      terminal_.print(fmt::format("{} [{}]{}", format_time(std::max(now, Time{0})),
                                  printable(caption.text), side));
    }
  }

 private:
  Terminal& terminal_;
  bool prints_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> shown_;
};

}  // namespace earshot::apps::cli
