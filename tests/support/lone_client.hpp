#pragma once

#include <gtest/gtest.h>

#include "earshot/client.hpp"
#include "support/allocations.hpp"
#include "support/memory_files.hpp"
#include "support/signal.hpp"

namespace earshot::test {

using namespace std::chrono_literals;

/// A client with no server, at 48 kHz in two channels, and all that it has played.
class LoneClient {
 public:
  explicit LoneClient(ClientOptions options = {.loading = Loading::in_step})
      : client_{Client::create(with_files(std::move(options))).value()} {}

  Client* operator->() { return &client_; }

  /// Renders with no update, and checks that nothing is allocated.
  void render(int frames = 256) {
    Signal block(2 * static_cast<std::size_t>(frames));
    {
      const AllocationWatch watch;
      client_.render(block);
      const std::size_t calls = watch.calls;
      ASSERT_EQ(calls, 0);
    }
    for (std::size_t i = 0; i < block.size(); ++i) (i % 2 == 0 ? left : right).push_back(block[i]);
  }
  /// Updates and renders for at least this long, and returns what the left speaker played.
  Signal run(Time length) {
    const std::ptrdiff_t first = std::ssize(left);
    while (std::ssize(left) - first < to_frames(length, 48'000)) {
      client_.update();
      render();
    }
    return {left.begin() + first, left.end()};
  }

  std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>();
  std::vector<Error> problems;
  Signal left, right;

 private:
  ClientOptions with_files(ClientOptions options) {
    options.mounts = mounts_of(files);
    options.on_problem = [this](const Error& problem) { problems.push_back(problem); };
    return options;
  }

  Client client_;
};

/// How far `heard` is from holding `expected` whole, at any delay of up to `latest` frames.
inline double error_against(View heard, View expected, std::ptrdiff_t latest = 720) {
  const auto at =
      locate(expected.first(std::min<std::size_t>(expected.size(), 2000)), heard, 0, latest);
  return largest_difference(heard.subspan(at).first(std::min(expected.size(), heard.size() - at)),
                            expected);
}

}  // namespace earshot::test
