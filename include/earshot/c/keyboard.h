#ifndef EARSHOT_C_KEYBOARD_H
#define EARSHOT_C_KEYBOARD_H

// The part of the C API that turns key presses into live notes. A key is its USB usage code, which
// is also its SDL scancode. See docs/performances.md.

#include "client.h"

// NOLINTBEGIN(readability-identifier-naming): C has no namespaces.

/// Plays layers 0 and 1 of a client's live notes. See `Keyboard`.
typedef struct earshot_keyboard earshot_keyboard;

/// How the notes are arranged on the keys. See `KeyboardSetup::Layout`.
enum { EARSHOT_LAYOUT_PIANO, EARSHOT_LAYOUT_HORIZONTAL, EARSHOT_LAYOUT_VERTICAL };

/// Which notes the keys play. Each array has a value for each layer. See `KeyboardSetup`.
typedef struct earshot_keyboard_setup {
  int32_t layout;
  const int32_t* scale;  ///< Semitones above the root. With no steps, the scale is chromatic.
  size_t step_count;
  int32_t root, velocity;
  int32_t shift[2];
  bool power_chords[2], drums[2];
  earshot_struct_size struct_size;
} earshot_keyboard_setup;

/// Stores the setup of a piano.
EARSHOT_API earshot_status earshot_keyboard_init(earshot_keyboard_setup* setup);
/// Creates a keyboard that is set up as a piano. Destroy it before the client.
EARSHOT_API earshot_status earshot_keyboard_create(earshot_client* client,
                                                   earshot_keyboard** keyboard);
/// Destroys a keyboard. `keyboard` may be NULL.
EARSHOT_API void earshot_keyboard_destroy(earshot_keyboard* keyboard);
/// Changes the setup. Releasing a key still ends the notes that it started.
EARSHOT_API earshot_status earshot_keyboard_set_setup(earshot_keyboard* keyboard,
                                                      const earshot_keyboard_setup* setup);
/// Starts a key's notes. Returns false if the key plays nothing, so that the game can use it.
EARSHOT_API bool earshot_keyboard_press(earshot_keyboard* keyboard, uint16_t scancode);
/// Ends the notes that a key started.
EARSHOT_API earshot_status earshot_keyboard_release(earshot_keyboard* keyboard, uint16_t scancode);
/// Releases every key that is down, and the pedal.
EARSHOT_API earshot_status earshot_keyboard_release_all(earshot_keyboard* keyboard);
/// Gets the layer and the MIDI key that a key plays. Fails with EARSHOT_NOT_FOUND if it plays none.
EARSHOT_API earshot_status earshot_keyboard_get_note(const earshot_keyboard* keyboard,
                                                     uint16_t scancode, int32_t* layer,
                                                     int32_t* key);
/// Returns the key that has this character on a US keyboard, or 0 if no layout uses that key.
EARSHOT_API uint16_t earshot_keyboard_us_key(char character);
/// Gets a built-in scale by its index from 0, or returns false past the last one. The pointers last
/// as long as the program.
EARSHOT_API bool earshot_keyboard_get_scale(size_t index, const char** name, const int32_t** steps,
                                            size_t* count);

// NOLINTEND(readability-identifier-naming)

#endif
