#include "staged_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

namespace earshot::cli {

namespace fs = std::filesystem;

Result<std::unique_ptr<StagedFile>> StagedFile::create(const fs::path& path) {
  static unsigned count = 0;
  std::unique_ptr<StagedFile> file{new StagedFile{path}};
  std::error_code error;
  file->target_ = fs::weakly_canonical(path, error);
  if (error) return file->failure(error.message());
  if (const auto status = fs::status(file->target_, error);
      fs::exists(status) && !fs::is_regular_file(status)) {
    return file->failure("it exists and is not a plain file");
  }
  file->temporary_ =
      file->target_.parent_path() / fmt::format(".earshot-{}-{}.part", getpid(), ++count);
  return file;
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

Result<void> StagedFile::commit() {
  std::error_code error;
  // A private file stays private when it is replaced.
  if (const auto old = fs::status(target_, error); fs::exists(old))
    fs::permissions(temporary_, old.permissions(), error);
  fs::rename(temporary_, target_, error);
  if (error) return failure(error.message());
  return {};
}

tl::unexpected<Error> StagedFile::failure(std::string_view cause) const {
  return fail(Errc::unreadable, fmt::format("cannot write {}: {}", path_.string(), cause));
}

Result<void> replace_file(const fs::path& path, std::span<const std::byte> bytes) {
  const auto staged = StagedFile::create(path);
  if (!staged) return fail(staged.error());
  std::ofstream file{(*staged)->temporary(), std::ios::binary};
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  file.close();
  if (!file) return (*staged)->failure(std::generic_category().message(errno));
  return (*staged)->commit();
}

Result<void> check_not_input(const fs::path& written, const fs::path& input) {
  std::error_code ignored;
  if (!fs::equivalent(written, input, ignored)) return {};
  return fail(Errc::bad_argument, written.string() + " is an input; write to another name");
}

}  // namespace earshot::cli
