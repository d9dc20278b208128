#pragma once

#include "studio/panels.hpp"

namespace earshot::apps::studio {

/// The window's contents: its menus, tabs, dialogs and shortcuts.
class Studio {
 public:
  Studio();
  Studio(const Studio&) = delete;
  Studio& operator=(const Studio&) = delete;

  /// A song, or a scene to run.
  void open(const std::filesystem::path& file);
  void handle_event(const SDL_Event& event);
  void draw();

  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool is_animating() {
    return model.is_animating() ||
           (tab_ == WindowActions::Tab::world && model.world && world_.is_animating());
  }
  [[nodiscard]] bool has_quit() const { return has_quit_; }

  StudioModel model;
  SongTab song;

 private:
  struct Command {
    const char* menu;
    const char* name;
    SDL_Keycode key;  // With Ctrl.
    std::function<void()> run;
    std::function<bool()> is_enabled = [] { return true; };
  };

  void add_commands();
  void handle_key(const SDL_KeyboardEvent& key);
  /// Runs `action` once no edit would be lost by it.
  void after_saving(std::function<void()> action);
  void save(bool asks, const std::function<void()>& then = {});
  void export_song();
  /// `then` runs once it is the open song.
  void open_take(const std::function<void()>& then = {});
  void quit();
  void paste();
  void perform();
  [[nodiscard]] std::filesystem::path suggested_name(const char* extension) const;
  [[nodiscard]] bool has_dialog() const { return file_dialog_ || options_ || waiting_action_; }

  void draw_menus();
  void draw_tabs();
  void draw_question();
  void draw_dialogs();

  KeyboardTab keyboard_;
  WorldTab world_;
  WindowActions actions_;
  std::vector<Command> commands_;
  WindowActions::Tab tab_ = WindowActions::Tab::song;
  std::optional<WindowActions::Tab> next_tab_;
  std::unique_ptr<FileDialog> file_dialog_;
  std::optional<OptionsDialog> options_;
  std::function<void()> waiting_action_;
  /// A song that is chosen during a frame is opened after it, as the tabs refer to the old one.
  std::vector<std::function<void()>> after_frame_;
  bool has_quit_ = false;
};

}  // namespace earshot::apps::studio
