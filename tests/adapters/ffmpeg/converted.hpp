#pragma once

#include <gtest/gtest.h>

#include "support/disk.hpp"

namespace earshot::test {

/// Has the ffmpeg command turn a WAV file into one called `name`.
inline Blob converted(const Blob& wav, const std::string& arguments, const std::string& name) {
  const TemporaryFolder folder;
  folder.write("in.wav", wav);
  const std::string line = "cd '" + folder.path().string() +
                           "' && ffmpeg -v error -nostdin -i in.wav " + arguments + " " + name;
  EXPECT_EQ(std::system(line.c_str()), 0);
  return read_blob(folder / name);
}

}  // namespace earshot::test
