#include "earshot/quake2.hpp"
#include "values.hpp"

using namespace earshot;
using namespace earshot::c;

namespace {

class HostFile final : public File {
 public:
  HostFile(const earshot_reader& reader, const AssetName& name)
      : read_{reader.read},
        file_{reader.open(reader.user, name.text().c_str(), &size_), reader.close} {}

  [[nodiscard]] bool exists() const { return file_ != nullptr; }
  [[nodiscard]] std::uint64_t size() const override { return size_; }
  Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
    const std::size_t count = std::min<std::uint64_t>(into.size(), size_ - std::min(offset, size_));
    if (count == 0 || read_(file_.get(), offset, into.data(), count)) return count;
    return fail(Errc::unreadable, "the host's reader failed");
  }

 private:
  decltype(earshot_reader::read) read_;
  std::uint64_t size_ = 0;
  std::unique_ptr<void, void (*)(void*)> file_;
};

class HostMount final : public Mount {
 public:
  explicit HostMount(const earshot_reader& reader) : reader_{reader} {}

  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& name) const override {
    auto file = std::make_unique<HostFile>(reader_, name);
    if (!file->exists()) return fail(Errc::not_found, "no such file");
    return file;
  }

 private:
  earshot_reader reader_;
};

}  // namespace

earshot_status earshot_mounts_create(earshot_mounts** mounts) {
  return attempt([&] {
    earshot_mounts*& made = cleared(mounts, "mounts");
    made = new earshot_mounts;
  });
}

void earshot_mounts_destroy(earshot_mounts* mounts) { delete mounts; }

earshot_status earshot_mounts_add_folder(earshot_mounts* mounts, const char* path) {
  return with(mounts, [&](Mounts& all) { return all.add_folder(path_of(text(path, "path"))); });
}

earshot_status earshot_mounts_add_pak(earshot_mounts* mounts, const char* path) {
  return with(mounts, [&](Mounts& all) {
    return quake2::open_pak(path_of(text(path, "path"))).map([&](const auto& pak) {
      all.add(pak);
    });
  });
}

earshot_status earshot_mounts_add_reader(earshot_mounts* mounts, const earshot_reader* reader) {
  return with(mounts, [&](Mounts& all) {
    given(given(reader, "reader").open, "the reader's open");
    given(reader->read, "the reader's read");
    given(reader->close, "the reader's close");
    all.add(std::make_shared<HostMount>(*reader));
  });
}
