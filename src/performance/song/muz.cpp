// Musician's compressed files, and its checksum.

#include "performance/song/deflate.hpp"
#include "performance/song/formats.hpp"

namespace earshot {
namespace song {

Result<Buffer> muz_to_mus(Bytes muz) {
  Buffer mus{'M', 'U', 'S', static_cast<std::uint8_t>(muz[3])};
  Inflater inflater;
  for (std::size_t at = 4; at < muz.size();) {
    const std::size_t size = muz.big(at, 2);
    if (at + 2 + size > muz.size())
      return fault_at(muz.size(), fmt::format("the file ends inside the block at byte {}", at));
    if (size > 0 && !inflater.append(muz.sub(at + 2, size), mus, max_song_bytes)) {
      if (mus.size() <= max_song_bytes) return fault_at(at, "a compressed block is damaged");
      return fail(Errc::over_limit, fmt::format("at byte {}: it inflates past the limit of {} MB",
                                                at, max_song_bytes >> 20));
    }
    at += 2 + size;
  }
  return mus;
}

Buffer mus_to_muz(Bytes mus) {
  constexpr std::size_t usual_block = 2048;
  Buffer muz{'M', 'U', 'Z', '8'};
  // Programs that list songs inflate only the first block, so it holds exactly the title.
  for (std::size_t at = 4, size = 2 + mus.big(4, 2); at < mus.size();
       at += size, size = usual_block) {
    const Buffer block = deflated(mus.sub(at, size));
    put_big(muz, block.size(), 2);
    muz.insert(muz.end(), block.begin(), block.end());
  }
  return muz;
}

}  // namespace song

Result<std::uint32_t> musician_checksum(const Song& song) {
  if (auto checked = check_song(song); !checked) return fail(checked.error());
  // Settings that differ would keep an instrument's variations in separate tracks.
  Song plain = song;
  for (Track& track : plain.tracks) track.settings = {};
  return song::write_mus(plain).map([](const auto& mus) {
    return static_cast<std::uint32_t>(crc32_z(0, mus.checked.data(), mus.checked.size()));
  });
}

}  // namespace earshot
