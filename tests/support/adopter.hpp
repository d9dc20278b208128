#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/disk.hpp"
#include "support/paths.hpp"

namespace earshot::test {

/// Someone who uses Earshot from a folder outside its checkout.
class Adopter : public testing::Test {
 protected:
  /// `$source` and `$build` are Earshot's folders. What it printed is then in `output`.
  [[nodiscard]] testing::AssertionResult shell(const std::string& script) {
    folder.write("script", fmt::format("source='{}' build='{}'\ncd '{}'\n{}", source_path("."),
                                       std::filesystem::path{command_path()}.parent_path().string(),
                                       folder.path().string(), script));
    const int status = std::system(
        fmt::format("bash -euo pipefail '{0}/script' >'{0}/output' 2>&1", folder.path().string())
            .c_str());
    output = read_blob(folder / "output");
    return testing::AssertionResult{status == 0} << output;
  }

  /// Runs a build of examples/two_clients, and checks what Ann and Bob heard.
  void expect_two_clients(const std::string& program) {
    ASSERT_TRUE(shell("rm -f ann.raw bob.raw; " + program + " \"$source/examples/demo\""));
    const Signal ann = raw_samples(read_blob(folder / "ann.raw"));
    const Signal bob = raw_samples(read_blob(folder / "bob.raw"));
    ASSERT_EQ(ann.size(), 4 * 96'000);
    ASSERT_EQ(bob.size(), 3 * 96'000);
    // The bell is between them, and Bob hears its third second a link's delay after Ann.
    const Signal right = channel_of(ann, 1);
    const Signal left = channel_of(bob, 0);
    EXPECT_GT(rms(right), 2 * rms(channel_of(ann, 0)));
    const View part = View{left}.subspan(48'000, 960);
    double closest = INFINITY;
    for (std::size_t at = 96'000 - 12'000; at <= 96'000; ++at)
      closest = std::min(closest, largest_difference(part, View{right}.subspan(at, part.size())));
    EXPECT_GT(rms(part), 1e-3);
    // Bob's bell may be catching up with his clock, and so lie between two of Ann's samples.
    EXPECT_LT(closest, rms(part) / 5);
  }

  TemporaryFolder folder;
  Blob output;
};

}  // namespace earshot::test
