#include "studio/studio.hpp"

#include <fmt/format.h>

#include "common/input_files.hpp"

namespace earshot::apps::studio {

namespace fs = std::filesystem;
using Tab = WindowActions::Tab;

Studio::Studio() {
  actions_.choose_file = [this](FileDialog::Request request) {
    file_dialog_ = std::make_unique<FileDialog>(std::move(request));
  };
  actions_.show = [this](Tab tab) { next_tab_ = tab_ = tab; };
  actions_.adopt = [this](Song read, const fs::path& file) {
    after_saving([this, read = std::move(read), file] {
      model.adopt(read, file);
      song.reset();
      if (tab_ != Tab::world || !model.world) actions_.show(Tab::song);
    });
  };
  actions_.open = [this] {
    actions_.choose_file({.title = "Open a song",
                          .extensions = {".mid", ".midi", ".kar", ".rmi", ".esong", ".mus", ".muz",
                                         ".txt", ".b64", ".lua"},
                          .start = model.document ? model.document->file() : "",
                          .on_chosen = [this](const fs::path& file) { open(file); }});
  };
  actions_.open_take = [this] { open_take(); };
  actions_.paste = [this] { paste(); };
  actions_.perform = [this] { perform(); };
  add_commands();
}

void Studio::add_commands() {
  const auto has_song = [this] { return model.document != nullptr; };
  const auto is_outside = [this] { return !model.world; };
  const auto copy = [this] {
    if (const auto words = model.musician_text()) SDL_SetClipboardText(words->c_str());
  };
  commands_ = {
      {"File", "Open…", SDLK_o, actions_.open},
      {"File", "Save", SDLK_s, [this] { save(false); }, has_song},
      {"File", "Save as…", 0, [this] { save(true); }, has_song},
      {"File", "Export as MIDI or for Musician…", SDLK_e, [this] { export_song(); }, has_song},
      {"File", "Quit", SDLK_q, [this] { quit(); }},
      {"Edit", "Undo", SDLK_z, [this] { model.document->undo(); },
       [this] { return model.document && model.document->can_undo(); }},
      {"Edit", "Redo", SDLK_y, [this] { model.document->redo(); },
       [this] { return model.document && model.document->can_redo(); }},
      {"Edit", "Copy as Musician text", SDLK_c, copy, has_song},
      {"Edit", "Paste Musician text", SDLK_v, actions_.paste},
      {"View", "Song", SDLK_1, [this] { actions_.show(Tab::song); }},
      {"View", "Keyboard", SDLK_2, [this] { actions_.show(Tab::keyboard); }},
      {"View", "World", SDLK_3, [this] { actions_.show(Tab::world); }},
      {"World", "Host", SDLK_h, [this] { actions_.show(Tab::world), world_.host(model); },
       is_outside},
      {"World", "Join", SDLK_j, [this] { actions_.show(Tab::world), world_.join(model); },
       is_outside},
      {"World", "Perform the song", SDLK_p, actions_.perform, has_song},
  };
}

void Studio::open(const fs::path& file) {
  if (has_extension(file, ".lua")) {
    world_.scene = file;
    actions_.show(Tab::world);
    if (model.world) return model.tell("Leave this world, and then you can run that scene.");
    world_.host(model);
  } else if (auto read = model.read(file); model.check(read)) {
    actions_.adopt(std::move(*read), file);
  }
}

void Studio::open_take(const std::function<void()>& then) {
  after_saving([this, then] {
    if (auto played = std::exchange(model.take, std::nullopt)) model.adopt(std::move(*played), {});
    song.reset();
    actions_.show(Tab::song);
    if (then) then();
  });
}

void Studio::quit() {
  model.finish_take();
  if (model.take) return open_take([this] { quit(); });
  after_saving([this] { has_quit_ = true; });
}

void Studio::paste() {
  const std::unique_ptr<char, void (*)(void*)> pasted{SDL_GetClipboardText(), SDL_free};
  const std::string_view words = pasted.get();
  if (words.empty()) return model.tell("There is no text to paste. Copy a song's text first.");
  auto read = read_song(std::vector<std::uint8_t>{words.begin(), words.end()},
                        {.name = "the pasted text", .on_problem = nullptr});
  if (model.check(read)) actions_.adopt(std::move(*read), {});
}

void Studio::perform() {
  actions_.show(Tab::world);
  if (model.world && model.world->has_joined()) return model.perform(false);
  model.tell("Host a world or join one, and then perform there.");
}

void Studio::after_saving(std::function<void()> action) {
  if (model.document && !model.document->is_saved()) {
    waiting_action_ = std::move(action);
  } else {
    after_frame_.push_back(std::move(action));
  }
}

fs::path Studio::suggested_name(const char* extension) const {
  if (!model.document->file().empty())
    return fs::path{model.document->file()}.replace_extension(extension);
  std::string name = model.document->title();
  std::ranges::replace(name, '/', ' ');
  return name + extension;
}

void Studio::save(bool asks, const std::function<void()>& then) {
  const auto write = [this, then](const fs::path& file) {
    if (model.write(file) && then) after_frame_.push_back(then);
  };
  // No other format holds all of the song, so the file that it came from is never written over.
  if (!asks && has_extension(model.document->file(), ".esong"))
    return write(model.document->file());
  actions_.choose_file({.title = "Save the song",
                        .action = "Save",
                        .extensions = {".esong"},
                        .start = suggested_name(".esong"),
                        .saves = true,
                        .on_chosen = write});
}

void Studio::export_song() {
  actions_.choose_file({.title = "Export the song",
                        .action = "Export",
                        .extensions = {".mid", ".mus", ".muz", ".txt"},
                        .start = suggested_name(".export.mid"),
                        .saves = true,
                        .on_chosen = [this](const fs::path& file) { model.write(file); }});
}

void Studio::handle_key(const SDL_KeyboardEvent& key) {
  const auto physical = static_cast<Scancode>(key.keysym.scancode);
  if (key.type == SDL_KEYUP) return keyboard_.release(model, physical);
  if (key.repeat != 0 || has_dialog()) return;
  const bool is_typing = ImGui::GetIO().WantTextInput;
  if ((key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
    // On a Cyrillic layout, say, shortcuts are where their Latin letters would be.
    const auto letter = static_cast<int>(key.keysym.scancode) - SDL_SCANCODE_A;
    SDL_Keycode code =
        key.keysym.sym > 127 && letter >= 0 && letter < 26 ? SDLK_a + letter : key.keysym.sym;
    if (code == SDLK_z && (key.keysym.mod & KMOD_SHIFT) != 0) code = SDLK_y;
    model.follow_edits(true);
    for (const Command& command : commands_) {
      // A text field has its own undo, copy and paste.
      if (command.key != 0 && command.key == code && command.is_enabled() &&
          !(is_typing && command.menu == std::string_view{"Edit"}))
        command.run();
    }
  } else if (is_typing && tab_ != Tab::song) {
    return;
  } else if (tab_ == Tab::keyboard || (tab_ == Tab::world && model.world)) {
    keyboard_.press(model, physical);
  } else if (tab_ == Tab::song && physical == Scancode::space) {
    model.play_or_pause();
  }
}

void Studio::handle_event(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) handle_key(event.key);
  if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST)
    keyboard_.release_all(model);
  if (event.type == SDL_QUIT) quit();
  if (event.type != SDL_DROPFILE && event.type != SDL_DROPTEXT) return;
  const std::unique_ptr<char, void (*)(void*)> dropped{event.drop.file, SDL_free};
  if (event.type == SDL_DROPFILE && !has_dialog()) open(dropped.get());
}

std::string Studio::title() const {
  if (!model.document) return "Earshot Studio";
  return fmt::format("{}{} - Earshot Studio", model.document->is_saved() ? "" : "* ",
                     model.document->title());
}

void Studio::draw_menus() {
  if (!ImGui::BeginMenuBar()) return;
  for (const std::string_view menu : {"File", "Edit", "View", "World"}) {
    if (!ImGui::BeginMenu(menu.data())) continue;
    for (const Command& command : commands_) {
      const std::string keys =
          command.key != 0 ? fmt::format("Ctrl+{}", SDL_GetKeyName(command.key)) : "";
      if (command.menu == menu &&
          ImGui::MenuItem(command.name, keys.c_str(), false, command.is_enabled()))
        command.run();
    }
    ImGui::EndMenu();
  }
  if (ImGui::MenuItem("Options…")) {
    model.message = {};
    options_.emplace(model);
  }
  if (model.document) {
    ImGui::SameLine(0, em(3));
    text(model.document->title() + (model.document->is_saved() ? "" : " (not saved)"),
         colours::faint);
  }
  ImGui::EndMenuBar();
}

void Studio::draw_tabs() {
  const std::string problem = model.output.problem();
  const float width = ImGui::GetContentRegionAvail().x;
  const float footer =
      ImGui::CalcTextSize(printable(model.message.text).c_str(), nullptr, false, width).y +
      (problem.empty() ? 0 : em(1.4F)) + em(0.4F);
  const std::optional<Tab> wanted = std::exchange(next_tab_, std::nullopt);
  ImGui::BeginTabBar("tabs");
  for (const auto& [tab, name] : {std::pair{Tab::song, "  Song  "},
                                  {Tab::keyboard, "  Keyboard  "},
                                  {Tab::world, "  World  "}}) {
    if (ImGui::BeginTabItem(name, nullptr, wanted == tab ? ImGuiTabItemFlags_SetSelected : 0))
      ImGui::EndTabItem();
    if (ImGui::IsItemClicked()) tab_ = tab;
  }
  ImGui::EndTabBar();

  ImGui::BeginChild("tab", {0, -footer}, false, ImGuiWindowFlags_NoScrollWithMouse);
  if (tab_ == Tab::keyboard || model.world) keyboard_.load_instruments(model);
  if (tab_ != Tab::world) model.performed.clear();
  if (tab_ != Tab::keyboard) keyboard_.stop_remapping();
  if (tab_ == Tab::song) song.draw(model, actions_);
  if (tab_ == Tab::keyboard) keyboard_.draw(model, actions_);
  if (tab_ == Tab::world) world_.draw(model, actions_);
  ImGui::EndChild();
  if (!problem.empty()) text("Nothing can be heard: " + problem, colours::bad);
  paragraph(model.message.text, model.message.is_problem ? colours::bad : colours::faint);
}

void Studio::draw_question() {
  if (!begin_dialog("Save your changes?", 28)) return;
  paragraph(fmt::format("\"{}\" has changes that are not saved.", model.document->title()));
  const bool saves = ImGui::Button("Save", {em(6), 0});
  ImGui::SameLine();
  const bool discards = ImGui::Button("Discard them");
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {em(6), 0}) || saves || discards || is_escape_pressed()) {
    ImGui::CloseCurrentPopup();
    const std::function<void()> action = std::exchange(waiting_action_, nullptr);
    if (saves) save(false, action);
    if (discards) after_frame_.push_back(action);
  }
  ImGui::EndPopup();
}

void Studio::draw_dialogs() {
  if (file_dialog_) {
    // The dialog's callback may open another dialog.
    std::unique_ptr<FileDialog> dialog = std::move(file_dialog_);
    if (dialog->draw()) file_dialog_ = std::move(dialog);
  } else if (options_) {
    if (!options_->draw(model)) options_.reset();
  } else if (waiting_action_) {
    draw_question();
  }
}

void Studio::draw() {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetMainViewport()->Size);
  ImGui::Begin("studio", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBackground);
  draw_menus();
  draw_tabs();
  draw_dialogs();
  ImGui::End();
  model.follow_edits(!ImGui::IsAnyItemActive());
  for (const auto& action : std::exchange(after_frame_, {})) action();
}

}  // namespace earshot::apps::studio
