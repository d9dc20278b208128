#pragma once

// The window's tabs and dialogs, each with what it remembers between frames.

#include <SDL.h>

#include "file_dialog.hpp"
#include "piano_roll.hpp"

namespace earshot::studio {

/// What a panel may ask of the window as a whole.
struct Desk {
  enum class Tab : std::uint8_t { song, keyboard, world };

  std::function<void(FileDialog::Request)> choose_file;
  std::function<void(Tab)> show;
  /// It first asks about edits that would be lost.
  std::function<void(Song, const std::filesystem::path&)> adopt;
  std::function<void()> open, paste, perform, open_take;
};

class SongTab {
 public:
  void draw(Workshop& shop, const Desk& desk);
  /// Call it when the song is another.
  void reset() { roll_.reset(); }
  [[nodiscard]] PianoRoll& roll(const Document& document) {
    return roll_ ? *roll_ : roll_.emplace(document);
  }

 private:
  std::optional<PianoRoll> roll_;
};

class KeyboardTab {
 public:
  void draw(Workshop& shop, const Desk& desk);
  /// False if the key is not an instrument's.
  bool press(Workshop& shop, Scancode physical);
  void release(Workshop& shop, Scancode physical);
  void release_all(Workshop& shop);
  void stop_remapping() { awaited_.reset(), is_remapping_ = false; }
  /// It loads the instruments the first time.
  void warm_up(Workshop& shop);

 private:
  void draw_midi(Workshop& shop);
  void draw_remapping(Workshop& shop);
  void draw_keys(Workshop& shop);
  void take_clicks(Workshop& shop, Scancode key, ImVec2 size);
  void draw_key(Workshop& shop, Scancode key, ImVec2 corner, ImVec2 size);

  std::map<Scancode, Scancode> down_;  // For each physical key, the one that it pressed.
  std::map<Scancode, float> glows_;
  std::optional<std::vector<std::string>> ports_;
  std::optional<Scancode> clicked_, awaited_;
  bool is_remapping_ = false, is_warm_ = false;
};

/// What is picked on the map or in its lists.
using Pick = std::optional<std::pair<cli::Sight::Kind, std::uint64_t>>;

/// The world from above.
class WorldMap {
 public:
  void draw(Workshop& shop, Pick& picked);
  [[nodiscard]] bool is_animating() const { return !sparks_.empty(); }

 private:
  struct Spark {
    Vec3 at;
    int key;
    double born;
  };

  [[nodiscard]] ImVec2 point_of(Vec3 at) const;
  /// Where a label fits, moving up (-1) or down (1) from `middle`. Empty if nowhere near.
  [[nodiscard]] std::optional<ImVec2> room_for(ImVec2 middle, ImVec2 half, float way);
  void follow_mouse(World& world, Pick& picked);
  void draw_grid(ImDrawList& canvas) const;
  void draw_sound(ImDrawList& canvas, const cli::Sight& sound, bool is_picked);
  void draw_player(Workshop& shop, const cli::Sight& player, bool is_picked);
  void draw_sparks(Workshop& shop);

  ImVec2 corner_, size_;
  Vec3 centre_;
  float metres_across_ = 88;
  std::optional<Vec3> dragged_to_;
  std::vector<Spark> sparks_;
  std::vector<std::pair<ImVec2, ImVec2>> taken_;  // Middles and half sizes, in this frame.
};

class WorldTab {
 public:
  void draw(Workshop& shop, const Desk& desk);
  void host(Workshop& shop) const;
  void join(Workshop& shop) const;
  [[nodiscard]] bool is_animating() const { return map_.is_animating(); }

  std::filesystem::path scene;

 private:
  void draw_door(Workshop& shop, const Desk& desk);
  void draw_players(Workshop& shop);
  void draw_sounds(Workshop& shop);

  WorldMap map_;
  Pick picked_;
  std::filesystem::path sounds_;
  bool is_public_ = false, shows_all_ = false;
};

class OptionsDialog {
 public:
  explicit OptionsDialog(const Workshop& shop)
      : before_{shop.settings}, devices_{SdlDevice::names()} {}
  /// False once it has closed.
  [[nodiscard]] bool draw(Workshop& shop);

 private:
  void draw_sources(Workshop& shop);
  void cancel(Workshop& shop) const;

  Settings before_;
  std::vector<std::string> devices_;
  std::optional<FileDialog> bank_dialog_;
};

}  // namespace earshot::studio
