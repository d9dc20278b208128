#pragma once

#include "studio/model/studio_model.hpp"
#include "studio/widgets.hpp"

namespace earshot::apps::studio {

/// A song's notes over time, with the play cursor and the crop's handles.
class PianoRoll {
 public:
  explicit PianoRoll(const Document& document);

  void draw(StudioModel& model, ImVec2 size);
  void show_all() { from_ = 0, width_ = length_; }
  /// Keeps `centre` where it is.
  void zoom(double factor, double centre);
  void scroll(double share) { from_ += share * width_; }

 private:
  enum class DragTarget : std::uint8_t { cursor, crop_from, crop_to };

  [[nodiscard]] float x_of(double seconds) const;
  [[nodiscard]] double time_at(float x) const { return from_ + width_ * (x - corner_.x) / size_.x; }
  void follow_mouse(StudioModel& model);
  void draw_grid(ImDrawList& canvas) const;
  void draw_track(ImDrawList& canvas, const Track& track, std::size_t number, int transpose,
                  ImU32 colour) const;
  void draw_marks(ImDrawList& canvas, const Document& document, double cursor) const;
  void draw_scroll_bar();

  double length_, from_ = 0, width_;
  /// For each track and note, when it and all before it have ended.
  std::vector<std::vector<float>> ends_;
  int lowest_ = 0, highest_ = 0;
  std::vector<std::pair<int, int>> key_ranges_;
  ImVec2 corner_, size_;
  DragTarget drag_target_ = DragTarget::cursor;
  std::optional<double> dragged_cursor_;
  bool saw_cursor_ = true;
};

}  // namespace earshot::apps::studio
