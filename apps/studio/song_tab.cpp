#include <fmt/format.h>

#include "common/clock.hpp"
#include "studio/panels.hpp"

namespace earshot::apps::studio {
namespace {

std::string clock_of(Seconds time) { return format_time(std::chrono::round<Time>(time)); }

void draw_invitation(const WindowActions& actions) {
  const ImVec2 middle = ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail() * 0.5F;
  centred_text(middle - ImVec2{0, em(4)}, "Drop a MIDI file or a Musician song here, or",
               colours::plain);
  ImGui::SetCursorScreenPos(middle - ImVec2{em(12.25F), em(2)});
  if (ImGui::Button("Open a song…", {em(12), em(2.4F)})) actions.open();
  ImGui::SameLine();
  if (ImGui::Button("Paste Musician text", {em(12), em(2.4F)})) actions.paste();
}

void draw_gauge(StudioModel& model) {
  const PerformanceBudget budget = model.budget();
  const auto& known = model.document->cost(budget);
  if (!known) return text("Measuring…", colours::faint);
  const Result<PerformanceCost>& cost = *known;
  if (!cost) return text(cost.error().message, colours::bad);
  const std::size_t lost = cost->over_bytes + cost->over_voices;
  const std::string words = lost > 0
                                ? fmt::format("Over budget: {} quiet notes would go", lost)
                                : fmt::format("{:.0f} of {} bytes a second",
                                              cost->peak_bytes_per_second, budget.bytes_per_second);
  ImGui::PushStyleColor(
      ImGuiCol_PlotHistogram,
      colours::faded(lost > 0 || cost->coarse_curves ? colours::bad : colours::good, 0.45F));
  ImGui::ProgressBar(static_cast<float>(cost->peak_bytes_per_second / budget.bytes_per_second),
                     {-1, 0}, "");
  ImGui::PopStyleColor();
  centred_text((ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) * 0.5F, words, colours::plain);
  hint(fmt::format(
      "What performing it takes at its busiest: {:.0f} bytes a second of {}, and {} notes at once "
      "of {}. Muting tracks lowers both.",
      cost->peak_bytes_per_second, budget.bytes_per_second, cost->peak_voices, budget.voices));
}

void draw_transport(StudioModel& model, const WindowActions& actions, PianoRoll& roll) {
  Document& document = *model.document;
  ImGui::BeginDisabled(model.is_performing());
  if (ImGui::Button(model.is_playing() ? "■ Pause###play" : "▶ Play###play", {em(5.5F), 0}))
    model.play_or_pause();
  ImGui::EndDisabled();
  hint("Space");
  ImGui::SameLine();
  if (ImGui::Button("To start")) model.seek(Seconds{0});
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  text(fmt::format("{} / {}", clock_of(model.cursor()), clock_of(document.length())));
  ImGui::SameLine(em(20));
  for (const auto& [words, factor] : {std::pair{" - ", 0.5}, {" + ", 2.0}}) {
    if (ImGui::Button(words)) roll.zoom(factor, model.cursor().count());
    hint("Zoom. Or hold Ctrl and turn the wheel");
    ImGui::SameLine();
  }
  if (ImGui::Button("Fit")) roll.show_all();
  ImGui::SameLine();
  if (button("Uncrop", document.arrangement.crop.has_value())) document.arrangement.crop.reset();
  hint("Drag the yellow handles at the song's ends to crop it");
  ImGui::SameLine(0, em(1.5F));
  if (ImGui::Button("♪ Perform")) actions.perform();
  hint("Play it for whoever is near, in the World tab. Ctrl+P");
  ImGui::SameLine();
  draw_gauge(model);
}

void draw_performance(StudioModel& model) {
  if (ImGui::Button("■ Stop performing")) model.client().performer().stop();
  ImGui::SameLine();
  text(fmt::format("Changes here are heard when you next perform. Now: {}", model.performed_title),
       colours::accent);
}

void draw_encodings(StudioModel& model, const WindowActions& actions) {
  ImGui::AlignTextToFramePadding();
  text("Some names are not in UTF-8. Open it again as:", colours::accent);
  for (const auto& [words, encoding] : {std::pair{"Western", "cp1252"},
                                        {"Central European", "cp1250"},
                                        {"Cyrillic", "cp1251"},
                                        {"Japanese", "shift_jis"}}) {
    ImGui::SameLine();
    if (!ImGui::Button(words)) continue;
    const std::filesystem::path file = model.document->file();
    if (auto song = model.read(file, encoding); model.check(song))
      actions.adopt(std::move(*song), file);
  }
}

void draw_track(StudioModel& model, std::size_t number, bool is_heard) {
  const Track& track = model.document->song()->tracks[number];
  TrackSettings& settings = model.document->arrangement.tracks[number];
  const ImU32 colour = colours::numbered(number);
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  text(fmt::format("● {}", number + 1), colours::faded(colour, is_heard ? 1 : 0.4F));
  ImGui::TableNextColumn();
  text(track.name.empty() ? instrument_name(track.instrument) : track.name,
       is_heard ? colours::plain : colours::faint);
  ImGui::TableNextColumn();
  meter(model.level(number), {em(7), em(0.6F)}, colour);
  ImGui::TableNextColumn();
  toggle("Mute", settings.muted, colours::bad);
  ImGui::SameLine();
  toggle("Solo", settings.solo, colours::accent);
  ImGui::SameLine();
  toggle("Accent", settings.accent, colours::good);
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-1);
  if (Instrument chosen = settings.instrument.value_or(track.instrument);
      pick_instrument("##instrument", chosen))
    settings.instrument = chosen == track.instrument ? std::nullopt : std::optional{chosen};
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-1);
  ImGui::InputInt("##transpose", &settings.transpose, 1, 12);
  hint("In semitones. With Ctrl, the buttons go by octaves");
  settings.transpose = std::clamp(settings.transpose, -TrackSettings::farthest_transpose,
                                  TrackSettings::farthest_transpose);
}

void draw_tracks(StudioModel& model) {
  if (!ImGui::BeginTable("tracks", 6, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg)) return;
  for (const auto& [name, width] : {std::pair{"", 3.0F},
                                    {"Track", 0},
                                    {"Level", 7},
                                    {" ", 11.5F},
                                    {"Instrument", 13},
                                    {"Transpose", 7.5F}})
    ImGui::TableSetupColumn(
        name, width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
        em(width));
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableHeadersRow();
  const std::vector<bool> heard = model.document->song()->heard_tracks();
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(heard.size()));
  while (clipper.Step()) {
    for (int number = clipper.DisplayStart; number < clipper.DisplayEnd; ++number) {
      ImGui::PushID(number);
      ImGui::TableNextRow();
      draw_track(model, number, heard[number]);
      ImGui::PopID();
    }
  }
  ImGui::EndTable();
}

}  // namespace

void SongTab::draw(StudioModel& model, const WindowActions& actions) {
  if (!model.document) return draw_invitation(actions);
  if (model.has_non_utf8_names) draw_encodings(model, actions);
  if (model.is_performing()) draw_performance(model);
  PianoRoll& notes = roll(*model.document);
  draw_transport(model, actions, notes);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float table = static_cast<float>(model.document->arrangement.tracks.size() + 1) * em(1.8F);
  notes.draw(model, {room.x, room.y - std::min(table, room.y * 0.45F) - em(0.5F)});
  draw_tracks(model);
}

}  // namespace earshot::apps::studio
