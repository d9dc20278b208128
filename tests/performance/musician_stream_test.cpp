#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <fstream>

#define ZLIB_CONST
#include "earshot/chunks.hpp"
#include "performance/song/deflate.hpp"
#include "support/disk.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

std::vector<std::uint8_t> inflated(std::span<const std::uint8_t> bytes) {
  std::vector<std::uint8_t> plain;
  EXPECT_TRUE(song::Inflater{}.append(Bytes{bytes}, plain, max_song_bytes));
  return plain;
}

std::vector<MusicianChunk> stream_of(const Song& song) {
  const bool live = song.musician.live;
  return musician_chunks(song, {.live = live,
                                .tenths_of_a_second = static_cast<std::uint8_t>(live ? 10 : 20),
                                .song_id = 7,
                                .x = 1235,
                                .y = -9000,
                                .instance = 1,
                                .realm = 1305,
                                .player = 0x0a1b2c3d})
      .value();
}

TEST(MusicianStreams, AreWhatTheAddOnsOwnCodeSends) {
  const auto vectors = vectors_folder();
  if (!vectors) GTEST_SKIP() << "EARSHOT_VECTORS is not set";
  const auto folder = *vectors / "musician/streams";
  std::ifstream table{folder / "expected.tsv"};
  table.ignore(1000, '\n');
  int songs = 0;
  int compared = 0;
  std::size_t count = 0;
  for (std::string name, crc; table >> name >> crc >> count; ++songs) {
    SCOPED_TRACE(name);
    const Blob file = read_blob(folder / name);
    const Song song = song_in(file);
    EXPECT_EQ(musician_checksum(song).value(), std::stoul(crc, nullptr, 16));
    EXPECT_EQ(written(song, SongFormat::mus), file);
    const std::vector<MusicianChunk> chunks = stream_of(song);
    ASSERT_EQ(chunks.size(), count);
    std::ifstream theirs{(folder / name).replace_extension("chunks.hex")};
    std::size_t index = 0;
    for (std::string line; theirs >> line; ++index, ++compared) {
      EXPECT_EQ(inflated(encode_musician_chunk(chunks.at(index)).value()),
                inflated(bytes_of(hex(line))))
          << "chunk " << index;
    }
  }
  EXPECT_EQ(songs, 8);
  EXPECT_EQ(compared, 52);
}

TEST(MusicianStreams, ASongWithNoCropStartsAtItsFirstNote) {
  Song song = song_of({note(7.257, 1)}, 46);
  const std::vector<MusicianChunk> chunks = stream_of(song);
  ASSERT_EQ(chunks.size(), 1);
  EXPECT_NEAR(chunks[0].parts.at(0).events.at(0).at.count(), 0.007, 1e-9);
  song.crop = {Seconds{0}, Seconds{9}};
  EXPECT_EQ(stream_of(song).size(), 5);
}

RC_GTEST_PROP(MusicianStreams, LiveEventsOfOneTickKeepTheirOrder, ()) {
  const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
  Blob events;
  std::vector<std::pair<int, bool>> order;
  std::vector<int> down;
  int tick = below(60'000);
  for (int left = 1 + below(20); left > 0 || !down.empty(); tick += below(4) == 0 ? 1 : 0) {
    const bool on = left > 0 && (down.empty() || below(2) == 0);
    if (on) {
      down.push_back(60 + below(5));
      --left;
    } else {
      std::swap(down.back(), down[below(static_cast<int>(down.size()))]);
    }
    events += big(down.back() | (on ? 0x80 : 0), 1) + big(tick, 2);
    order.emplace_back(down.back(), on);
    if (!on) down.pop_back();
  }
  const Blob file =
      "MUS8" + hex("0000 20 0000ff 01 2e01") + big(order.size(), 2) + events + hex("0000");
  Song song = song_in(written(song_in(file), SongFormat::esong));
  RC_ASSERT(written(song, SongFormat::mus) == file);

  song.crop = {Seconds{0}, Seconds{255}};
  std::vector<std::pair<int, bool>> streamed;
  for (const MusicianChunk& chunk : stream_of(song)) {
    for (const MusicianChunk::Part& part : chunk.parts) {
      for (const MusicianChunk::Event& event : part.events)
        streamed.emplace_back(event.key, event.on);
    }
  }
  RC_ASSERT(streamed == order);
}

TEST(MusicianTracks, BankVariationsShareOne) {
  const auto file = [](int banks) {
    Blob events;
    for (int index = 0; index < 300; ++index) {
      events += hex("00b000") + big(index % banks, 1) + hex("00c0") + big(index / 3, 1) +
                hex("00903c64 14803c00");
    }
    return midi({events});
  };
  Song varied = song_in(file(3));
  const Song plain = song_in(file(1));
  ASSERT_EQ(varied.tracks.size(), 300);
  EXPECT_EQ(written(varied, SongFormat::mus), written(plain, SongFormat::mus));
  EXPECT_EQ(stream_of(varied), stream_of(plain));
  EXPECT_THAT(write_song(varied, SongFormat::mus)->losses,
              testing::Contains("instrument variations"));

  varied.tracks[1].settings.muted = true;
  EXPECT_EQ(musician_checksum(varied), musician_checksum(plain));
  EXPECT_TRUE(song_in(written(varied, SongFormat::mus)).tracks.at(1).settings.muted);
}

}  // namespace
}  // namespace earshot::test
