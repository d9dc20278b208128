#include "api/packets.hpp"
#include "performance/chunks/chunker.hpp"
#include "performance/song/loudness.hpp"
#include "support/concert.hpp"
#include "support/tone_font.hpp"

namespace earshot::test {
namespace {

using namespace protocol;
using testing::HasSubstr;

/// Eve writes her own packets. Ann performs honestly, and Bob listens.
class HostilePerformer : public testing::Test {
 protected:
  HostilePerformer() {
    eve.up.set_conditions({.loss = 1});
    EXPECT_TRUE(ann.client->performer().play(drone(69)));
    request(Hello{});
    request(Offer{.net_id = 1, .to = 1h});
    game.wait(1s);
  }
  ~HostilePerformer() override {
    game.host().stop(eve.id);
    game.wait(1s);
    EXPECT_THAT(game.level(bob, 69), is_near_level());
    EXPECT_THAT(bob.problems, testing::IsEmpty());
  }

  Result<void> send(Packet packet) { return game.server->receive(eve.id, packet, game.now()); }
  void request(const Request& request) { EXPECT_TRUE(send(write_packet(wire, request))); }
  Result<void> post(const Payload& payload) {
    write_preamble(wire, PacketFormat<PerformancePacket>::kind);
    wire.number(0, 8);
    wire.number(0, 0);
    wire.flag(true);
    wire.number(fold_sign(++messages), 6);
    wire.number(1, 4);
    wire.bytes(*encode(payload).bytes);
    wire.flag(false);
    return send(wire.finish());
  }
  static ChunkBytes chunk_of(int index, const std::vector<song::Chunk::Strike>& notes,
                             Instrument instrument = held_tone) {
    return {song::encode_chunk(
        {.index = index, .channels = {{}}, .parts = {{.instrument = instrument, .notes = notes}}})};
  }

  Concert game;
  Player& ann = game.enter();
  Player& bob = game.enter();
  Player& eve = game.enter();
  WireWriter wire;
  std::uint64_t messages = 0;
};

TEST_F(HostilePerformer, MalformedChunksAndAServersMessagesAreRefused) {
  EXPECT_THAT(post(ChunkBytes{std::vector<std::uint8_t>(900, 0x5a)}).error().message,
              HasSubstr("damaged"));
  EXPECT_THAT(post(ChunkBytes{song::encode_chunk({.span = 1})}).error().message,
              HasSubstr("length"));
  for (const Payload& payload :
       {Payload{PerformanceEnded{}}, Payload{PerformerPosition{}}, Payload{Cue{}}})
    EXPECT_THAT(post(payload).error().message, HasSubstr("only a server"));
  for (const auto kind : {PerformerCommand::Kind::stop_band, PerformerCommand::Kind::start_band,
                          PerformerCommand::Kind::stop})
    request(PerformerCommand{kind});
}

TEST_F(HostilePerformer, ChunksThatComeTooFastOrTooEarlyReachNobody) {
  std::vector<song::Chunk::Strike> notes;
  std::mt19937 random{1};
  for (int at = 0; at < 4000; at += 16)
    notes.push_back({at, static_cast<int>(random() % 9), 84, static_cast<int>(1 + random() % 9)});
  const std::size_t before = bob.bytes();
  for (int index = 0; index < 400; ++index) ASSERT_TRUE(post(chunk_of(index % 100, notes)));
  game.wait(1s);
  EXPECT_THAT(bob.bytes() - before, testing::AllOf(testing::Gt(200), testing::Lt(12 * 256)));
}

TEST_F(HostilePerformer, LiveNotesAreHeldToBothBudgets) {
  request(PerformerCommand{PerformerCommand::Kind::stop});
  for (std::uint32_t serial = 1; serial <= 500; ++serial, game.wait(4ms))
    ASSERT_TRUE(post(LiveNote{
        .serial = serial, .start = game.now(), .instrument = held_tone, .key = 84, .velocity = 9}));
  game.wait(1s);
  // Ann's note, a burst, and two seconds' worth.
  EXPECT_THAT(game.notes_begun(bob), testing::AllOf(testing::Gt(200), testing::Le(1 + 256 + 43)));
  EXPECT_EQ(bob.client->stats().mixer.mixed_voices + bob.client->stats().mixer.virtual_voices,
            1 + 64);
}

TEST_F(HostilePerformer, ChunksThatCompressWellStillPayForEachNote) {
  const std::vector<song::Chunk::Strike> notes(1000, {3000, 0, 84, 1});
  ASSERT_LT(chunk_of(0, notes).bytes.size(), 100);
  for (int count = 0; count < 4; ++count) ASSERT_TRUE(post(chunk_of(0, notes)));
  ASSERT_TRUE(post(chunk_of(1, std::vector<song::Chunk::Strike>(500, {0, 10, 72, 100}))));
  game.wait(5s);
  EXPECT_EQ(std::ranges::count(game.heard[bob.id], 72, [](auto& each) { return each.first.key; }),
            0);
}

TEST_F(HostilePerformer, ALevellingIsHeldToWhatIsSafe) {
  const Player& cat = game.join({.client = {.loading = Loading::in_step, .bank = tone_font()}});
  song::Chunk chunk{.channels = {{}},
                    .parts = {{.instrument = held_tone, .notes = {{2000, 250, 84, 127}}}}};
  const int safe = song::safe_decibels(chunk.as_song());
  ASSERT_LT(safe, song::most_levelling - 12);
  // The meter is read before the limiter, which would hide the difference.
  const auto level_with = [&](int levelling) {
    chunk.levelling = levelling;
    EXPECT_TRUE(post(ChunkBytes{song::encode_chunk(chunk)}));
    ++chunk.index;
    game.wait(2s);
    const double level = decibels(cat.client->musicians().level(eve.id));
    game.wait(2s);
    return level;
  };
  const double honest = level_with(safe - 6);
  EXPECT_NEAR(level_with(song::most_levelling), honest + 6, 0.5);
}

TEST_F(HostilePerformer, LiveControlsOutOfRangeAreRefused) {
  for (const LiveControls::Change change : {LiveControls::Change{1, 0, song::last_control + 1, 0},
                                            {1, 0, song::bend_control, 6401},
                                            {1, 0, song::control_of(Controller::volume), -1},
                                            {1, 0, song::control_of(Controller::reverb), 128}})
    EXPECT_EQ(post(LiveControls{game.now(), {change}}).error().code, Errc::bad_packet);
  EXPECT_FALSE(post(LiveControls{game.now(), {LiveControls::most_changes + 1, {1, 0, 1, 1}}}));
}

TEST_F(HostilePerformer, LiveControlsAreHeldToTheBudgetAndCostANewcomerLittle) {
  request(PerformerCommand{PerformerCommand::Kind::stop});
  ASSERT_TRUE(post(LiveNote{.serial = 1, .start = game.now(), .instrument = held_tone, .key = 84}));
  const std::size_t before = bob.bytes();
  for (int count = 0; count < 500; ++count, game.wait(2ms)) {
    LiveControls flood{count % 2 == 0 ? latest_time : -latest_time};
    for (int index = 0; index < 64; ++index)
      flood.changes.push_back(
          {1U + count, count % 16, count / 16 % 4 * 64 + index, 1 + count % 60});
    ASSERT_TRUE(post(flood));
  }
  EXPECT_THAT(bob.bytes() - before, testing::AllOf(testing::Gt(500), testing::Lt(2 * 13 * 256)));
  const Player& cat = game.enter();
  game.wait(500ms);
  EXPECT_LT(cat.bytes(), 6000);
}

TEST_F(HostilePerformer, CannotMakeAListenerLoadWithoutBound) {
  constexpr std::size_t budget = 4 << 20;
  const Player& cat =
      game.join({.client = {.loading = Loading::in_step, .note_cache_bytes = budget}});
  std::size_t most = 0;
  for (int index = 0; index < 3; ++index) {
    std::vector<song::Chunk::Strike> notes;
    for (int key = 24; key < 108; ++key) notes.push_back({3000, 100'000, key, 127});
    ASSERT_TRUE(post(chunk_of(index, notes, 48 + index)));
    for (int step = 0; step < 40; ++step, game.wait(100ms))
      most = std::max(most, cat.client->stats().notes.cache_bytes);
  }
  EXPECT_THAT(most, testing::AllOf(testing::Gt(budget / 2), testing::Lt(2 * budget)));
}

TEST_F(HostilePerformer, ChangedPacketsInEitherDirectionDoNoHarm) {
  Player& cat = game.enter();
  game.wait(1s);
  cat.client->live().note_on(0, 60);
  cat.client->live().set_bend(0, 1);
  game.wait(1s);
  Client client =
      Client::create({.send = [](auto...) {}, .loading = Loading::in_step, .bank = tones()})
          .value();
  std::vector<Blob> upward;
  for (const Request& each : {Request{Hello{{"1"}}}, Request{Query{}},
                              Request{Offer{2, "x", 1s, 2s, 3}}, Request{PerformerCommand{}}}) {
    const Packet packet = write_packet(wire, each);
    upward.emplace_back(packet.begin(), packet.end());
  }
  std::mt19937_64 random{1};
  const auto changed = [&](const std::vector<Blob>& packets) {
    Blob blob = packets[random() % packets.size()];
    if (blob.size() > 2 && random() % 8 != 0)
      blob[2 + random() % (blob.size() - 2)] = static_cast<char>(random());
    return blob;
  };
  Signal block(512);
  for (int count = 0; count < 20'000; ++count) {
    if (count % 500 == 0) client.disconnect();
    (void)client.receive(bytes_of(changed(bob.packets)));
    if (count % 10 != 0) continue;
    client.update();
    client.render(block);
    ASSERT_LT(peak(block), 1);
    (void)send(bytes_of(changed(count % 20 == 0 ? upward : bob.packets)));
    if (count % 200 == 0) game.wait(50ms);
  }
}

}  // namespace
}  // namespace earshot::test
