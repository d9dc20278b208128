#include <gmock/gmock.h>

#include <cstring>

#include "earshot/earshot.h"
#include "support/signal.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

/// A struct as a later header might declare it.
template <class T>
struct Longer {
  explicit Longer(const T& today) : known{today} { known.struct_size = sizeof(Longer); }
  T known;
  std::uint64_t added = 0;
};

/// Cuts a struct back to its first layout, and fills what lies beyond with nonsense.
template <class T>
T shortened(T whole) {
  whole.struct_size = offsetof(T, struct_size) + sizeof whole.struct_size;
  std::memset(reinterpret_cast<char*>(&whole) + whole.struct_size, 0xab,
              sizeof whole - whole.struct_size);
  return whole;
}

class CStructSize : public testing::Test {
 protected:
  CStructSize() { options.offline = true; }
  void TearDown() override { earshot_client_destroy(client); }

  /// Plays a tone of level 0.5 on a new client, and returns the level that is heard.
  double level_with(const earshot_client_options* chosen,
                    const earshot_sound_options* sound = nullptr) {
    earshot_client_destroy(client);
    EXPECT_EQ(earshot_client_create(chosen, &client), EARSHOT_OK) << earshot_last_error();
    const Signal tone = sine(400, 1);
    const earshot_clip_format format{.rate = 48'000, .channels = 1};
    earshot_client_add_clip(client, "tone", tone.data(), tone.size(), &format);
    earshot_client_play(client, "tone", sound, nullptr);
    earshot_client_update(client);
    Signal samples(9600);
    for (int block = 0; block < 2; ++block) earshot_client_render(client, samples.data(), 4800);
    return fit_tone(channel_of(samples, 0), 400).level;
  }

  earshot_client_options options = earshot_client_defaults();
  earshot_client* client = nullptr;
};

TEST_F(CStructSize, FieldsThatAShorterStructLacksTakeTheirDefaults) {
  earshot_sound_options loud = earshot_sound_defaults();
  loud.volume = 4;
  options.limiter = false;
  EXPECT_NEAR(level_with(&options, &loud), 2, 0.01);
  const earshot_client_options older = shortened(options);
  EXPECT_NEAR(level_with(&older, &loud), 0.9, 0.1);
}

TEST_F(CStructSize, ALongerStructIsAcceptedOnlyIfItsNewFieldsAreZero) {
  Longer newer{options};
  EXPECT_NEAR(level_with(&newer.known), 0.5, 0.001);
  newer.added = 1;
  earshot_client* refused = nullptr;
  EXPECT_EQ(earshot_client_create(&newer.known, &refused), EARSHOT_BAD_ARGUMENT);
  EXPECT_THAT(earshot_last_error(), HasSubstr("options sets a field that Earshot"));
}

TEST_F(CStructSize, AShorterStructIsNotWrittenPastItsEnd) {
  earshot_client_options older = shortened(earshot_client_options{});
  ASSERT_EQ(earshot_client_init(&older), EARSHOT_OK);
  EXPECT_EQ(older.rate, 48'000);
  const std::string_view bytes{reinterpret_cast<char*>(&older), sizeof older};
  EXPECT_EQ(older.struct_size, offsetof(earshot_client_options, opened_bank));
  EXPECT_EQ(bytes.find_first_not_of('\xab', older.struct_size), bytes.npos);
}

TEST_F(CStructSize, TheNewFieldsOfALongerStructComeOutAsZero) {
  level_with(&options);
  Longer stats{earshot_client_stats{}};
  stats.added = 7;
  ASSERT_EQ(earshot_client_get_stats(client, &stats.known), EARSHOT_OK);
  EXPECT_EQ(stats.known.mixed_voices, 1);
  EXPECT_EQ(stats.known.struct_size, sizeof stats);
  EXPECT_EQ(stats.added, 0);
}

TEST_F(CStructSize, TheItemsOfAnArrayAreAsFarApartAsTheirSize) {
  std::array buses{Longer{earshot_bus_defaults(6)},
                   Longer{earshot_bus_defaults(EARSHOT_BUS_EFFECTS)}};
  buses[1].known.volume = 0.5F;
  earshot_mix_setup mix = earshot_mix_defaults();
  mix.buses = &buses[0].known;
  mix.bus_count = buses.size();
  options.mix = &mix;
  EXPECT_NEAR(level_with(&options), 0.25, 0.001);
  buses[1].known.struct_size = 0;
  earshot_client* refused = nullptr;
  EXPECT_EQ(earshot_client_create(&options, &refused), EARSHOT_BAD_ARGUMENT);
  EXPECT_THAT(earshot_last_error(), HasSubstr("buses: every item needs the same struct_size"));
}

TEST_F(CStructSize, ASizeThatCannotBeRightIsRefusedBothWays) {
  for (const std::uint64_t size :
       {UINT64_C(8), std::uint64_t{sizeof options + 1}, UINT64_MAX - 7}) {
    options.struct_size = size;
    EXPECT_EQ(earshot_client_init(&options), EARSHOT_BAD_ARGUMENT);
    EXPECT_EQ(earshot_client_create(&options, &client), EARSHOT_BAD_ARGUMENT);
    EXPECT_THAT(earshot_last_error(), HasSubstr("has a struct_size of " + std::to_string(size)));
  }
}

}  // namespace
}  // namespace earshot::test
