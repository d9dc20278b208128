#include <gmock/gmock.h>

#include "earshot/sofa.hpp"
#include "support/disk.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

class SofaFile : public testing::Test {
 protected:
  void expect_refusal(Errc code, const std::string& cause) const {
    const auto hrtf = fit_hrtf(folder / "head.sofa");
    ASSERT_FALSE(hrtf) << cause;
    EXPECT_EQ(hrtf.error().code, code);
    EXPECT_THAT(hrtf.error().message, testing::AllOf(HasSubstr("head.sofa: "), HasSubstr(cause)));
  }
  void expect_refusal(const Blob& bytes, const std::string& cause) const {
    folder.write("head.sofa", bytes);
    expect_refusal(Errc::bad_table, cause);
  }

  TemporaryFolder folder;
  Blob kemar = read_blob(KEMAR_SOFA);
};

TEST_F(SofaFile, ThatIsMissingOrAFolderIsNamed) {
  expect_refusal(Errc::not_found, "no such file");
  std::filesystem::create_directory(folder / "head.sofa");
  expect_refusal(Errc::unreadable, "cannot be read");
}

TEST_F(SofaFile, ThatIsEmptyOrOfAnotherKindSaysSo) {
  expect_refusal("", "empty");
  expect_refusal(float_wav(noise(100)), "not a SOFA file");
}

TEST_F(SofaFile, ThatIsTruncatedSaysSo) {
  expect_refusal(kemar.substr(0, 20), "truncated");
  expect_refusal(kemar.substr(0, 5000), "truncated: it has 5000 of its 1173158 bytes");
  expect_refusal(kemar.substr(0, kemar.size() - 1), "truncated");
}

TEST_F(SofaFile, WithDamagedSamplesSaysSo) {
  expect_refusal(kemar.replace(kemar.size() / 2, 1000, 1000, '\xff'), "damaged");
}

TEST_F(SofaFile, WithDamageThatCrashesTheReaderSaysSo) {
  kemar[14'408] = 72;
  expect_refusal(kemar, "damaged");
}

TEST_F(SofaFile, OfSomethingOtherThanAHeadNamesItsConvention) {
  const std::string head = "SimpleFreeFieldHRIR";
  expect_refusal(kemar.replace(kemar.find(head), head.size(), "SimpleHeadphoneIR__"),
                 "SimpleHeadphoneIR");
}

TEST_F(SofaFile, IsReadUpToTheLimit) {
  folder.write("head.sofa", "x");
  std::filesystem::resize_file(folder / "head.sofa", 512 << 20);
  expect_refusal(Errc::bad_table, "not a SOFA file");
  std::filesystem::resize_file(folder / "head.sofa", (512 << 20) + 1);
  expect_refusal(Errc::over_limit, "512 MB");
}

}  // namespace
}  // namespace earshot::test
