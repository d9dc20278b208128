// Plays the computer's keyboard, and the first MIDI keyboard, as a piano over a bass.

#include <SDL.h>

#include <earshot/earshot.hpp>
#include <earshot/midi_input.hpp>

int main(int /*argc*/, char** /*argv*/) {
  auto engine = earshot::Engine::open();
  if (!engine) {
    earshot::print_problem(engine.error());
    return 1;
  }
  SDL_Window* const window = SDL_CreateWindow("Play Q to P, and Z to M", SDL_WINDOWPOS_CENTERED,
                                              SDL_WINDOWPOS_CENTERED, 480, 120, 0);
  earshot::LivePlayer live = engine->client().live();
  live.set_instrument(0, 0);
  live.set_instrument(1, 32);
  earshot::Keyboard keyboard{live};
  auto midi = earshot::MidiInput::open();
  if (!midi) earshot::print_problem(midi.error());

  for (SDL_Event event{}; window != nullptr && event.type != SDL_QUIT; engine->update()) {
    if (midi) midi->poll(live);
    if (SDL_WaitEventTimeout(&event, 2) == 0) continue;
    const auto key = static_cast<earshot::Scancode>(event.key.keysym.scancode);
    if (event.type == SDL_KEYDOWN) keyboard.press(key);
    if (event.type == SDL_KEYUP) keyboard.release(key);
  }
  SDL_DestroyWindow(window);
}
