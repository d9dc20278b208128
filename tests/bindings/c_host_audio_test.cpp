#include <gmock/gmock.h>

#include "earshot/earshot.h"
#include "support/signal.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

class CHostAudio : public testing::Test {
 protected:
  void SetUp() override {
    earshot_client_options options = earshot_client_defaults();
    options.offline = true;
    ASSERT_EQ(earshot_client_create(&options, &client), EARSHOT_OK) << earshot_last_error();
  }
  void TearDown() override { earshot_client_destroy(client); }

  /// The right speaker's next tenth of a second.
  Signal listen() {
    Signal samples(9600);
    earshot_client_update(client);
    earshot_client_render(client, samples.data(), 4800);
    return channel_of(samples, 1);
  }

  earshot_client* client = nullptr;
  Signal stereo = interleave({sine(200, 0.3, 8000), sine(400, 0.3, 8000)});
};

TEST_F(CHostAudio, AClipLoopsBetweenItsPointsUntilItIsRemoved) {
  std::fill(stereo.begin() + 1600, stereo.end(), 0.0F);
  const earshot_clip_format format{.rate = 8000, .channels = 2, .loop_start = 0, .loop_end = 800};
  ASSERT_EQ(earshot_client_add_clip(client, "hum", stereo.data(), 2400, &format), EARSHOT_OK);
  earshot_sound_options options = earshot_sound_defaults();
  options.loop = true;
  earshot_client_sound hum = 0;
  ASSERT_EQ(earshot_client_play(client, "hum", &options, &hum), EARSHOT_OK);
  listen();
  EXPECT_NEAR(fit_tone(listen(), 400).level, 0.5, 0.001);
  ASSERT_EQ(earshot_client_stop(client, hum, 0), EARSHOT_OK);
  ASSERT_EQ(earshot_client_remove_clip(client, "hum"), EARSHOT_OK);
  listen();
  ASSERT_EQ(earshot_client_play(client, "hum", nullptr, nullptr), EARSHOT_OK);
  EXPECT_EQ(peak(listen()), 0);
}

TEST_F(CHostAudio, AStreamPlaysIsSteeredAndIsCounted) {
  earshot_stream_format format = earshot_stream_defaults();
  format.rate = 8000;
  format.channels = 2;
  format.capacity = EARSHOT_SECOND / 4;
  earshot_stream* stream = nullptr;
  ASSERT_EQ(earshot_client_play_stream(client, &format, nullptr, &stream), EARSHOT_OK);
  EXPECT_EQ(earshot_stream_push(stream, stereo.data(), 2400), 2000);
  earshot_stream_state state{};
  ASSERT_EQ(earshot_stream_get_state(stream, &state), EARSHOT_OK);
  EXPECT_EQ(state.frames_queued, 2000);
  ASSERT_EQ(earshot_client_set_volume(client, state.sound, 0.5F, 0), EARSHOT_OK);
  listen();
  EXPECT_NEAR(fit_tone(listen(), 400).level, 0.25, 0.001);
  listen();
  ASSERT_EQ(earshot_stream_finish(stream), EARSHOT_OK);
  ASSERT_EQ(earshot_stream_get_state(stream, &state), EARSHOT_OK);
  EXPECT_EQ(state.frames_heard, 2000);
  EXPECT_EQ(state.underruns, 1);
  EXPECT_FALSE(state.is_open);
  earshot_stream_destroy(stream);
}

TEST_F(CHostAudio, NullsAndWildCountsAreRefused) {
  const earshot_clip_format format{.rate = 8000, .channels = 2};
  EXPECT_EQ(earshot_client_add_clip(client, "a", nullptr, 10, &format), EARSHOT_BAD_ARGUMENT);
  EXPECT_THAT(earshot_last_error(), HasSubstr("samples is NULL"));
  EXPECT_EQ(earshot_client_add_clip(client, "a", stereo.data(), 10, nullptr), EARSHOT_BAD_ARGUMENT);
  EXPECT_EQ(earshot_client_add_clip(client, "a", stereo.data(), SIZE_MAX, &format),
            EARSHOT_OVER_LIMIT);
  earshot_stream* stream = nullptr;
  EXPECT_EQ(earshot_client_play_stream(client, nullptr, nullptr, &stream), EARSHOT_BAD_ARGUMENT);
  EXPECT_EQ(earshot_stream_push(nullptr, stereo.data(), 10), 0);
  EXPECT_EQ(earshot_stream_finish(nullptr), EARSHOT_BAD_ARGUMENT);
  earshot_stream_destroy(nullptr);
}

}  // namespace
}  // namespace earshot::test
