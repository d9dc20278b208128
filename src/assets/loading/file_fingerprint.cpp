#include "assets/loading/file_fingerprint.hpp"

#include "mixer/sources/stream.hpp"

namespace earshot {
namespace {

// Formats keep their lengths and loop points at one end of the file or the other.
constexpr std::uint64_t edge_bytes = 16 << 10;
// The head may have a higher bit rate than the file's average.
constexpr std::uint64_t spare_bytes = 128 << 10;
constexpr double most_head_bytes = 4 << 20;

ByteRange head_of(const Layout* layout) {
  if (layout == nullptr) return {0, 2 * spare_bytes};
  const double share = static_cast<double>(Stream::head_frames(layout->info.rate)) /
                       static_cast<double>(layout->info.frames);
  const double bytes = std::min(share * static_cast<double>(layout->data.size()), most_head_bytes);
  return {layout->data.begin, layout->data.begin + static_cast<std::uint64_t>(bytes) + spare_bytes};
}

}  // namespace

Result<FileFingerprint> FileFingerprint::of(File& file, const Layout* layout) {
  const ByteRange tail{file.size() - std::min(file.size(), edge_bytes), file.size()};
  return of_ranges(file, {tail, ByteRange{0, edge_bytes}, head_of(layout)});
}

Result<FileFingerprint> FileFingerprint::of_whole(File& file) {
  // A short sound may be followed by any amount of other data.
  constexpr std::uint64_t most_bytes = 64 << 20;
  return of_ranges(file, {ByteRange{0, most_bytes}});
}

Result<FileFingerprint> FileFingerprint::of_ranges(File& file, const Ranges& ranges) {
  FileFingerprint made;
  made.size_ = file.size();
  made.ranges_ = ranges;
  return made.hash(file).map([&](std::size_t hash) {
    made.hash_ = hash;
    return made;
  });
}

Result<bool> FileFingerprint::matches(File& file) const {
  if (file.size() != size_) return false;
  return hash(file).map([this](std::size_t found) { return found == hash_; });
}

Result<std::size_t> FileFingerprint::hash(File& file) const {
  std::vector<std::uint8_t> block(std::size_t{64} << 10);
  std::size_t sum = 0;
  for (const ByteRange& range : ranges_) {
    const std::uint64_t end = std::min(range.end, size_);
    for (std::uint64_t at = range.begin; at < end; at += block.size()) {
      const auto count =
          file.read(at, std::span{block}.first(std::min<std::uint64_t>(block.size(), end - at)));
      if (!count) return count;
      sum = 31 * sum + std::hash<std::string_view>{}(Bytes{block}.sub(0, *count).text());
    }
  }
  return sum;
}

}  // namespace earshot
