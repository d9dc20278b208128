#include <fmt/format.h>

#include "earshot/files.hpp"
#include "files/folder_mount.hpp"

namespace earshot {

void Mounts::add(std::shared_ptr<const Mount> mount) {
  if (mount) mounts_.push_back(std::move(mount));
}

Result<void> Mounts::add_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::path root = std::filesystem::canonical(folder, error);
  if (error || !std::filesystem::is_directory(root, error)) {
    return fail(Errc::not_found, fmt::format("cannot mount {}: {}", folder.string(),
                                             error ? error.message() : "it is not a folder"));
  }
  add(std::make_shared<FolderMount>(std::move(root)));
  return {};
}

Result<std::unique_ptr<File>> Mounts::open(const AssetName& name) const {
  for (const auto& mount : mounts_) {
    auto file = mount->open(name);
    if (file) return file;
    if (file.error().code != Errc::not_found) {
      return fail(file.error().code, fmt::format("{}: {}", name.text(), file.error().message));
    }
  }
  return fail(Errc::not_found, fmt::format("{}: no such file in any mount", name.text()));
}

}  // namespace earshot
