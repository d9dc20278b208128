#include "earshot/keyboard.hpp"

#include "client.hpp"

using namespace earshot;
using namespace earshot::c;

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name.
struct earshot_keyboard {
  Keyboard object;
  ReentryGuard reentry;
};

earshot_status earshot_keyboard_init(earshot_keyboard_setup* setup) {
  return store_result(setup, "setup",
                      [] { return earshot_keyboard_setup{.velocity = KeyboardSetup{}.velocity}; });
}

earshot_status earshot_keyboard_create(earshot_client* client, earshot_keyboard** keyboard) {
  return with(client, [&](Client& it) {
    earshot_keyboard*& made = cleared(keyboard, "keyboard");
    made = new earshot_keyboard{Keyboard{it.live()}, client->reentry};
  });
}

void earshot_keyboard_destroy(earshot_keyboard* keyboard) { delete keyboard; }

earshot_status earshot_keyboard_set_setup(earshot_keyboard* keyboard,
                                          const earshot_keyboard_setup* setup) {
  return with(keyboard, [&](Keyboard& it) {
    const earshot_keyboard_setup from = load(setup, "setup", earshot_keyboard_init);
    KeyboardSetup made;
    made.layout = choice(from.layout, KeyboardSetup::Layout::vertical, "layout");
    const auto steps = items(from.scale, from.step_count, "scale");
    if (!steps.empty()) made.scale.assign(steps.begin(), steps.end());
    made.root = from.root;
    made.velocity = from.velocity;
    for (const int layer : {0, 1})
      made.layers[layer] = {from.shift[layer], from.power_chords[layer], from.drums[layer]};
    it.setup = std::move(made);
  });
}

bool earshot_keyboard_press(earshot_keyboard* keyboard, uint16_t scancode) {
  bool played = false;
  with(keyboard, [&](Keyboard& it) { played = it.press(Scancode{scancode}); });
  return played;
}

earshot_status earshot_keyboard_release(earshot_keyboard* keyboard, uint16_t scancode) {
  return with(keyboard, [&](Keyboard& it) { it.release(Scancode{scancode}); });
}

earshot_status earshot_keyboard_release_all(earshot_keyboard* keyboard) {
  return with(keyboard, [&](Keyboard& it) { it.release_all(); });
}

earshot_status earshot_keyboard_get_note(const earshot_keyboard* keyboard, uint16_t scancode,
                                         int32_t* layer, int32_t* key) {
  return with(keyboard, [&](const Keyboard& it) {
    return found(note_of(Scancode{scancode}, it.setup), "the key plays no note")
        .map([&](KeyboardNote note) {
          given(layer, "layer") = note.layer;
          given(key, "key") = note.key;
        });
  });
}

uint16_t earshot_keyboard_us_key(char character) {
  return static_cast<std::uint16_t>(us_key(character).value_or(Scancode{}));
}

bool earshot_keyboard_get_scale(size_t index, const char** name, const int32_t** steps,
                                size_t* count) {
  return answer_or(false, [&] {
    if (index >= scales().size()) return false;
    const Scale& own = scales()[index];
    given(name, "name") = &own.name.front();  // It is a literal, so it ends in a zero.
    given(steps, "steps") = own.steps.data();
    given(count, "count") = own.steps.size();
    return true;
  });
}
