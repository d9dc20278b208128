#pragma once

// Turns a computer keyboard into an instrument, with the Musician add-on's layouts.

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "earshot/performer.hpp"

namespace earshot {

/// A physical key, whatever is printed on it. The value is the key's USB usage number, which is
/// also its SDL scancode.
enum class Scancode : std::uint16_t { space = 44 };

/// Returns the key that has this character on a US keyboard, or nothing if no layout uses that key.
/// Any thread may call it.
[[nodiscard]] std::optional<Scancode> us_key(char character);

/// A named musical scale, for `KeyboardSetup::scale`.
struct Scale {
  std::string_view name;
  std::vector<int> steps;  ///< Semitones above the root.
};
/// Returns the built-in scales, starting with `chromatic` and `major`. Any thread may call it.
[[nodiscard]] std::span<const Scale> scales();

/// Which notes a `Keyboard`'s keys play.
struct KeyboardSetup {
  /// How the notes of the two layers are arranged on the keys.
  enum class Layout : std::uint8_t {
    piano,  ///< Each layer has two rows, as white and black keys. The scale is ignored.
    /// The scale runs along the upper rows for one layer, and the lower for the other.
    horizontal,
    vertical,  ///< The scale runs up the right half for one layer, and the left for the other.
  };
  /// The settings of one half of the keyboard.
  struct Layer {
    /// Moves the notes this many keys to the right. The piano layout counts white keys.
    int shift = 0;
    bool power_chords = false;  ///< Adds the fourth and the octave below, at half the amplitude.
    /// Maps the layer's keys to the keys of a drum kit, starting at the kick drum.
    bool drums = false;
  };

  Layout layout = Layout::piano;
  std::vector<int> scale = scales().front().steps;
  int root = 0;  ///< The root of the scale, in semitones above C.
  /// These play layers 0 and 1 of the `LivePlayer`, starting at C4 and C3.
  std::array<Layer, 2> layers{};
  int velocity = Note{}.velocity;  ///< The velocity of every note, from 1 to 127.
};

/// The `LivePlayer` layer and the MIDI key that a physical key plays.
struct KeyboardNote {
  int layer = 0, key = 0;
  bool operator==(const KeyboardNote&) const = default;
};
/// Returns the note that a key plays, or nothing if it plays none. Use it to draw the keyboard. Any
/// thread may call it.
[[nodiscard]] std::optional<KeyboardNote> note_of(Scancode key, const KeyboardSetup& setup);

/// Turns key presses into live notes. The space bar is the sustain pedal of both layers. Use it on
/// the game thread.
///
///     Keyboard keyboard{client.live()};
///     if (!keyboard.press(key)) handle_game_key(key);  // On key down.
///     keyboard.release(key);                           // On key up.
class Keyboard {
 public:
  /// Creates a keyboard with the default setup. The client of `player` must outlive it.
  explicit Keyboard(LivePlayer player) : player_{player} {}

  /// The setup may change at any time: releasing a key always ends the notes that it started.
  KeyboardSetup setup;

  /// Starts the key's notes. Returns false if the key plays nothing, so that the game can use it.
  /// Auto-repeats of a held key are ignored.
  bool press(Scancode key);
  /// Ends the notes that the key started, unless another key holds them too. A key that is not down
  /// is ignored.
  void release(Scancode key);
  /// Releases every key that is down, and the pedal.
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
