#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace earshot::apps::studio {

/// Asks for a file to open, a folder, or a name to save under.
class FileDialog {
 public:
  struct Request {
    const char* title = "";
    const char* action = "Open";
    std::vector<std::string> extensions;  ///< Which files to list. The first is the default.
    std::filesystem::path start;          ///< A folder, or a file to suggest.
    bool saves = false, accepts_folders = false;
    std::function<void(const std::filesystem::path&)> on_chosen;
  };

  explicit FileDialog(Request request);
  /// False once it has closed.
  [[nodiscard]] bool draw();

 private:
  struct Entry {
    bool is_file;
    std::string name;
    auto operator<=>(const Entry&) const = default;
  };

  void enter(const std::filesystem::path& folder);
  /// These two return true if a choice has been made.
  [[nodiscard]] bool draw_entries();
  [[nodiscard]] bool accept(bool may_replace);

  Request request_;
  std::filesystem::path folder_, chosen_, to_replace_;
  std::vector<Entry> entries_;
  std::string name_, problem_;
  bool needs_focus_ = true;
};

}  // namespace earshot::apps::studio
