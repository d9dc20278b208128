#pragma once

#include "performance/instruments/folder_layout.hpp"

namespace earshot {

/// A bank with a file for each note.
class FolderBank final : public Bank::Impl {
 public:
  /// `prefix` goes before each file's name.
  FolderBank(Mounts mounts, std::string prefix, FolderLayout layout)
      : mounts_{std::move(mounts)}, prefix_{std::move(prefix)}, layout_{std::move(layout)} {}

  /// False if the folder is not a bank at all.
  [[nodiscard]] bool has_files() const;
  [[nodiscard]] bool is_font() const override { return false; }
  [[nodiscard]] Patch patch(const Strike& strike) const override;
  [[nodiscard]] Tone tone(const Layer& layer, const Controls& controls,
                          Seconds time) const override;
  [[nodiscard]] Result<NoteRecording> record(SampleId id, Seconds length) const override;

 private:
  [[nodiscard]] Result<std::unique_ptr<File>> open(const FolderLayout::Sample& sample) const;

  Mounts mounts_;
  std::string prefix_;
  FolderLayout layout_;
};

}  // namespace earshot
