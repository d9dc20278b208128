#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/stat.h>

#include "support/disk.hpp"

namespace earshot::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Result<Blob> read(const Mounts& mounts, std::string_view name) {
  return AssetName::parse(name)
      .and_then([&](const AssetName& parsed) { return mounts.open(parsed); })
      .map([](const std::unique_ptr<File>& file) {
        std::vector<std::uint8_t> bytes(file->size());
        EXPECT_EQ(file->read(0, bytes), bytes.size());
        return Blob(bytes.begin(), bytes.end());
      });
}

class Files : public testing::Test {
 protected:
  Files() {
    folder.write("secret.wav", "outside");
    folder.write("game/Sound/Weapons/Blaster.WAV", "blaster");
    EXPECT_TRUE(mounts.add_folder(folder / "game"));
  }
  TemporaryFolder folder;
  Mounts mounts;
};

TEST_F(Files, NamesMatchIgnoringCaseWithEitherSlash) {
  for (const char* name :
       {"Sound/Weapons/Blaster.WAV", "sound/weapons/blaster.wav", R"(SOUND\weapons\BLASTER.wav)",
        "./sound//other/../weapons/blaster.wav"}) {
    EXPECT_EQ(read(mounts, name), "blaster") << name;
  }
}

TEST_F(Files, AccentsMatchInEitherCaseAndAsMacsSaveThem) {
  folder.write("game/E\u0301clair/Гром.wav", "thunder");
  EXPECT_EQ(read(mounts, "\u00e9clair/гРОМ.wav"), "thunder");
}

TEST_F(Files, FoldersThatDifferOnlyInCaseAreBothSearched) {
  folder.write("game/sound/Door.wav", "door");
  EXPECT_EQ(read(mounts, "SOUND/door.wav"), "door");
  EXPECT_EQ(read(mounts, "SOUND/weapons/blaster.wav"), "blaster");
}

TEST_F(Files, TheFirstMountThatHoldsANameWins) {
  const auto host = std::make_shared<MemoryFiles>();
  host->add("sound/weapons/blaster.wav", "the host's blaster");
  host->add("extra.wav", "extra");
  mounts.add(host);
  EXPECT_EQ(read(mounts, "sound/weapons/blaster.wav"), "blaster");
  EXPECT_EQ(read(mounts, "EXTRA.wav"), "extra");
  EXPECT_EQ(read(mounts, "none.wav").error(),
            (Error{Errc::not_found, "none.wav: no such file in any mount"}));
}

TEST_F(Files, NoNameOrLinkEscapesAMount) {
  std::filesystem::create_symlink(folder / "secret.wav", folder / "game/link.wav");
  std::filesystem::create_directory_symlink(folder.path(), folder / "game/up");
  folder.write("game-mod/sibling.wav", "outside");
  std::filesystem::create_symlink(folder / "game-mod/sibling.wav", folder / "game/sibling.wav");
  for (const std::string& name : std::vector<std::string>{
           "../secret.wav", R"(..\secret.wav)", "sound/../../secret.wav", folder / "secret.wav",
           R"(C:\secret.wav)", "./a:b.wav", "link.wav", "LINK.wav", "up/secret.wav", "sibling.wav",
           "", ".", std::string{"a\0b", 3}, std::string(256, 'a')}) {
    const auto result = read(mounts, name);
    ASSERT_FALSE(result) << name;
    EXPECT_EQ(result.error().code, Errc::bad_name) << name;
  }
}

TEST_F(Files, ALinkWithinTheMountIsFollowed) {
  std::filesystem::create_symlink("Sound/Weapons/Blaster.WAV", folder / "game/alias.wav");
  EXPECT_EQ(read(mounts, "alias.wav"), "blaster");
}

TEST_F(Files, AFolderOrAPipeIsRefusedByName) {
  ASSERT_EQ(mkfifo((folder / "game/pipe.wav").c_str(), 0600), 0);
  EXPECT_THAT(read(mounts, "pipe.wav").error().message,
              AllOf(HasSubstr("pipe.wav"), HasSubstr("not a plain file")));
  EXPECT_THAT(read(mounts, "sound").error().message, HasSubstr("is a folder"));
  EXPECT_THAT(mounts.add_folder(folder / "nowhere").error().message, HasSubstr("nowhere"));
}

TEST(Messages, ControlCharactersAreWrittenOut) {
  EXPECT_EQ(printable("a\x1b[2J\n\xff\u009b é"), R"(a\x1b[2J\x0a\xff\xc2\x9b é)");
}

RC_GTEST_PROP(Names, NeverHoldAWayOut, ()) {
  const auto name = *rc::gen::container<std::string>(rc::gen::elementOf(std::string{R"(../\aB)"}));
  const auto parsed = AssetName::parse(name);
  if (!parsed) return;
  const std::filesystem::path path{parsed->text()};
  RC_ASSERT(path.is_relative());
  RC_ASSERT(std::count(path.begin(), path.end(), "..") == 0);
  RC_ASSERT(AssetName::parse(parsed->text()).value().key() == parsed->key());
}

}  // namespace
}  // namespace earshot::test
