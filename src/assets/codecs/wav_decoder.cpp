// Decodes the WAV encodings in which every sample has the same size and stands alone.

#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "assets/codecs/decoder.hpp"

namespace earshot {
namespace {

/// ITU-T G.711 stores a sign, a 3-bit exponent and a 4-bit mantissa, with some bits inverted.
constexpr std::array<float, 256> g711_table(Encoding law) {
  std::array<float, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    const int code = byte ^ (law == Encoding::mu_law ? 0x7f : 0x55);
    const int exponent = code >> 4 & 7;
    const int mantissa = code & 15;
    const int size = law == Encoding::mu_law ? ((8 * mantissa + 132) << exponent) - 132
                     : exponent == 0         ? 16 * mantissa + 8
                                             : (16 * mantissa + 264) << (exponent - 1);
    table[byte] = static_cast<float>(code >= 128 ? size : -size) * 0x1p-15F;
  }
  return table;
}

template <Encoding Law>
constexpr std::array<float, 256> g711_values = g711_table(Law);

/// Compilers turn this into one load, and a byte swap if that is needed.
template <class Word, std::endian Order>
Word load(const std::uint8_t* bytes) {
  constexpr std::size_t last = sizeof(Word) - 1;
  return [bytes]<std::size_t... At>(std::index_sequence<At...>) {
    return static_cast<Word>(
        ((Word{bytes[At]} << 8 * (Order == std::endian::big ? last - At : At)) | ...));
  }(std::make_index_sequence<sizeof(Word)>{});
}

template <Encoding Kind, std::endian Order>
float value_of(const std::uint8_t* bytes) {
  if constexpr (Kind == Encoding::unsigned8) {
    return static_cast<float>(bytes[0] - 128) * 0x1p-7F;
  } else if constexpr (Kind == Encoding::signed16) {
    return static_cast<float>(static_cast<std::int16_t>(load<std::uint16_t, Order>(bytes))) *
           0x1p-15F;
  } else if constexpr (Kind == Encoding::signed24 || Kind == Encoding::signed32) {
    auto word = load<std::uint32_t, Order>(bytes);
    // The fourth byte belongs to the next sample.
    if (Kind == Encoding::signed24) word = Order == std::endian::big ? word & ~255U : word << 8;
    return static_cast<float>(static_cast<std::int32_t>(word)) * 0x1p-31F;
  } else if constexpr (Kind == Encoding::float32) {
    return std::bit_cast<float>(load<std::uint32_t, Order>(bytes));
  } else if constexpr (Kind == Encoding::float64) {
    return static_cast<float>(std::bit_cast<double>(load<std::uint64_t, Order>(bytes)));
  } else {
    return g711_values<Kind>[bytes[0]];
  }
}

template <Encoding Kind, std::int64_t Size, std::endian Order>
class WavDecoder final : public Decoder {
 public:
  WavDecoder(FileCursor& data, int channels) : data_{data}, frame_size_{channels * Size} {}

  std::int64_t read(float* into, std::int64_t frames) override {
    if constexpr (Kind == Encoding::float32 && Order == std::endian::native) {
      return read_bytes(into, frames);
    } else {
      bytes_.resize(frames * frame_size_ + 1);  // A 24-bit sample is loaded as four bytes.
      frames = read_bytes(bytes_.data(), frames);
      const std::uint8_t* const bytes = bytes_.data();
      const std::int64_t count = frames * frame_size_ / Size;
      for (std::int64_t i = 0; i < count; ++i) into[i] = value_of<Kind, Order>(bytes + i * Size);
      return frames;
    }
  }

  bool seek(std::int64_t frame) override { return data_.seek(frame * frame_size_, SEEK_SET) >= 0; }

 private:
  std::int64_t read_bytes(void* into, std::int64_t frames) {
    const std::int64_t count = data_.read(into, frames * frame_size_);
    // After a short read, the next must still start at a whole frame.
    data_.seek(-(count % frame_size_), SEEK_CUR);
    return count / frame_size_;
  }

  FileCursor& data_;
  std::int64_t frame_size_;
  std::vector<std::uint8_t> bytes_;
};

template <Encoding Kind, std::int64_t Size>
OpenedDecoder open(FileCursor& data, const Layout& layout) {
  if (layout.big_endian)
    return std::make_unique<WavDecoder<Kind, Size, std::endian::big>>(data, layout.info.channels);
  return std::make_unique<WavDecoder<Kind, Size, std::endian::little>>(data, layout.info.channels);
}

}  // namespace

OpenedDecoder open_wav_decoder(FileCursor& cursor, const Layout& layout) {
  using enum Encoding;
  switch (layout.encoding) {
    case unsigned8:
      return open<unsigned8, 1>(cursor, layout);
    case signed24:
      return open<signed24, 3>(cursor, layout);
    case signed32:
      return open<signed32, 4>(cursor, layout);
    case float32:
      return open<float32, 4>(cursor, layout);
    case float64:
      return open<float64, 8>(cursor, layout);
    case mu_law:
      return open<mu_law, 1>(cursor, layout);
    case a_law:
      return open<a_law, 1>(cursor, layout);
    default:
      return open<signed16, 2>(cursor, layout);
  }
}

}  // namespace earshot
