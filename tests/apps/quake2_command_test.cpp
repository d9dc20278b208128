#include <gmock/gmock.h>

#include "support/command.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

using Quake2Command = CommandTest;

TEST_F(Quake2Command, PaksPlayOrSayWhatIsWrong) {
  const Blob good = pak({{"../out.wav", "x"}, {"sound/a.wav", float_wav(sine(200, 1))}});
  const std::string scene = R"(sound("sound/a.wav") wait(1))";
  folder.write("pak0.pak", good);
  ASSERT_EQ(render(scene, "--mount pak0.pak").status, 0);
  EXPECT_NEAR(fit_tone(heard(0), 200).level, 0.5, 1e-4);
  for (const auto& [bytes, cause] :
       {std::pair{good.substr(0, 5000), "cut short"},
        {Blob{"PK\3\4 a zip file"}, "not a PAK"},
        {"PACK" + little(12) + little(4'000'000'000), "a PAK holds 4096"}}) {
    folder.write("pak0.pak", bytes);
    EXPECT_THAT(render(scene, "--mount pak0.pak").err,
                testing::AllOf(HasSubstr("pak0.pak"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace earshot::test
