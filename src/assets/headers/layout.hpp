#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assets/headers/file_window.hpp"
#include "earshot/audio_info.hpp"

namespace earshot {

enum class Encoding : std::uint8_t {
  unsigned8,
  signed16,
  signed24,
  signed32,
  float32,
  float64,
  mu_law,
  a_law,
  ima_adpcm,
  ms_adpcm,
  mpeg,
  vorbis,
  opus,
  flac,
};

enum class LoopDirection : std::uint8_t { forward, alternating, backward };

struct ByteRange {
  std::uint64_t begin = 0, end = 0;
  [[nodiscard]] std::uint64_t size() const { return end - begin; }
};

/// What the headers say: the public facts, and what a decoder needs to start.
struct Layout {
  AudioInfo info{};
  Encoding encoding = Encoding::signed16;
  ByteRange data{};  ///< The bytes to hand to the decoder.
  /// Parts of `data`, in order, that the decoder must not see, such as the pages of a video.
  std::vector<ByteRange> hidden{};
  bool big_endian = false;
  std::uint32_t speakers = 0;  ///< A WAV channel mask, or 0 for the format's usual order.
  std::uint32_t adpcm_block_size = 0;
  std::int64_t lead_in = 0;  ///< Decoded frames to drop before frame 0.
  /// How many of the last frames only ring out after the music's end. Only a song has any.
  std::int64_t tail = 0;
  LoopDirection loop_direction = LoopDirection::forward;
  std::optional<std::int64_t> turn{};  ///< Where an unrolled loop begins to run backward.
  /// Why the rest of the file cannot follow, if that is what set `info.cut_short`.
  std::string change{};

  [[nodiscard]] bool has_reversing_loop() const {
    return info.loop && loop_direction != LoopDirection::forward && !turn;
  }
};

/// The frames in `size` bytes of one ADPCM block.
[[nodiscard]] std::int64_t adpcm_frames(Encoding encoding, int channels, std::int64_t size);

/// Like the public overload, but names the change of format that ends the audio, if there is one.
[[nodiscard]] Error cut_short_notice(std::string_view name, const Layout& layout);

/// Errors name the file.
[[nodiscard]] Result<Layout> read_layout(File& file, std::string_view name);

/// Whether a file that gave this may yet be of a format that `read_layout` does not know. MPEG
/// audio has no signature, so other bytes can pass for it.
[[nodiscard]] inline bool may_be_another_format(const Result<Layout>& layout) {
  return layout ? layout->encoding == Encoding::mpeg : layout.error().code == Errc::bad_audio;
}

/// Refuses what cannot be played, and trims the loop. Errors do not name the file.
[[nodiscard]] Result<Layout> check_layout(Layout layout);

// One parser for each container. Their errors do not name the file.
[[nodiscard]] Result<Layout> read_wav_layout(FileWindow& file, ByteRange range);
[[nodiscard]] Result<Layout> read_mpeg_layout(FileWindow& file, ByteRange range);
[[nodiscard]] Result<Layout> read_ogg_layout(FileWindow& file, ByteRange range);
[[nodiscard]] Result<Layout> read_flac_layout(FileWindow& file, ByteRange range);

}  // namespace earshot
