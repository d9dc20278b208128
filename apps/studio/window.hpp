#pragma once

#include <SDL.h>

#include <functional>
#include <memory>

#include "earshot/result.hpp"

namespace earshot::apps::studio {

/// An SDL window with Dear ImGui in it.
class Window {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Window>> open();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Waits up to `timeout_ms` for an event, and passes on as many as one frame can handle. Returns
  /// false if there was none.
  bool poll_events(int timeout_ms, const std::function<void(const SDL_Event&)>& handle_event);
  /// A `scale` of 0 follows the screen's density.
  void draw(float scale, const std::string& title, const std::function<void()>& contents);

 private:
  Window() = default;
  void set_scale(float scale);

  SDL_Window* window_ = nullptr;
  SDL_GLContext context_ = nullptr;
  bool has_imgui_ = false;
  float scale_ = 0;
  std::string title_;
};

}  // namespace earshot::apps::studio
