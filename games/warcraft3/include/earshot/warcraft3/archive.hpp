#pragma once

// Any thread may call any of it.

#include <filesystem>

#include "earshot/files.hpp"

namespace earshot::warcraft3 {

/// An MPQ: game data, a campaign or a map, protected or not.
class Archive : public Mount {
 public:
  static constexpr std::uint64_t largest_file = std::uint64_t{256} << 20;

  struct Listing {
    std::vector<std::string>
        names;                ///< From its own list, if any, and those that have been opened.
    std::size_t unnamed = 0;  ///< How many other files it holds.
  };
  [[nodiscard]] virtual Listing list() const = 0;
};

[[nodiscard]] Result<std::shared_ptr<const Archive>> open_archive(
    const std::filesystem::path& path);

/// The game's archives in a folder, in its search order, and then the folder's loose files.
[[nodiscard]] Result<Mounts> mount_folder(const std::filesystem::path& folder);

/// The name itself, and then, if it is of an audio file, with each of the other extensions that the
/// game's versions use for the same sound.
[[nodiscard]] std::vector<std::string> swapped_names(std::string_view name);
/// The same mounts, in which a file that none holds is looked for by those other names.
[[nodiscard]] Mounts with_swapped_extensions(const Mounts& mounts);

struct Installation {
  std::filesystem::path folder{}, map{}, campaign{};  ///< Each may be empty.
};
/// The map, the campaign and the folder, with swapped extensions: for the server and its clients.
[[nodiscard]] Result<Mounts> mount_game(const Installation& installation);

}  // namespace earshot::warcraft3
