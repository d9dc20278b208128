#pragma once

#include <SDL.h>

#include <optional>

namespace earshot {

/// Where SDL2 is really sdl2-compat on SDL3, a device that has gone still says that it is playing.
/// Only the list of outputs shows the loss. This reads SDL3's list, because counting SDL2's would
/// free the names that the host may be using.
class Sdl3Outputs {
 public:
  Sdl3Outputs() {
    constexpr int first_compat_patch = 50;
    SDL_version version{};
    SDL_GetVersion(&version);
    if (version.patch < first_compat_patch) return;
    for (const char* name : {"libSDL3.so.0", "SDL3.dll", "libSDL3.dylib"}) {
      if (library_ == nullptr) library_ = SDL_LoadObject(name);
    }
    if (library_ != nullptr)
      list_ = reinterpret_cast<List>(SDL_LoadFunction(library_, "SDL_GetAudioPlaybackDevices"));
  }
  Sdl3Outputs(const Sdl3Outputs&) = delete;
  Sdl3Outputs& operator=(const Sdl3Outputs&) = delete;
  ~Sdl3Outputs() {
    if (library_ != nullptr) SDL_UnloadObject(library_);
  }

  /// Empty on SDL2 itself.
  [[nodiscard]] std::optional<int> count() const {
    if (list_ == nullptr) return std::nullopt;
    int found = 0;
    SDL_free(list_(&found));
    return found;
  }

 private:
  using List = Uint32*(SDLCALL*)(int*);

  void* library_ = nullptr;
  List list_ = nullptr;
};

}  // namespace earshot
