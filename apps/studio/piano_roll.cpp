#include "studio/piano_roll.hpp"

#include <fmt/format.h>

namespace earshot::apps::studio {
namespace {

constexpr double narrowest = 0.5, shortest_crop = 0.1, first_view = 40;

float ruler_height() { return em(1.5F); }

Crop crop_of(const Document& document) {
  return document.arrangement.crop.value_or(Crop{Seconds{0}, document.length()});
}

}  // namespace

PianoRoll::PianoRoll(const Document& document)
    : length_{document.length().count()},
      from_{document.song()->span().from.count()},
      width_{std::min(length_, first_view)} {
  for (const Track& track : document.song()->tracks) {
    std::vector<float>& ends = ends_.emplace_back();
    auto& [lowest, highest] = key_ranges_.emplace_back(127, 0);
    for (const Note& note : track.notes) {
      ends.push_back(
          std::max(ends.empty() ? 0 : ends.back(), static_cast<float>(note.end().count() + 0.01)));
      lowest = std::min<int>(lowest, note.key);
      highest = std::max<int>(highest, note.key);
    }
  }
}

float PianoRoll::x_of(double seconds) const {
  return corner_.x +
         size_.x * static_cast<float>(std::clamp((seconds - from_) / width_, -1.0, 2.0));
}

void PianoRoll::zoom(double factor, double centre) {
  const double width = std::clamp(width_ / factor, narrowest, length_);
  from_ = centre - (centre - from_) * width / std::exchange(width_, width);
}

void PianoRoll::follow_mouse(StudioModel& model) {
  const ImGuiIO& io = ImGui::GetIO();
  Document& document = *model.document;
  Crop crop = crop_of(document);
  const auto is_near = [&](Seconds time) {
    return std::abs(io.MousePos.x - x_of(time.count())) < em(0.7F);
  };
  const DragTarget hovered = is_near(crop.from) ? DragTarget::crop_from
                             : is_near(crop.to) ? DragTarget::crop_to
                                                : DragTarget::cursor;
  const double time = std::clamp(time_at(io.MousePos.x), 0.0, length_);
  if (ImGui::IsItemHovered()) {
    if (hovered != DragTarget::cursor) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (io.KeyCtrl) zoom(std::pow(1.25, io.MouseWheel), time);
    scroll((io.MouseWheelH - (io.KeyCtrl ? 0 : io.MouseWheel)) / 10);
  }
  if (ImGui::IsItemActivated()) drag_target_ = hovered;
  if (!ImGui::IsItemActive()) {
    if (const auto dropped = std::exchange(dragged_cursor_, std::nullopt))
      model.seek(Seconds{*dropped});
    return;
  }
  if (drag_target_ == DragTarget::cursor) dragged_cursor_ = time;
  if (drag_target_ == DragTarget::cursor || !ImGui::IsMouseDragging(0, 2)) return;
  if (drag_target_ == DragTarget::crop_from)
    crop.from = Seconds{std::max(std::min(time, crop.to.count() - shortest_crop), 0.0)};
  if (drag_target_ == DragTarget::crop_to)
    crop.to = Seconds{std::min(std::max(time, crop.from.count() + shortest_crop), length_)};
  document.arrangement.crop =
      crop == Crop{Seconds{0}, document.length()} ? std::nullopt : std::optional{crop};
}

void PianoRoll::draw_grid(ImDrawList& canvas) const {
  const ImVec2 end = corner_ + size_;
  const float row = (size_.y - ruler_height()) / static_cast<float>(highest_ - lowest_ + 1);
  canvas.AddRectFilled(corner_, end, colours::well);
  canvas.AddRectFilled(corner_, {end.x, corner_.y + ruler_height()},
                       ImGui::GetColorU32(ImGuiCol_MenuBarBg));
  for (int key = (lowest_ + 11) / 12 * 12; key <= highest_; key += 12) {
    const float y = std::round(end.y - row * static_cast<float>(key - lowest_));
    canvas.AddRectFilled({corner_.x, y}, {end.x, y + 1}, colours::line);
    canvas.AddText({corner_.x + em(0.4F), y - em()}, colours::faint, key_name(key).c_str());
  }
  constexpr std::array steps{1, 2, 5, 10, 30, 60, 300, 600, 1800, 3600, 21'600};
  const int step = *std::find_if(steps.begin(), steps.end() - 1,
                                 [&](int each) { return each / width_ * size_.x > em(5); });
  for (int second = static_cast<int>(from_ / step) * step; second <= from_ + width_;
       second += step) {
    const float x = std::round(x_of(second));
    canvas.AddRectFilled({x, corner_.y}, {x + 1, end.y}, colours::line);
    canvas.AddText({x + em(0.8F), corner_.y + em(0.25F)}, colours::faint,
                   fmt::format("{}:{:02}", second / 60, second % 60).c_str());
  }
}

void PianoRoll::draw_track(ImDrawList& canvas, const Track& track, std::size_t number,
                           int transpose, ImU32 colour) const {
  const float row = (size_.y - ruler_height()) / static_cast<float>(highest_ - lowest_ + 1);
  // Notes of one key that touch on the screen are drawn as one, which bounds the work by its size.
  std::array<std::pair<float, float>, 128> runs{};
  const auto draw_run = [&](int key) {
    const float bottom = corner_.y + size_.y - row * static_cast<float>(key + transpose - lowest_);
    if (runs[key].second > runs[key].first)
      canvas.AddRectFilled({runs[key].first, std::round(bottom - std::max(row - 1, 1.0F))},
                           {runs[key].second, std::round(bottom)}, colour);
  };
  const std::vector<float>& ends = ends_[number];
  for (auto at = static_cast<std::size_t>(std::ranges::lower_bound(ends, from_) - ends.begin());
       at < ends.size() && track.notes[at].start.count() < from_ + width_; ++at) {
    const Note& note = track.notes[at];
    const float left = std::round(x_of(note.start.count()));
    const float right = std::max(std::round(x_of(note.end().count())) - 1, left + 2);
    if (left > runs[note.key].second) {
      draw_run(note.key);
      runs[note.key] = {left, right};
    }
    runs[note.key].second = std::max(runs[note.key].second, right);
  }
  for (int key = 0; key < 128; ++key) draw_run(key);
}

void PianoRoll::draw_marks(ImDrawList& canvas, const Document& document, double cursor) const {
  const Crop crop = crop_of(document);
  const ImVec2 end = corner_ + size_;
  const float from = x_of(crop.from.count());
  const float to = x_of(crop.to.count());
  for (const auto& [left, right] : {std::pair{corner_.x, from}, {to, end.x}}) {
    if (right > left)
      canvas.AddRectFilled({left, corner_.y + ruler_height()}, {right, end.y},
                           colours::faded(colours::well, 0.75F));
  }
  for (const auto& [x, inward] : {std::pair{from, 1.0F}, {to, -1.0F}}) {
    canvas.AddLine({x + inward, corner_.y}, {x + inward, end.y}, colours::accent, 2);
    canvas.AddTriangleFilled({x, corner_.y},
                             {x + inward * em(0.7F), corner_.y + ruler_height() / 2},
                             {x, corner_.y + ruler_height()}, colours::accent);
  }
  canvas.AddLine({x_of(cursor), corner_.y}, {x_of(cursor), end.y}, colours::plain, 2);
}

void PianoRoll::draw_scroll_bar() {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{size_.x, em(0.8F)};
  ImGui::InvisibleButton("scroll", size);
  if (ImGui::IsItemActive())
    from_ = length_ * (ImGui::GetIO().MousePos.x - corner.x) / size.x - width_ / 2;
  from_ = std::clamp(from_, 0.0, length_ - width_);
  const float thumb = std::max(size.x * static_cast<float>(width_ / length_), em());
  const float left = std::min(size.x * static_cast<float>(from_ / length_), size.x - thumb);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(corner, corner + size, colours::well, 4);
  canvas.AddRectFilled(corner + ImVec2{left, 0}, corner + ImVec2{left + thumb, size.y},
                       ImGui::GetColorU32(ImGuiCol_Button), 4);
}

void PianoRoll::draw(StudioModel& model, ImVec2 size) {
  const Document& document = *model.document;
  const std::vector<Track>& tracks = document.song()->tracks;
  const std::vector<TrackSettings>& settings = document.arrangement.tracks;
  corner_ = ImGui::GetCursorScreenPos();
  size_ = {std::max(size.x, em(4)), std::max(size.y - em(1.2F), em(4))};
  ImGui::InvisibleButton("roll", size_);
  follow_mouse(model);

  // The view scrolls a page to follow the cursor, unless the user has scrolled away from it.
  const double cursor = dragged_cursor_.value_or(model.cursor().count());
  const bool is_scrolling =
      ImGui::IsAnyItemActive() || ImGui::GetIO().MouseWheel != 0 || ImGui::GetIO().MouseWheelH != 0;
  const auto sees_cursor = [&] { return cursor >= from_ && cursor <= from_ + width_; };
  if (saw_cursor_ && !sees_cursor() && !is_scrolling && model.is_playing())
    from_ = cursor - width_ / 50;
  from_ = std::clamp(from_, 0.0, length_ - width_);
  saw_cursor_ = sees_cursor() || !model.is_playing();

  std::tie(lowest_, highest_) = std::pair{54, 72};
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    if (tracks[track].notes.empty()) continue;
    lowest_ = std::min(lowest_, key_ranges_[track].first + settings[track].transpose - 1);
    highest_ = std::max(highest_, key_ranges_[track].second + settings[track].transpose + 1);
  }
  std::tie(lowest_, highest_) = std::pair{std::max(lowest_, 0), std::min(highest_, 127)};

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect(corner_, corner_ + size_, true);
  draw_grid(canvas);
  const std::vector<bool> heard = document.song()->heard_tracks();
  for (const bool pass : {false, true}) {
    for (std::size_t track = 0; track < tracks.size(); ++track) {
      if (heard[track] == pass)
        draw_track(canvas, tracks[track], track, settings[track].transpose,
                   colours::faded(colours::numbered(track), pass ? 0.9F : 0.14F));
    }
  }
  draw_marks(canvas, document, cursor);
  canvas.PopClipRect();
  draw_scroll_bar();
}

}  // namespace earshot::apps::studio
