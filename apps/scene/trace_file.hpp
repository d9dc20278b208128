#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "earshot/replace_file.hpp"

namespace earshot::apps {

/// Where a trace's lines go. A pipe or a device gets them as they come, and a file is replaced
/// when the trace is finished.
class TraceFile {
 public:
  /// Refuses a file that holds anything but a trace.
  [[nodiscard]] static Result<TraceFile> open(const std::filesystem::path& path);

  /// A failure is kept for `finish`.
  void write_line(const std::string& line);
  [[nodiscard]] Result<void> finish();

  [[nodiscard]] bool is_empty() const { return is_empty_; }
  [[nodiscard]] bool would_replace() const;

 private:
  explicit TraceFile(std::filesystem::path path) : path_{std::move(path)} {}
  void flush();
  [[nodiscard]] Result<void> check_stream() const;

  std::filesystem::path path_;
  std::optional<FileReplacement> replacement_;
  std::ofstream stream_;  // Open if there is no replacement.
  std::string buffer_;
  bool is_empty_ = true;
};

}  // namespace earshot::apps
