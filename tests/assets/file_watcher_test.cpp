#include "earshot/file_watcher.hpp"

#include <gmock/gmock.h>

#include "support/disk.hpp"

namespace earshot::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Watching : public testing::Test {
 protected:
  void use(const std::string& name) const { (void)watcher.mounts().open(*AssetName::parse(name)); }
  std::vector<std::string> round() { return watcher.poll(now += FileWatcher::interval); }

  TemporaryFolder folder;
  FileWatcher watcher{[this] {
    Mounts mounts;
    EXPECT_TRUE(mounts.add_folder(folder.path()));
    return mounts;
  }()};
  Time now{0};
};

TEST_F(Watching, AFileInUseIsReportedOnceWhenItHasStoppedChanging) {
  folder.write("used.wav", "1");
  folder.write("unused.wav", "1");
  use("Used.wav");
  EXPECT_THAT(round(), IsEmpty());
  folder.write("unused.wav", "12");
  for (const char* part : {"12", "123", "1234"}) {
    folder.write("used.wav", part);
    EXPECT_THAT(round(), IsEmpty());
  }
  EXPECT_THAT(round(), ElementsAre("Used.wav"));
  EXPECT_THAT(round(), IsEmpty());
}

TEST_F(Watching, AnEditThatKeepsTheSizeAndAFileThatAppearsAreReported) {
  folder.write("same.wav", "1");
  folder.write("gone.wav", "1");
  for (const char* name : {"same.wav", "late.wav", "gone.wav"}) use(name);
  last_write_time(folder / "same.wav",
                  last_write_time(folder / "same.wav") + std::chrono::seconds{2});
  folder.write("late.wav", "1");
  remove(folder / "gone.wav");
  EXPECT_THAT(round(), IsEmpty());
  EXPECT_THAT(round(), ElementsAre("same.wav", "late.wav"));
}

TEST_F(Watching, OnePollLooksAtOnlyAFewOfManyFiles) {
  const auto files = std::make_shared<MemoryFiles>();
  watcher = FileWatcher{mounts_of(files)};
  for (int i = 0; i < 1000; ++i) use(std::to_string(i));
  files->add("999", "new");
  std::size_t opens = 0;
  files->before_open = [&](const std::string&) { ++opens; };
  EXPECT_THAT(round(), IsEmpty());
  EXPECT_EQ(opens, FileWatcher::most_per_poll);
  std::vector<std::string> found;
  for (int polls = 0; polls < 70 && found.empty(); ++polls) found = round();
  EXPECT_THAT(found, ElementsAre("999"));
}

}  // namespace
}  // namespace earshot::test
