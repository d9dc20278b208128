#pragma once

#include <span>
#include <vector>

namespace earshot {

/// Folds stereo to mono and keeps its energy, which a plain sum loses wherever the two channels
/// differ. Earlier output never changes, so a short fold is the start of a longer one.
class MonoFold {
 public:
  static constexpr std::size_t chunk_frames = 4096;

  /// Takes the next chunk, and returns its RMS.
  float add(std::span<const float> left, std::span<const float> right);

  /// The pan of the first sound, from -1 to 1.
  [[nodiscard]] float pan() const { return pan_; }

  std::vector<float> samples;

 private:
  float sign_ = 0;  // The right channel's polarity, or 0 until there has been a sound.
  float gain_ = 0;
  float pan_ = 0;
};

}  // namespace earshot
