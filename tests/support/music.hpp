#pragma once

#include <gtest/gtest.h>

#include "support/game.hpp"

namespace earshot::test {

/// Tracks of noise named a, b, c and so on. Any moment of output tells which is playing, and where.
class MusicTest : public testing::Test {
 protected:
  explicit MusicTest(ServerOptions options = {.soundtrack = {.random_backgrounds = false}})
      : game{std::move(options)} {
    for (const auto& [name, seconds] :
         {std::pair{'a', 1}, {'b', 1}, {'c', 1}, {'d', 1}, {'t', 1}, {'L', 12}}) {
      tracks[name] = noise(std::size_t{48'000} * seconds, name);
      game.files->add({name}, float_wav(tracks[name]));
    }
  }

  /// Whether `length` from `at` is that track from `position`, to the sample.
  [[nodiscard]] testing::AssertionResult hears(const Player& player, Time at, char track,
                                               Time position, Time length = 100ms,
                                               float gain = 1) const {
    const View part =
        View{tracks.at(track)}.subspan(to_frames(position, 48'000), to_frames(length, 48'000));
    Signal expected(part.begin(), part.end());
    for (float& sample : expected) sample *= gain;
    if (largest_difference(player.left(at, at + length), expected) < 2e-4)
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "it is " << track_at(player, at) << ", and " << track << " fits best at frame "
           << locate(player.left(at, at + 5ms), tracks.at(track), 0, 600'000);
  }

  /// The track that begins at `at`, or '-' for silence and '?' for anything else.
  [[nodiscard]] char track_at(const Player& player, Time at) const {
    const View heard = player.left(at + 10ms, at + 20ms);  // What it replaced has faded by then.
    for (const auto& [name, samples] : tracks) {
      if (largest_difference(heard, View{samples}.subspan(480, 480)) < 2e-4) return name;
    }
    return peak(heard) < 1e-4 ? '-' : '?';
  }
  [[nodiscard]] std::string each_second(const Player& player, int from, int to) const {
    std::string order;
    for (int second = from; second < to; ++second) order += track_at(player, second * 1s);
    return order;
  }
  /// Where in a track the player is at `at`.
  [[nodiscard]] Time position_in(char track, const Player& player, Time at) const {
    return to_time(locate(player.left(at, at + 5ms), tracks.at(track), 0, 600'000), 48'000);
  }

  std::map<char, Signal> tracks;
  Game game;
  Soundtrack music = game.server->soundtrack();
};

}  // namespace earshot::test
