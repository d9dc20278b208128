#pragma once

#include "earshot/song.hpp"

namespace earshot::song {

/// Gathers the marks with which games' MIDI files say what part of them repeats.
class LoopMarks {
 public:
  static constexpr std::string_view start_marker = "loopStart", end_marker = "loopEnd";

  /// Returns whether the text is a loop marker.
  [[nodiscard]] bool take_marker(Seconds now, std::string_view text);
  void take_control(Seconds now, int controller);
  [[nodiscard]] std::optional<Crop> loop(Seconds song_end) const;

 private:
  std::optional<Seconds> start_, end_, controller_start_;
  bool has_controller_110_ = false;
};

}  // namespace earshot::song
