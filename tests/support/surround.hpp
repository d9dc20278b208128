#pragma once

// Files with a different tone in each channel, and the speakers that those tones should reach.

#include <gtest/gtest.h>

#include "support/allocations.hpp"
#include "support/game.hpp"

namespace earshot::test {

/// What one channel of a file gives to each speaker.
struct Feed {
  std::array<double, 2> stereo;
  std::array<double, 8> surround;  ///< On 7.1.
  bool is_bass = false;            ///< Lossy codecs keep only the bass of such a channel.
};

namespace feeds {
inline constexpr double half = std::numbers::sqrt2 / 2;
inline constexpr Feed left{{1, 0}, {1}};
inline constexpr Feed right{{0, 1}, {0, 1}};
inline constexpr Feed centre{{half, half}, {0, 0, 1}};
inline constexpr Feed subwoofer{{0.5, 0.5}, {0, 0, 0, 1}, true};
inline constexpr Feed back_left{{half, 0}, {0, 0, 0, 0, 1}};
inline constexpr Feed back_right{{0, half}, {0, 0, 0, 0, 0, 1}};
inline constexpr Feed back_centre{{0.5, 0.5}, {0, 0, 0, 0, half, half}};
inline constexpr Feed side_left{{half, 0}, {0, 0, 0, 0, 0, 0, 1}};
inline constexpr Feed side_right{{0, half}, {0, 0, 0, 0, 0, 0, 0, 1}};
inline constexpr Feed high_left{{half, 0}, {half}};
inline constexpr Feed high_right{{0, half}, {0, half}};
}  // namespace feeds

inline constexpr double tone_level = 0.1;
/// Errors, as shares of `tone_level`.
inline constexpr double exact = 0.002, lossy = 0.2;

inline double hertz_of(const std::vector<Feed>& feeds, std::size_t channel) {
  return feeds[channel].is_bass ? 60 : 310 + 130 * static_cast<double>(channel);
}

/// Interleaved, with one channel for each feed.
inline Signal tones_for(const std::vector<Feed>& feeds, double seconds, int rate = 48'000) {
  std::vector<Signal> channels;
  for (std::size_t i = 0; i < feeds.size(); ++i)
    channels.push_back(sine(hertz_of(feeds, i), seconds, rate, tone_level));
  return interleave(channels);
}

inline double gain_of(const Feed& feed, std::size_t speaker, std::size_t speakers) {
  if (speakers == 1) return (feed.stereo[0] + feed.stereo[1]) / 2;
  if (speakers == 2) return feed.stereo[speaker];
  return feed.surround[speaker] + (speakers == 6 && speaker >= 4 ? feed.surround[speaker + 2] : 0);
}

/// Whether each speaker plays the right tones, unbroken, and nothing else. The signals must last a
/// whole number of tenths of a second.
inline testing::AssertionResult plays_tones(const std::vector<Signal>& speakers,
                                            const std::vector<Feed>& feeds,
                                            double tolerance = exact) {
  for (std::size_t speaker = 0; speaker < speakers.size(); ++speaker) {
    double other_power = 2 * std::pow(rms(speakers[speaker]) / tone_level, 2);
    for (std::size_t channel = 0; channel < feeds.size(); ++channel) {
      const double gain = fit_tone(speakers[speaker], hertz_of(feeds, channel)).level / tone_level;
      const double expected = gain_of(feeds[channel], speaker, speakers.size());
      if (std::abs(gain - expected) > tolerance) {
        return testing::AssertionFailure() << "speaker " << speaker << " plays channel " << channel
                                           << " at " << gain << ", and not " << expected;
      }
      other_power -= gain * gain;
    }
    if (other_power > tolerance * tolerance) {
      return testing::AssertionFailure()
             << "speaker " << speaker << " plays other sound at " << std::sqrt(other_power);
    }
  }
  return testing::AssertionSuccess();
}

/// A server and one client, whose every speaker is recorded.
class Cinema {
 public:
  explicit Cinema(ClientOptions options)
      : server{Server::create(
                   {.send = [this](PlayerId, Delivery,
                                   Packet packet) { EXPECT_TRUE(client.receive(packet)); },
                    .mounts = mounts_of(files)})
                   .value()},
        client{Client::create(connected(std::move(options))).value()} {
    EXPECT_TRUE(server.add_player(PlayerId{0}));
  }

  /// Lets time pass, and returns what each speaker played.
  std::vector<Signal> listen(Time duration) {
    const std::size_t channels = channel_count(client.speakers());
    Signal block(480 * channels);
    Signal heard;
    for (const Time end = now_ + duration; now_ < end; now_ += 10ms) {
      server.update(now_);
      client.update();
      render(block);
      heard.insert(heard.end(), block.begin(), block.end());
    }
    std::vector<Signal> speakers;
    for (std::size_t i = 0; i < channels; ++i) speakers.push_back(channel_of(heard, i, channels));
    return speakers;
  }

  std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>();
  std::vector<Error> problems;
  Server server;
  Client client;

 private:
  ClientOptions connected(ClientOptions options) {
    options.send = [this](Delivery, Packet packet) {
      EXPECT_TRUE(server.receive(PlayerId{0}, packet, now_));
    };
    options.mounts = mounts_of(files);
    options.loading = Loading::in_step;
    options.on_problem = [this](const Error& problem) { problems.push_back(problem); };
    return options;
  }

  void render(Signal& block) {
    const AllocationWatch watch;
    client.render(block);
    EXPECT_EQ(watch.calls, 0) << "the audio thread allocated or freed";
  }

  Time now_{0};
};

}  // namespace earshot::test
