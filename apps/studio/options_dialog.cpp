#include <fmt/format.h>

#include "panels.hpp"

namespace earshot::studio {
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

void OptionsDialog::draw_sources(Workshop& shop) {
  Settings& settings = shop.settings;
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
    shop.speaker.set_device(settings.device = device > 0 ? devices_[device - 1] : "");

  label("Instruments", column);
  if (button("Choose…", !shop.world)) {
    bank_dialog_.emplace(FileDialog::Request{
        .title = "Choose a SoundFont, or a folder of notes",
        .action = "Choose",
        .extensions = {".sf2", ".sf3", ".dls"},
        .start = settings.bank,
        .takes_folders = true,
        .on_chosen = [&shop](const std::filesystem::path& path) { shop.set_bank(path.string()); }});
  }
  if (shop.world) hint("Leave the world to change them");
  ImGui::SameLine();
  if (button("Usual", !shop.world && !settings.bank.empty())) shop.set_bank("");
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

void OptionsDialog::cancel(Workshop& shop) const {
  shop.preferences->cancel();
  shop.settings.scale = before_.scale;
  if (shop.settings.bank != before_.bank) shop.set_bank(before_.bank);
  if (shop.settings.device != before_.device)
    shop.speaker.set_device(shop.settings.device = before_.device);
}

bool OptionsDialog::draw(Workshop& shop) {
  if (!begin_dialog("Options", 34)) return true;
  Preferences edited = shop.preferences->current();
  draw_level("Music", edited.music);
  draw_level("Effects", edited.effects);
  draw_level("Performances", edited.performances);
  hint("Songs and live notes: others' and your own");
  if (edited != shop.preferences->current()) shop.preferences->preview(edited);
  ImGui::Separator();
  draw_sources(shop);
  if (shop.message.is_problem) paragraph(shop.message.text, colours::bad);
  ImGui::Separator();

  const bool accepts = ImGui::Button("OK", {em(6), 0});
  ImGui::SameLine();
  const bool cancels = ImGui::Button("Cancel", {em(6), 0}) ||
                       (!bank_dialog_ && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)));
  if (bank_dialog_ && !bank_dialog_->draw()) bank_dialog_.reset();
  if (accepts && shop.check(shop.preferences->accept())) shop.save_settings();
  if (cancels) cancel(shop);
  if (accepts || cancels) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return !accepts && !cancels;
}

}  // namespace earshot::studio
