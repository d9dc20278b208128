#pragma once

#include <gmock/gmock.h>

#include "earshot/earshot.h"
#include "support/disk.hpp"
#include "support/memory_files.hpp"
#include "support/signal.hpp"

#define ASSERT_OK(call) ASSERT_EQ(call, EARSHOT_OK) << earshot_last_error()

namespace earshot::test {

/// An engine that the test renders, with tones of level 0.25 in 200.wav and 300.wav.
class CEngine : public testing::Test {
 protected:
  CEngine() {
    folder.write("200.wav", float_wav(sine(200, 2, 48'000, 0.25)));
    folder.write("300.wav", float_wav(sine(300, 2, 48'000, 0.25)));
    earshot_mounts_create(&mounts);
    earshot_mounts_add_folder(mounts, folder.path().string().c_str());
    playing.mounts = mounts;
    playing.offline = true;
  }
  ~CEngine() override {
    earshot_engine_destroy(engine);
    earshot_mounts_destroy(mounts);
  }

  /// Replaces the engine with one that has the current options.
  void open() {
    earshot_engine_destroy(engine);
    const earshot_engine_options options{
        .output = EARSHOT_OUTPUT_HOST, .server = &hosting, .client = &playing};
    ASSERT_OK(earshot_engine_open(&options, &engine));
    server = earshot_engine_server(engine);
    client = earshot_engine_client(engine);
  }

  /// Lets some time pass, and returns the left speaker's last tenth of a second.
  Signal listen(double seconds = 0.3) {
    Signal heard(960 * std::max<std::size_t>(10, std::llround(seconds * 100)));
    for (std::size_t at = 0; at < heard.size(); at += 960) {
      earshot_engine_update(engine);
      earshot_engine_render(engine, &heard[at], 480, 2);
    }
    return channel_of(View{heard}.last(9600), 0);
  }
  double level_of(double hertz, double seconds = 0.3) {
    return fit_tone(listen(seconds), hertz).level;
  }

  TemporaryFolder folder;
  earshot_mounts* mounts = nullptr;
  earshot_server_options hosting = earshot_server_defaults();
  earshot_client_options playing = earshot_client_defaults();
  earshot_engine* engine = nullptr;
  earshot_server* server = nullptr;
  earshot_client* client = nullptr;
};

}  // namespace earshot::test
