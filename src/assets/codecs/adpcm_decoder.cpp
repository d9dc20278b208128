// Decodes WAV's two kinds of 4-bit ADPCM. Each block starts afresh from a header for each channel.

#include <algorithm>
#include <array>
#include <vector>

#include "assets/codecs/decoder.hpp"

namespace earshot {
namespace {

int signed16_at(Bytes bytes, std::size_t at) {
  return static_cast<std::int16_t>(bytes.little(at, 2));
}
int clamped(int sample) { return std::clamp(sample, INT16_MIN, INT16_MAX); }
float to_float(int sample) { return static_cast<float>(sample) * 0x1p-15F; }

constexpr auto ima_steps = std::to_array<int>(
    {7,     8,     9,     10,    11,    12,    13,    14,    16,    17,    19,   21,    23,
     25,    28,    31,    34,    37,    41,    45,    50,    55,    60,    66,   73,    80,
     88,    97,    107,   118,   130,   143,   157,   173,   190,   209,   230,  253,   279,
     307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,  876,   963,
     1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,  2272,  2499,  2749, 3024,  3327,
     3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,  9493, 10442, 11487,
     12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767});
constexpr int last_ima_step = ima_steps.size() - 1;

struct ImaMove {
  int change, next_step;
};

/// What each code does at each step size. A table spares the decoder four branches a sample.
constexpr auto ima_moves = [] {
  std::array<std::array<ImaMove, 16>, ima_steps.size()> moves{};
  for (int index = 0; index <= last_ima_step; ++index) {
    for (int code = 0; code < 16; ++code) {
      const int step = ima_steps[index];
      const int size = step / 8 + (code & 1) * (step / 4) + (code >> 1 & 1) * (step / 2) +
                       (code >> 2 & 1) * step;
      const int next = index + ((code & 4) != 0 ? 2 * (code & 3) + 2 : -1);
      moves[index][code] = {code >= 8 ? -size : size, std::clamp(next, 0, last_ima_step)};
    }
  }
  return moves;
}();

/// The channels take turns, with four bytes each. The low half of a byte comes first.
void decode_ima(Bytes block, std::size_t channel, std::size_t channels, std::span<float> into) {
  int sample = signed16_at(block, 4 * channel);
  int step = std::min(static_cast<int>(block[4 * channel + 2]), last_ima_step);
  into[channel] = to_float(sample);
  std::size_t out = channels + channel;
  for (std::size_t at = 4 * out; out < into.size(); at += 4 * channels) {
    std::uint32_t codes = block.little(at, 4);
    for (int i = 0; i < 8; ++i, codes >>= 4, out += channels) {
      const ImaMove move = ima_moves[step][codes & 15];
      sample = clamped(sample + move.change);
      step = move.next_step;
      into[out] = to_float(sample);
    }
  }
}

/// The channels take turns, with one code each. The high half of a byte comes first.
void decode_microsoft(Bytes block, std::size_t channel, std::size_t channels,
                      std::span<float> into) {
  static constexpr std::array<std::array<int, 2>, 7> predictors{
      {{256, 0}, {512, -256}, {0, 0}, {192, 64}, {240, 0}, {460, -208}, {392, -232}}};
  static constexpr std::array<int, 16> growth{230, 230, 230, 230, 307, 409, 512, 614,
                                              768, 614, 512, 409, 307, 230, 230, 230};
  const auto weights = predictors[block[channel] < predictors.size() ? block[channel] : 0];
  int step = signed16_at(block, channels + 2 * channel);
  int last = signed16_at(block, 3 * channels + 2 * channel);
  int before = signed16_at(block, 5 * channels + 2 * channel);
  into[channel] = to_float(before);
  into[channels + channel] = to_float(last);
  for (std::size_t index = channel; 2 * channels + index < into.size(); index += channels) {
    const auto code = static_cast<int>(block[7 * channels + index / 2] >> (~index & 1) * 4 & 15);
    const int predicted = (last * weights[0] + before * weights[1]) >> 8;
    before = last;
    last = clamped(predicted + ((code ^ 8) - 8) * step);
    // Encoders keep the step in 16 bits.
    step = std::max<int>(static_cast<std::int16_t>(growth[code] * step >> 8), 16);
    into[2 * channels + index] = to_float(last);
  }
}

class AdpcmDecoder final : public Decoder {
 public:
  AdpcmDecoder(FileCursor& data, const Layout& layout)
      : data_{data},
        encoding_{layout.encoding},
        channels_{layout.info.channels},
        bytes_(layout.adpcm_block_size) {}

  std::int64_t read(float* into, std::int64_t frames) override {
    if (used_ >= std::ssize(samples_) && !decode_block()) return 0;
    const std::int64_t count = std::min(frames * channels_, std::ssize(samples_) - used_);
    std::copy_n(samples_.data() + used_, count, into);
    used_ += count;
    return count / channels_;
  }

  bool seek(std::int64_t frame) override {
    const std::int64_t block_frames = adpcm_frames(encoding_, channels_, std::ssize(bytes_));
    data_.seek(frame / block_frames * std::ssize(bytes_), SEEK_SET);
    if (!decode_block()) return false;
    used_ = frame % block_frames * channels_;
    return used_ < std::ssize(samples_);
  }

 private:
  bool decode_block() {
    const std::int64_t size = data_.read(bytes_.data(), std::ssize(bytes_));
    samples_.resize(adpcm_frames(encoding_, channels_, size) * channels_);
    used_ = 0;
    if (samples_.empty()) return false;
    const auto decode = encoding_ == Encoding::ms_adpcm ? decode_microsoft : decode_ima;
    for (int channel = 0; channel < channels_; ++channel)
      decode(Bytes{bytes_}, channel, channels_, samples_);
    return true;
  }

  FileCursor& data_;
  Encoding encoding_;
  int channels_;
  std::vector<std::uint8_t> bytes_;
  std::vector<float> samples_;
  std::int64_t used_ = 0;
};

}  // namespace

OpenedDecoder open_adpcm_decoder(FileCursor& cursor, const Layout& layout) {
  return std::make_unique<AdpcmDecoder>(cursor, layout);
}

}  // namespace earshot
