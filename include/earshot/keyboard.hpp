#pragma once

// Plays a computer keyboard as an instrument, with the Musician add-on's layouts.

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "earshot/performer.hpp"

namespace earshot {

/// A physical key, whatever is printed on it: its USB usage number, which is SDL's scancode too.
enum class Scancode : std::uint16_t { space = 44 };

/// The key that has this character on a US keyboard, if layouts use it. Any thread.
[[nodiscard]] std::optional<Scancode> us_key(char character);

struct Scale {
  std::string_view name;
  std::vector<int> steps;  ///< Semitones above the root.
};
/// From `chromatic` and `major` on. Any thread.
[[nodiscard]] std::span<const Scale> scales();

struct KeyboardSetup {
  enum class Layout : std::uint8_t {
    piano,       ///< Two rows for each layer, as white and black keys. It ignores the scale.
    horizontal,  ///< The scale runs along the upper rows, and along the lower ones.
    vertical,    ///< The scale runs up the right half, and up the left.
  };
  struct Layer {
    int shift = 0;  ///< Moves the notes this many keys to the right: white ones, on a piano.
    bool power_chords = false;  ///< Adds the fourth and the octave below, at half the amplitude.
    bool drums = false;         ///< The layer's keys strike a drum kit's, from the kick on.
  };

  Layout layout = Layout::piano;
  std::vector<int> scale = scales().front().steps;
  int root = 0;  ///< Semitones above C.
  /// They play `LivePlayer`'s layers 0 and 1, from C4 and C3.
  std::array<Layer, 2> layers{};
  int velocity = Note{}.velocity;
};

struct KeyboardNote {
  int layer = 0, key = 0;
  bool operator==(const KeyboardNote&) const = default;
};
/// What a key plays, to draw it by. Any thread.
[[nodiscard]] std::optional<KeyboardNote> note_of(Scancode key, const KeyboardSetup& setup);

/// Game thread. The space bar is both layers' pedal.
class Keyboard {
 public:
  explicit Keyboard(LivePlayer player) : player_{player} {}

  /// It may change at any time: a key always ends the notes that it began.
  KeyboardSetup setup;

  /// False if the key plays nothing, and so is the game's to use. Repeats are ignored.
  bool press(Scancode key);
  void release(Scancode key);
  void release_all();

 private:
  struct Stroke {
    int layer = 0;
    std::vector<int> keys;  // The first is the one that was pressed.
  };

  LivePlayer player_;
  std::map<Scancode, Stroke> down_;
};

}  // namespace earshot
