#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "earshot/files.hpp"

namespace earshot {

/// The instrument samples that notes are played with. Copies are cheap, and any thread may use
/// them.
///
///     auto bank = Bank::open("instruments.sf2");
///     if (bank) client_options.bank = *bank;
class Bank {
 public:
  /// Uses the system's General MIDI SoundFont. If the system has none, the problem is reported when
  /// the first note is played.
  Bank() = default;

  /// Opens a SoundFont (`.sf2`, `.sf3` or `.dls`), a folder with a `bank.json`, or the Musician
  /// add-on's `instruments` folder. It reads no samples, and fails if the path is none of these or
  /// is damaged.
  [[nodiscard]] static Result<Bank> open(const std::filesystem::path& path);
  /// Opens a SoundFont or either kind of folder from the mounts. An empty `name` means the root of
  /// the mounts. Fails with `Errc::bad_bank` if it is none of these.
  [[nodiscard]] static Result<Bank> open(const Mounts& mounts, std::string_view name);

  /// Copies of one bank are equal, and so are all default banks.
  bool operator==(const Bank&) const = default;

  class Impl;
  /// Returns the implementation, for Earshot's internal use.
  [[nodiscard]] const Impl& impl() const;

 private:
  explicit Bank(std::shared_ptr<const Impl> impl) : impl_{std::move(impl)} {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace earshot
