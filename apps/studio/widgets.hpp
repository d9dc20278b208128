#pragma once

// Dear ImGui reads `%` and `##` in the texts that it is given. Anything that a user or a file
// supplied must go through these, which do not.

#include <imgui.h>

#include <cmath>
#include <functional>
#include <string>

#include "earshot/song.hpp"

namespace earshot::apps::studio {

namespace colours {
inline constexpr ImU32 plain = IM_COL32(235, 237, 242, 255), faint = IM_COL32(150, 157, 172, 255);
inline constexpr ImU32 well = IM_COL32(19, 21, 26, 255), line = IM_COL32(255, 255, 255, 22);
inline constexpr ImU32 good = IM_COL32(110, 210, 140, 255), bad = IM_COL32(255, 135, 120, 255);
inline constexpr ImU32 accent = IM_COL32(255, 200, 90, 255), own = IM_COL32(110, 175, 255, 255);

/// The colour of a track or a band. Consecutive numbers get very different colours.
[[nodiscard]] ImU32 numbered(std::uint64_t number);
[[nodiscard]] ImU32 faded(ImU32 colour, float share);
}  // namespace colours

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }
inline ImVec2 operator*(ImVec2 v, float k) { return {v.x * k, v.y * k}; }

/// Sizes are in multiples of the font's, so that they scale with it.
[[nodiscard]] inline float em(float count = 1) { return ImGui::GetFontSize() * count; }

void text(std::string_view words, ImU32 colour = colours::plain);
void paragraph(std::string_view words, ImU32 colour = colours::plain);
void centred_text(ImVec2 centre, std::string_view words, ImU32 colour);
/// Shows a tooltip for the last item, even if it is disabled.
void hint(std::string_view words);
/// A label to the left of the next item.
void label(const char* words, float column = 0);

/// The caller must push a unique Dear ImGui id first.
bool choice(std::string_view words, bool selected);
bool button(const char* words, bool enabled = true);
bool toggle(const char* words, bool& on, ImU32 colour);
/// Picks one of `count` names.
bool pick(const char* id, int& chosen, int count, const std::function<std::string(int)>& name_of);
bool pick_instrument(const char* id, Instrument& instrument);
/// `level` is an amplitude.
void meter(float level, ImVec2 size, ImU32 colour);
/// Opens a dialog in the middle of the window. Call `EndPopup` if it is true.
bool begin_dialog(const char* title, float width);
[[nodiscard]] bool is_escape_pressed();

}  // namespace earshot::apps::studio
