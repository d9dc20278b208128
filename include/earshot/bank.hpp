#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "earshot/files.hpp"

namespace earshot {

/// The instruments that notes are played on. Copies are cheap, and any thread may use them.
class Bank {
 public:
  /// The system's General MIDI SoundFont. If there is none, the first note reports it.
  Bank() = default;

  /// A SoundFont (`.sf2`, `.sf3` or `.dls`), a folder with a `bank.json`, or Musician's
  /// `instruments` folder. It reads no more than a header or a manifest.
  [[nodiscard]] static Result<Bank> open(const std::filesystem::path& path);
  /// Either kind of folder, inside the mounts. With an empty name, their top is the folder.
  [[nodiscard]] static Result<Bank> open(const Mounts& mounts, std::string_view folder);

  class Impl;
  [[nodiscard]] const Impl& impl() const;

 private:
  explicit Bank(std::shared_ptr<const Impl> impl) : impl_{std::move(impl)} {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace earshot
