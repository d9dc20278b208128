#include <fmt/format.h>

#include "studio/panels.hpp"

namespace earshot::apps::studio {
namespace {

constexpr float column = 9;

void draw_level(const char* name, Preferences::Level& level) {
  ImGui::PushID(name);
  ImGui::Checkbox(name, &level.on);
  ImGui::SameLine(em(column));
  ImGui::SetNextItemWidth(-1);
  ImGui::BeginDisabled(!level.on);
  if (float percent = 100 * level.volume;
      ImGui::SliderFloat("##volume", &percent, 0, 100, "%.0f%%", ImGuiSliderFlags_AlwaysClamp))
    level.volume = percent / 100;
  ImGui::EndDisabled();
  ImGui::PopID();
}

}  // namespace

void OptionsDialog::draw_sources(StudioModel& model) {
  Settings& settings = model.settings;
  label("Output", column);
  ImGui::SetNextItemWidth(-1);
  const auto found = std::ranges::find(devices_, settings.device);
  int device = settings.device.empty() ? 0 : static_cast<int>(found - devices_.begin()) + 1;
  const auto name_of = [&](int each) {
    return each == 0                      ? "The system's choice"
           : each <= std::ssize(devices_) ? devices_[each - 1]
                                          : settings.device;
  };
  if (pick("##device", device, static_cast<int>(devices_.size()) + 1, name_of))
    model.output.set_device(settings.device = device > 0 ? devices_[device - 1] : "");

  label("Instruments", column);
  if (button("Choose…", !model.world)) {
    bank_dialog_.emplace(
        FileDialog::Request{.title = "Choose a SoundFont, or a folder of notes",
                            .action = "Choose",
                            .extensions = {".sf2", ".sf3", ".dls"},
                            .start = settings.bank,
                            .accepts_folders = true,
                            .on_chosen = [&model](const std::filesystem::path& path) {
                              model.set_bank(path.string());
                            }});
  }
  if (model.world) hint("Leave the world to change them");
  ImGui::SameLine();
  if (button("Usual", !model.world && !settings.bank.empty())) model.set_bank("");
  ImGui::SameLine();
  paragraph(settings.bank.empty() ? "The system's SoundFont" : settings.bank, colours::faint);

  label("Size", column);
  ImGui::SetNextItemWidth(-1);
  int size = settings.scale == 0 ? 0 : static_cast<int>(settings.scale * 4) - 3;
  if (pick("##size", size, 10, [](int each) {
        return each == 0 ? "To suit the screen" : fmt::format("{}%", 75 + 25 * each);
      }))
    settings.scale = size == 0 ? 0 : static_cast<float>(size + 3) / 4;
  hint("The larger sizes need a larger window");
}

void OptionsDialog::cancel(StudioModel& model) const {
  model.preferences->cancel();
  model.settings.scale = before_.scale;
  if (model.settings.bank != before_.bank) model.set_bank(before_.bank);
  if (model.settings.device != before_.device)
    model.output.set_device(model.settings.device = before_.device);
}

bool OptionsDialog::draw(StudioModel& model) {
  if (!begin_dialog("Options", 34)) return true;
  Preferences edited = model.preferences->current();
  draw_level("Music", edited.music);
  draw_level("Effects", edited.effects);
  draw_level("Performances", edited.performances);
  hint("Songs and live notes: others' and your own");
  if (edited != model.preferences->current()) model.preferences->preview(edited);
  ImGui::Separator();
  draw_sources(model);
  if (model.message.is_problem) paragraph(model.message.text, colours::bad);
  ImGui::Separator();

  const bool accepts = ImGui::Button("OK", {em(6), 0});
  ImGui::SameLine();
  const bool cancels =
      ImGui::Button("Cancel", {em(6), 0}) || (!bank_dialog_ && is_escape_pressed());
  if (bank_dialog_ && !bank_dialog_->draw()) bank_dialog_.reset();
  if (accepts && model.check(model.preferences->accept())) model.save_settings();
  if (cancels) cancel(model);
  if (accepts || cancels) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return !accepts && !cancels;
}

}  // namespace earshot::apps::studio
