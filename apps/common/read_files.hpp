#pragma once

#include <algorithm>
#include <mutex>
#include <set>

#include "earshot/files.hpp"

namespace earshot::apps {

/// Wraps other mounts and records which files are read, so that no output overwrites an input.
class ReadFiles final : public Mount {
 public:
  /// `roots` are the paths of those mounts.
  ReadFiles(Mounts mounts, std::vector<std::filesystem::path> roots)
      : mounts_{std::move(mounts)}, roots_{std::move(roots)} {}

  void add_root(const std::filesystem::path& root) { roots_.push_back(root); }

  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& name) const override {
    auto file = mounts_.open(name);
    const std::scoped_lock lock{mutex_};
    if (file) keys_.insert(name.key());
    if (file) return file;
    // The caller adds the name again.
    return fail(file.error().code, file.error().message.substr(name.text().size() + 2));
  }

  [[nodiscard]] Result<void> check_not_read(const std::filesystem::path& path) const {
    const std::scoped_lock lock{mutex_};
    std::error_code ignored;
    const auto holds = [&](const std::filesystem::path& root) {
      const auto name = AssetName::parse(relative(path, root, ignored).string());
      return equivalent(path, root, ignored) || (name && keys_.contains(name->key()));
    };
    if (!exists(path, ignored) || std::ranges::none_of(roots_, holds)) return {};
    return fail(Errc::bad_argument, path.string() + " is an input; write to another name");
  }

 private:
  Mounts mounts_;
  std::vector<std::filesystem::path> roots_;
  mutable std::mutex mutex_;
  mutable std::set<std::string> keys_;
};

}  // namespace earshot::apps
