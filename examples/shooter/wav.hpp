#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>

namespace shooter {

inline constexpr int rate = 48'000;

/// Writes interleaved floats as a WAV file, on a little-endian machine. Throws on failure.
inline void write_wav(const std::filesystem::path& path, std::span<const float> samples,
                      std::uint32_t channels) {
  std::ofstream file{path, std::ios::binary};
  const auto put = [&](std::uint32_t number, int bytes = 4) {
    file.write(reinterpret_cast<const char*>(&number), bytes);
  };
  constexpr std::uint32_t float_format = 3;
  const auto size = static_cast<std::uint32_t>(samples.size_bytes());
  file << "RIFF";
  put(36 + size);
  file << "WAVEfmt ";
  put(16);
  put(float_format, 2);
  put(channels, 2);
  put(rate);
  put(rate * channels * 4);
  put(channels * 4, 2);
  put(32, 2);
  file << "data";
  put(size);
  file.write(reinterpret_cast<const char*>(samples.data()), size);
  if (!file.flush()) throw std::runtime_error{"cannot write " + path.string()};
}

}  // namespace shooter
