#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "api/packets.hpp"

namespace earshot::protocol {
namespace {

/// Of every magnitude up to `bits`, not only large ones.
std::int64_t any_size(int bits) {
  const auto any = [](std::int64_t limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::int64_t>(0, limit));
  };
  return any(std::int64_t{1} << any(bits + 1));
}
bool coin() { return *rc::gen::arbitrary<bool>(); }
std::int64_t any_signed(int bits) { return coin() ? any_size(bits) : -any_size(bits); }
Time any_duration() { return Time{any_size(35) * (coin() ? 1000 : 1)}; }
Point any_point() {
  const auto axis = [] { return static_cast<std::int32_t>(any_signed(28)); };
  return {axis(), axis(), axis()};
}

template <class Make>
auto perhaps(const Make& make) {
  return coin() ? std::optional{make()} : std::nullopt;
}

TraitChanges any_traits() {
  const auto decimal = [] { return Decimal{static_cast<float>(any_size(20)) / 65'536}; };
  return {
      perhaps(decimal),
      perhaps([] { return Pitch{static_cast<float>(any_size(12)) / 1000}; }),
      perhaps(decimal),
      perhaps(decimal),
      perhaps([] { return static_cast<std::int16_t>(any_signed(15)); }),
      perhaps([] { return static_cast<Bus>(any_size(4)); }),
      perhaps([] { return *rc::gen::element(Repeat::once, Repeat::loop, Repeat::merged); }),
      perhaps([] { return Decimal{static_cast<float>(any_size(12)) / 1024}; }),
      perhaps(coin),
      perhaps([] { return Decimal{min_time_scale + static_cast<float>(any_size(12)) / 2048}; })};
}

ParameterValues any_parameters() {
  ParameterValues values;
  for (std::int64_t count = any_size(4); count > 0; --count) {
    values.set(static_cast<ParameterKey>(any_size(16)),
               round_parameter(static_cast<float>(any_signed(40)) / 65'536));
  }
  return values;
}

PlayerFacts any_facts() {
  PlayerFacts facts{
      .own_entities = std::vector<EntityId>(any_size(8) % (max_listeners + 1)),
      .definitions = static_cast<std::uint32_t>(any_size(32)),
      .time_scale = Decimal{min_time_scale + static_cast<float>(any_size(12)) / 2048}};
  for (EntityId& id : facts.own_entities) id = static_cast<EntityId>(any_signed(62));
  return facts;
}

Motion any_motion(Time now) {
  return {any_point(), perhaps([&] {
            return Motion::Transit{now + Time{any_signed(40)}, any_duration(), perhaps(any_point),
                                   perhaps([&] { return now - any_duration(); })};
          })};
}

template <class Value>
ValueGlide<Value> any_glide() {
  if (coin()) return {};
  return {Value{static_cast<float>(any_size(10)) / 1024}, -any_duration(),
          any_duration() + Time{1}};
}

SnapshotsSet any_snapshots(Time now) {
  SnapshotsSet set{now - any_duration()};
  for (std::int64_t count = any_size(3) + 1; count > 0; --count) {
    set.entries.push_back({std::string(any_size(6) + 1, 'x'),
                           Decimal{static_cast<float>(any_size(10)) / 1024}, any_glide<Decimal>()});
  }
  return set;
}

LinkMessage any_link_message(Time now) {
  if (coin()) return ClockSet{now - any_duration(), Time{any_size(57)}};
  return LinkMeasured{
      LinkMeasured::RoundTrip{static_cast<std::uint8_t>(any_size(8)), any_duration()},
      static_cast<std::uint8_t>(any_size(8))};
}

EffectMessage any_effect_message(Time now) {
  const auto net_id = static_cast<NetSoundId>(any_size(62));
  const Time fade_in = any_duration();
  const auto index = static_cast<SoundIndex>(any_size(16));
  const auto key = static_cast<PredictionKey>(any_signed(62));
  const auto amount = [] { return static_cast<float>(any_size(12)) / 1000; };
  const auto name = [] {
    return Name{*rc::gen::string<std::string>(), any_traits(), perhaps(any_duration)};
  };
  const Muffle muffle = coin() ? Muffle{} : Muffle::from(amount(), 5000 * amount());
  const auto cone = [&] {
    return Cone{Direction::of({amount(), -1, amount()}).value_or(Direction{}), 20, 180,
                Fraction{amount()}};
  };
  switch (*rc::gen::element(0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 8, 9, 10)) {
    case 8:
      return SoundParameters{net_id, any_parameters()};
    case 9:
      return any_facts();
    case 10:
      return SoundState{.net_id = net_id, .draw = static_cast<Draw>(any_size(draw_bits))};
    case 2:
      return any_snapshots(now);
    case 3:
      return SoundMuffled{net_id, static_cast<std::uint32_t>(any_size(32)), muffle};
    case 4:
      return SoundNamed{index, name()};
    case 5:
      return PredictionCancelled{key, coin()};
    case 6:
      return EnvironmentSet::from({amount(), amount(), amount(), amount(), 5000 * amount()});
    case 0:
      return SoundMoved{net_id, any_motion(now)};
    case 1:
      return SoundStopped{net_id, {now + Time{any_signed(40)}, any_duration()}};
    default:
      return SoundState{.net_id = net_id,
                        .index = index,
                        .name = perhaps(name),
                        .traits = any_traits(),
                        .anchor = {now + Time{any_signed(*rc::gen::element(1, 40))}, any_duration(),
                                   fade_in, fade_in / 3, any_glide<Decimal>(), any_glide<Pitch>()},
                        .entity = perhaps([] { return static_cast<EntityId>(any_signed(62)); }),
                        .motion = perhaps([&] { return any_motion(now); }),
                        .extras = {coin(), coin(), muffle, perhaps(cone),
                                   perhaps([&] { return key; }), any_parameters()},
                        .draw = static_cast<Draw>(any_size(draw_bits))};
  }
}

RC_GTEST_PROP(Protocol, StatePacketsComeBackAsTheyWereWritten, ()) {
  StateWriter writer;
  ReceivedPackets received;
  std::optional<StateHeader> baseline;
  Time now{any_signed(55)};
  Sequence sequence = any_size(40);
  for (int round = 0; round < 4; ++round) {
    sequence += 1 + any_size(6);
    now += any_duration();
    writer.begin(sequence, now, baseline);
    StatePacket written;
    const auto add = [&]<class Family>(const Family& message) {
      if (std::visit([&](const auto& each) { return writer.add(each); }, message))
        std::get<std::vector<Family>>(written.lists).push_back(message);
    };
    for (std::int64_t count = any_size(6); count > 0; --count) {
      add(any_effect_message(now));
      if (coin()) add(any_link_message(now));
    }
    const Packet bytes = writer.finish();
    RC_ASSERT(bytes.size() <= max_packet_size);
    RC_ASSERT(!read_server_packet(bytes.first(any_size(20) % bytes.size()), received));

    const auto packet = std::get<StatePacket>(read_server_packet(bytes, received).value());
    RC_ASSERT(packet.sequence == sequence);
    RC_ASSERT(packet.context.time == now);
    RC_ASSERT((packet.lists == written.lists) == true);
    received.add(packet);
    RC_ASSERT(std::holds_alternative<StalePacket>(read_server_packet(bytes, received).value()));
    if (coin()) baseline = {sequence, writer.context()};
  }
}

RC_GTEST_PROP(Protocol, ReportsComeBackAsTheyWereWritten, ()) {
  Report report{.latest = static_cast<Sequence>(history + any_size(40)), .delay = any_duration()};
  report.wants_probes = coin();
  report.received.set();
  for (std::int64_t lost = any_size(5); lost > 0; --lost) report.received.reset(any_size(8));
  WireWriter wire;
  RC_ASSERT((std::get<Report>(read_client_packet(write_packet(wire, report)).value()) == report) ==
            true);

  FateReport fates;
  for (std::int64_t count = any_size(6); count > 0; --count) {
    fates.entries.push_back(
        {static_cast<NetSoundId>(any_size(62)), *rc::gen::element(Fate::heard, Fate::stopped)});
  }
  RC_ASSERT((std::get<FateReport>(read_client_packet(write_packet(wire, fates)).value()) ==
             fates) == true);

  const LengthReport length{static_cast<NetSoundId>(any_size(62)), any_duration()};
  RC_ASSERT((std::get<LengthReport>(read_client_packet(write_packet(wire, length)).value()) ==
             length) == true);
}

TEST(Protocol, PrecachePacketsComeBackAsTheyWereWritten) {
  const PrecachePacket packet{
      {{SoundIndex{3}, "a.wav"}, {SoundIndex{65'535}, std::string(255, 'x')}}};
  WireWriter wire;
  EXPECT_EQ(std::get<PrecachePacket>(read_server_packet(write_packet(wire, packet), {}).value()),
            packet);
}

TEST(Protocol, TypedNumbersSurviveExactly) {
  for (const float value : {0.0F, 0.0001F, 0.125F, 0.8F, 1.0F, 16.0F, 50.0F, 12'500.0F})
    EXPECT_EQ(Decimal{value}.value(), value);
  EXPECT_EQ(Pitch{1.1F}.value(), 1.1);
  for (const float value : {0.0F, 0.1F, -3.0F, 9999.0F, -12'500.0F})
    EXPECT_EQ(round_parameter(value), value);
}

TEST(Protocol, ADrawAddsAtMostTwoBytesToASound) {
  const auto bits = [](const SoundState& state) {
    WireWriter wire;
    Context context;
    EXPECT_TRUE(SoundState::describe(wire, state, context));
    return wire.bit_count();
  };
  for (SoundState state : {SoundState{}, SoundState{.traits = {.volume = Decimal{0.5F}}}}) {
    const std::size_t plain = bits(state);
    state.draw = static_cast<Draw>((1 << draw_bits) - 1);
    EXPECT_LE(bits(state), plain + 16);
  }
}

}  // namespace
}  // namespace earshot::protocol
