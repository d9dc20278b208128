#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "core/stored_channels.hpp"
#include "mixer/kernels/kernels.hpp"

namespace earshot {

/// No ear hears a source later than this.
inline constexpr double longest_ear_delay_seconds = 0.004;
/// The range of a voice's pitch, times its speed and its Doppler shift.
inline constexpr float slowest_pace = 1.0F / 64, fastest_pace = 16;

/// How audio of one rate is stored for a mixer of another.
struct StoredFormat {
  StoredFormat(int file_rate, int output_rate)
      : rate{file_rate},
        band_rate{file_rate < output_rate ? file_rate : output_rate},
        // Audio far above the mixer's rate is oversampled already, once it is band-limited.
        oversampling{file_rate * 5 >= output_rate * 9 ? 1 : 2} {}

  /// Audio at the mixer's own rate that will only play at pitch 1. It takes half the memory, and
  /// needs no resampling.
  [[nodiscard]] static StoredFormat verbatim_at(int output_rate) {
    StoredFormat format{output_rate, output_rate};
    format.oversampling = 1;
    format.verbatim = true;
    return format;
  }

  /// The frames that a clip keeps before its start and after its end. A sound that is delayed by
  /// part of a frame rings there.
  [[nodiscard]] int margin() const { return verbatim ? 0 : 24; }
  /// On headphones, the far ear reads up to this many stored samples behind a voice.
  [[nodiscard]] std::int64_t look_back() const {
    return static_cast<std::int64_t>(longest_ear_delay_seconds * fastest_pace * rate + 2) *
           oversampling;
  }

  int rate;
  int band_rate;     ///< The lowest rate that would hold everything that is kept.
  int oversampling;  ///< Stored samples per frame.
  bool verbatim = false;
};

struct Window;

/// Oversampled 16-bit audio with one scale, and real neighbours on both sides for the taps.
struct Block {
  static constexpr int guard = 4;

  /// Any but the mid channel may be empty, and is then silent.
  std::array<std::vector<std::int16_t>, stored_channel_count> channels;
  float scale = 0;

  /// The first `length` stored samples of this block, placed at `begin` on a timeline.
  [[nodiscard]] Window window(std::int64_t begin, std::int64_t length) const;
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 0;
    for (const auto& channel : channels) total += channel.capacity() * sizeof(std::int16_t);
    return total;
  }
};

/// A run of stored samples that a kernel can read.
struct Window {
  const Block* block = nullptr;
  const std::int16_t* mid = nullptr;  ///< The sample at `begin`.
  float scale = 0;
  std::int64_t begin = 0, end = 0;  ///< On the source's timeline, in stored samples.

  /// A channel's sample at `begin`, or null if the channel is silent.
  [[nodiscard]] const std::int16_t* channel(StoredChannel which) const {
    const std::vector<std::int16_t>& samples = block->channels[static_cast<std::size_t>(which)];
    return samples.empty() ? nullptr : samples.data() + Block::guard;
  }
};

inline Window Block::window(std::int64_t begin, std::int64_t length) const {
  return {this, channels[0].data() + guard, scale, begin, begin + length};
}

/// What a voice plays. Its timeline is in stored samples and has every repeat of a loop laid out
/// end to end, so a voice only ever moves forward. The mixer calls it on the audio thread.
class Source {
 public:
  static constexpr std::int64_t endless = INT64_MAX;

  enum class Supply : std::uint8_t {
    stored,    ///< All samples are always ready, and the caller needs only `window`.
    streamed,  ///< Another thread prepares the samples, and may be late.
    /// `request` makes just the samples that it is asked for, and voids all earlier windows.
    live,
  };

  Source(StoredFormat format, std::int64_t frames, Supply supply)
      : format_{format},
        length_{frames == endless ? endless : frames * format.oversampling},
        supply_{supply} {}
  virtual ~Source() = default;

  [[nodiscard]] const StoredFormat& format() const { return format_; }
  [[nodiscard]] std::int64_t length() const { return length_.load(std::memory_order_relaxed); }
  /// Whether the caller must use `request` and `rest`.
  [[nodiscard]] bool streamed() const { return supply_ != Supply::stored; }
  [[nodiscard]] bool is_live() const { return supply_ == Supply::live; }

  /// The window around `sample`, which is ready. It may lie in the format's margin before the
  /// start, or unless the source is streamed, in the one after the end.
  [[nodiscard]] virtual Window window(std::int64_t sample) const noexcept = 0;
  /// The peak of what is left from `sample` on, as a share of the whole source's.
  [[nodiscard]] virtual float peak_left(std::int64_t /*sample*/) const noexcept { return 1; }
  /// Asks for the samples from `begin` on, and says whether those before `end` are ready.
  [[nodiscard]] virtual bool request(std::int64_t /*begin*/, std::int64_t /*end*/) noexcept {
    return true;
  }
  /// Tells the source that the voice has reached `sample` unmixed, and holds no window.
  virtual void rest(std::int64_t /*sample*/) noexcept {}

 protected:
  /// Gives an endless source its length.
  void end_at(std::int64_t frame) noexcept {
    length_.store(frame * format_.oversampling, std::memory_order_relaxed);
  }

 private:
  StoredFormat format_;
  std::atomic<std::int64_t> length_;
  Supply supply_;
};

}  // namespace earshot
