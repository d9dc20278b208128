#pragma once

#include <gtest/gtest.h>

#include "support/allocations.hpp"
#include "support/game.hpp"

namespace earshot::test {

/// A client with no server, and all that it has played.
class Solo {
 public:
  explicit Solo(std::shared_ptr<MemoryFiles> from, ClientOptions options = {})
      : files{std::move(from)}, client{create(std::move(options))} {}

  /// Updates and renders, a block at a time, for at least this long.
  void wait(Time duration) {
    for (const Time end = now() + duration; now() < end;) {
      client.update();
      render(256);
    }
  }
  void render(std::size_t frames) {
    Signal samples(2 * frames);
    std::size_t allocations = 0;
    {
      const AllocationWatch watch;
      client.render(samples);
      allocations = watch.calls;
    }
    EXPECT_EQ(allocations, 0) << "the audio thread allocated or freed";
    for (std::size_t i = 0; i < samples.size(); ++i) ears_[i % 2].push_back(samples[i]);
  }

  [[nodiscard]] Time now() const { return to_time(std::ssize(ears_[0]), 48'000); }
  [[nodiscard]] View ear(int index, Time from, Time to) const {
    if (to > now()) throw std::out_of_range{"that time has not been heard"};
    return View{ears_[index]}.first(to_frames(to, 48'000)).subspan(to_frames(from, 48'000));
  }
  [[nodiscard]] View left(Time from, Time to) const { return ear(0, from, to); }
  /// The amplitude of a tone over the last tenth of a second.
  [[nodiscard]] double level(double hertz, int index = 0) const {
    return fit_tone(ear(index, now() - 100ms, now()), hertz).level;
  }

  std::shared_ptr<MemoryFiles> files;
  std::vector<Error> problems;
  Client client;

 private:
  Client create(ClientOptions options) {
    options.mounts = mounts_of(files);
    options.loading = Loading::in_step;
    options.on_problem = [this](const Error& problem) { problems.push_back(problem); };
    auto made = Client::create(options);
    if (!made) throw std::runtime_error{made.error().message};
    return std::move(*made);
  }

  std::array<Signal, 2> ears_;
};

/// Files named for their frequencies, such as "200.wav". Each is a second at a tenth of full scale.
inline std::shared_ptr<MemoryFiles> tone_files(
    std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>()) {
  for (const int hertz : {200, 300, 500, 700, 8000})
    files->add(std::to_string(hertz) + ".wav", float_wav(sine(hertz, 1, 48'000, 0.1)));
  return files;
}

}  // namespace earshot::test
