#include <gmock/gmock.h>
#include <zlib.h>

#include <random>

#include "support/chunks.hpp"
#include "support/disk.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using song::Chunk;

TEST(Chunks, CarryEveryNoteOfARealSong) {
  const Song song = song_in(read_blob(openmsx / "tttheme2.mid"));
  const std::vector<Chunk> chunks = chunks_of(song);
  for (int track = 0; track < std::ssize(song.tracks); ++track) {
    std::vector<Note> sent = notes_in(chunks, track);
    ASSERT_EQ(sent.size(), song.tracks[track].notes.size());
    for (const Note& own : song.tracks[track].notes) {
      const auto found = std::ranges::find_if(sent, [&](const Note& each) {
        return each.key == own.key && each.velocity == own.velocity &&
               std::chrono::abs(each.start - own.start) < Seconds{0.00051} &&
               std::chrono::abs(each.length - own.length) < Seconds{0.0021};
      });
      ASSERT_NE(found, sent.end()) << track << " at " << own.start.count();
      sent.erase(found);
    }
  }
}

TEST(Chunks, ThinCurvesWithinFiveCentsAndHalfADecibel) {
  Controls controls;
  for (int step = 0; step < 800; ++step) {
    const Seconds at{step * 0.02};
    controls.bend.set(at, static_cast<float>(0.4 * std::sin(step / 9.0)));
    controls.volume.set(at, static_cast<float>(0.6 + 0.3 * std::sin(step / 70.0)));
    controls.expression.set(at, static_cast<float>(1 - step / 900.0));
    controls.pan.set(at, static_cast<float>(std::cos(step / 90.0)));
  }
  Controls received;
  for (const Chunk& chunk : chunks_of(song_of({note(0, 16)}, 0, controls)))
    for (const Chunk::Channel& channel : chunk.channels) chunk.draw(channel, received);
  for (int step = 0; step < 800; ++step) {
    const Seconds at{step * 0.02 + 0.01};
    const auto decibels = [at](const Controls& each) {
      return 40 * std::log10(each.volume.at(at) * each.expression.at(at));
    };
    ASSERT_NEAR(received.bend.at(at), controls.bend.at(at), 0.05);
    ASSERT_NEAR(decibels(received), decibels(controls), 0.5);
    ASSERT_NEAR(received.pan.at(at), controls.pan.at(at), 0.02);
  }
}

TEST(Chunks, OverEitherBudgetLeaveOutTheLeastAudibleNotes) {
  std::mt19937 random{1};
  std::vector<Note> notes;
  for (int count = 0; count < 2000; ++count) {
    notes.push_back(note(count * 0.01, 0.05 + 0.01 * static_cast<double>(random() % 30),
                         static_cast<int>(30 + random() % 60), count % 20 == 0 ? 127 : 40));
  }
  for (const PerformanceBudget& budget : {PerformanceBudget{48, 256}, PerformanceBudget{4096, 3}}) {
    const std::vector<Note> sent = notes_in(chunks_of(song_of(notes), budget), 0);
    EXPECT_EQ(std::ranges::count(sent, 127, &Note::velocity), 100);
    EXPECT_LT(sent.size(), 1000);
    const PerformanceCost cost = performance_cost(song_of(notes), budget).value();
    EXPECT_GE(cost.over_bytes + cost.over_voices, 2000 - sent.size());
  }
}

TEST(Chunks, OfRandomSongsKeepToAnyBudget) {
  std::mt19937 random{1};
  const auto upto = [&](int most) { return static_cast<int>(random() % (most + 1)); };
  for (int round = 0; round < 30; ++round) {
    Song song;
    for (int track = upto(round % 3 == 0 ? 255 : 6); track >= 0; --track) {
      Controls controls;
      for (int step = upto(300); step > 0; --step)
        song::curve_to_change(controls, song::common_controls[upto(8)])
            .set(Seconds{6 - step * 0.02}, static_cast<float>(upto(100)) / 100);
      std::vector<Note> notes;
      for (int count = upto(30); count > 0; --count)
        notes.push_back(note(upto(6000) / 1e3, upto(3000) / 1e3, upto(127), 1 + upto(126)));
      std::ranges::sort(notes, {}, &Note::start);
      song.tracks.push_back(song_of(notes, upto(255), controls).tracks[0]);
    }
    EXPECT_FALSE(chunks_of(song, {32 << upto(7), 1 + upto(255)}).empty());
  }
}

TEST(Chunks, ThatAreDamagedAreRefusedOrMakeSense) {
  const Song song = song_in(read_blob(openmsx / "tttheme2.mid"));
  const std::vector<std::uint8_t> whole = song::Chunker{song, {}, Seconds{20}}.next();
  std::mt19937 random{1};
  int refused = 0;
  for (int count = 0; count < 3000; ++count) {
    std::vector<std::uint8_t> bytes = whole;
    bytes[random() % bytes.size()] ^= static_cast<std::uint8_t>(1 + random() % 255);
    if (count % 2 == 0) bytes.resize(random() % bytes.size());
    const auto chunk = song::decode_chunk(Bytes{bytes});
    refused += chunk ? 0 : 1;
    if (!chunk) continue;
    const std::vector<std::uint8_t> again = song::encode_chunk(*chunk);
    ASSERT_EQ(song::decode_chunk(Bytes{again}).value(), *chunk);
  }
  EXPECT_GT(refused, 2500);
}

Blob inflated(std::vector<std::uint8_t> deflated) {
  Blob plain(4096, '\0');
  z_stream stream{};
  inflateInit2(&stream, -15);
  stream.next_in = deflated.data();
  stream.avail_in = static_cast<uInt>(deflated.size());
  stream.next_out = reinterpret_cast<std::uint8_t*>(plain.data());
  stream.avail_out = static_cast<uInt>(plain.size());
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  plain.resize(stream.total_out);
  inflateEnd(&stream);
  return plain;
}

TEST(MusicianChunks, HaveTheLayoutOfTheAddOnsSource) {
  const MusicianChunk chunk{
      .song_id = 7,
      .seconds_left = 20,
      .x = 1,
      .y = -1,
      .instance = 0,
      .realm = 5,
      .player = 0x0a1b2c3d,
      .parts = {
          {1, 46, {{Seconds{0.5}, 60, Seconds{42 / 42.5}}, {Seconds{1.75}, 64, Seconds{10}}}}}};
  const std::vector<std::uint8_t> bytes = encode_musician_chunk(chunk).value();
  EXPECT_EQ(
      inflated(bytes),
      hex("11 14 07 0014 80000000 7FFFFFFE 00000000 0005 0A1B2C3D 01 012E0002 3C782A FF C02D01A9"));
  EXPECT_EQ(decode_musician_chunk(bytes).value(), chunk);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(decode_musician_chunk(std::span{bytes}.first(size)));
}

TEST(MusicianChunks, OfLivePlayHoldOnsAndOffs) {
  Song song = song_of({note(0.5, 1, 60)}, 46);
  song.crop = song.span();
  const std::vector<MusicianChunk> chunks =
      musician_chunks(song, {.live = true, .tenths_of_a_second = 10}).value();
  ASSERT_EQ(chunks.size(), 2);
  const std::vector<std::uint8_t> first = encode_musician_chunk(chunks[0]).value();
  EXPECT_THAT(inflated(first),
              testing::AllOf(testing::StartsWith(hex("210a")), testing::EndsWith(hex("bc78"))));
  EXPECT_THAT(inflated(encode_musician_chunk(chunks[1]).value()), testing::EndsWith(hex("3c78")));
  EXPECT_EQ(decode_musician_chunk(first).value(), chunks[0]);
}

}  // namespace
}  // namespace earshot::test
