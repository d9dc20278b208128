#include "studio/widgets.hpp"

#include <algorithm>

namespace earshot::apps::studio {

ImU32 colours::numbered(std::uint64_t number) {
  constexpr double golden = 0.381966;
  return ImColor::HSV(
      static_cast<float>(std::fmod(0.55 + golden * static_cast<double>(number % 1000), 1)), 0.55F,
      0.95F);
}

ImU32 colours::faded(ImU32 colour, float share) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * std::clamp(share, 0.0F, 1.0F))
                                           << IM_COL32_A_SHIFT;
}

void text(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(printable(words).c_str());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos(0);
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void centred_text(ImVec2 centre, std::string_view words, ImU32 colour) {
  const std::string safe = printable(words);
  const ImVec2 corner = centre - ImGui::CalcTextSize(safe.c_str()) * 0.5F;
  ImGui::GetWindowDrawList()->AddText({std::round(corner.x), std::round(corner.y)}, colour,
                                      safe.c_str());
}

void hint(std::string_view words) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(26));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void label(const char* words, float column) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(words);
  ImGui::SameLine(em(column));
}

bool choice(std::string_view words, bool selected) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool chosen =
      ImGui::Selectable("##choice", selected, ImGuiSelectableFlags_AllowDoubleClick);
  ImGui::GetWindowDrawList()->AddText(corner, colours::plain, printable(words).c_str());
  if (selected && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
  return chosen;
}

bool button(const char* words, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = ImGui::Button(words);
  ImGui::EndDisabled();
  return pressed;
}

bool toggle(const char* words, bool& on, ImU32 colour) {
  const ImU32 face = on ? colour : ImGui::GetColorU32(ImGuiCol_FrameBg);
  ImGui::PushStyleColor(ImGuiCol_Button, face);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        colours::faded(on ? colour : colours::faint, on ? 0.85F : 0.5F));
  ImGui::PushStyleColor(ImGuiCol_Text, on ? colours::well : colours::plain);
  const bool pressed = ImGui::Button(words);
  ImGui::PopStyleColor(3);
  on = on != pressed;
  return pressed;
}

bool pick(const char* id, int& chosen, int count, const std::function<std::string(int)>& name_of) {
  const int before = chosen;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::CalcItemWidth() - ImGui::GetFrameHeight(), ImGui::GetFrameHeight()};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (ImGui::BeginCombo(id, "", ImGuiComboFlags_HeightLarge)) {
    for (int index = 0; index < count; ++index) {
      const std::string name = name_of(index);
      ImGui::PushID(index);
      if (!name.empty() && choice(name, index == before)) chosen = index;
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  canvas.PushClipRect(corner, corner + size, true);
  canvas.AddText(corner + ImGui::GetStyle().FramePadding, ImGui::GetColorU32(ImGuiCol_Text),
                 printable(name_of(chosen)).c_str());
  canvas.PopClipRect();
  return chosen != before;
}

bool pick_instrument(const char* id, Instrument& instrument) {
  int place = instrument + 1;
  const bool changed = pick(id, place, last_instrument + 2, [&](int index) -> std::string {
    const Instrument each = index - 1;
    // Most drum kits' numbers have no name of their own.
    const bool is_nameless =
        each == no_instrument ||
        (each > first_drum_kit && instrument_name(each) == instrument_name(last_instrument));
    return is_nameless && each != instrument ? "" : std::string{instrument_name(each)};
  });
  instrument = place - 1;
  return changed;
}

void meter(float level, ImVec2 size, ImU32 colour) {
  constexpr float floor_db = -60, top_db = -12;
  const float share =
      std::clamp((20 * std::log10(level + 1e-9F) - floor_db) / (top_db - floor_db), 0.0F, 1.0F);
  const ImVec2 corner =
      ImGui::GetCursorScreenPos() + ImVec2{0, (ImGui::GetFrameHeight() - size.y) / 2};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(corner, corner + size, colours::well, 2);
  if (share > 0) canvas.AddRectFilled(corner, corner + ImVec2{size.x * share, size.y}, colour, 2);
  ImGui::Dummy({size.x, ImGui::GetFrameHeight()});
}

bool begin_dialog(const char* title, float width) {
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(em(width), ImGui::GetMainViewport()->Size.x), 0});
  return ImGui::BeginPopupModal(title, nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

bool is_escape_pressed() {
  // Before 1.87, Dear ImGui takes the backend's key index. Later versions drop `GetKeyIndex`.
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
#else
  return ImGui::IsKeyPressed(ImGuiKey_Escape);
#endif
}

}  // namespace earshot::apps::studio
