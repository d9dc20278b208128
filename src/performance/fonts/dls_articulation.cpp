#include "performance/fonts/dls_articulation.hpp"

#include <array>
#include <optional>
#include <utility>

#include "performance/fonts/font_builder.hpp"

namespace earshot::font {
namespace {

using enum Generator;

// DLS's sources.
namespace from {
constexpr std::uint32_t none = 0, lfo = 1, velocity = 2, key = 3, envelope = 5, pitch_wheel = 6,
                        key_pressure = 7, channel_pressure = 8, vibrato = 9, controller = 0x80,
                        bend_range = 0x100;
}  // namespace from

// The destinations that are named below.
namespace to {
constexpr std::uint32_t gain = 1, pitch = 3, pan = 4, chorus = 0x80, reverb = 0x81,
                        volume_decay = 0x207, volume_hold = 0x20c, envelope_decay = 0x30b,
                        envelope_hold = 0x310, cutoff = 0x500;
}  // namespace to

// A transform has four bits for the output's curve, six for the control and six for the source.
constexpr int control_shift = 4, source_shift = 10;
constexpr std::uint32_t curve_mask = 0xf, concave = 1, bipolar = 0x10, inverted = 0x20,
                        input_mask = 0x3f;

/// A generator's value is `offset` plus `factor` times the connection's scale.
struct Route {
  std::uint32_t source, destination;
  Generator generator;
  float factor = 1, offset = 0;
};

/// The connections that are generators in a SoundFont.
constexpr auto routes = std::to_array<Route>({
    {from::none, to::gain, attenuation, -1},
    {from::none, to::pitch, fine_tune},
    {from::none, to::pan, pan},
    {from::none, to::chorus, chorus},
    {from::none, to::reverb, reverb},
    {from::none, 0x104, lfo_frequency},
    {from::none, 0x105, lfo_delay},
    {from::none, 0x114, vibrato_frequency},
    {from::none, 0x115, vibrato_delay},
    {from::none, 0x206, volume_attack},
    {from::none, to::volume_decay, volume_decay},
    {from::none, 0x209, volume_release},
    // DLS gives the level that is sustained, and a SoundFont gives the fall to it.
    {from::none, 0x20a, volume_sustain, -1, 1000},
    {from::none, 0x20b, volume_delay},
    {from::none, to::volume_hold, volume_hold},
    {from::none, 0x30a, envelope_attack},
    {from::none, to::envelope_decay, envelope_decay},
    {from::none, 0x30d, envelope_release},
    {from::none, 0x30e, envelope_sustain, -1, 1000},
    {from::none, 0x30f, envelope_delay},
    {from::none, to::envelope_hold, envelope_hold},
    {from::none, to::cutoff, cutoff},
    {from::none, 0x501, resonance},
    {from::lfo, to::gain, lfo_to_volume},
    {from::lfo, to::pitch, lfo_to_pitch},
    {from::lfo, to::cutoff, lfo_to_cutoff},
    {from::vibrato, to::pitch, vibrato_to_pitch},
    {from::envelope, to::pitch, envelope_to_pitch},
    {from::envelope, to::cutoff, envelope_to_cutoff},
    // The key counts in 128ths.
    {from::key, to::pitch, scale_tuning, 1.0F / 128},
    {from::key, to::volume_hold, key_to_volume_hold, -1.0F / 128},
    {from::key, to::volume_decay, key_to_volume_decay, -1.0F / 128},
    {from::key, to::envelope_hold, key_to_envelope_hold, -1.0F / 128},
    {from::key, to::envelope_decay, key_to_envelope_decay, -1.0F / 128},
});

const Route* find_route(std::uint32_t source, std::uint32_t destination) {
  for (const Route& route : routes) {
    if (route.source == source && route.destination == destination) return &route;
  }
  return nullptr;
}

std::optional<std::uint32_t> source_index(std::uint32_t input) {
  // clang-format off
  switch (input) {
    case from::none: return source::none;
    case from::velocity: return source::velocity;
    case from::key: return source::key;
    case from::pitch_wheel: return source::pitch_wheel;
    case from::key_pressure: return source::key_pressure;
    case from::channel_pressure: return source::channel_pressure;
    case from::bend_range: return source::bend_range;
    default: break;
  }
  // clang-format on
  // Both formats number MIDI controllers alike.
  return input >= from::controller && input <= 0xff ? std::optional{input} : std::nullopt;
}

std::optional<std::uint16_t> source_bits(std::uint32_t input, std::uint32_t transform) {
  const auto index = source_index(input);
  if (!index) return std::nullopt;
  return static_cast<std::uint16_t>(*index | (transform & curve_mask) << source::curve_shift |
                                    ((transform & bipolar) != 0 ? source::bipolar : 0) |
                                    ((transform & inverted) != 0 ? source::falling : 0));
}

/// Level 1 has no bits for polarity, and its one curve is the falling one of a volume control.
std::uint32_t level_2_transform(std::uint32_t input, std::uint32_t transform) {
  if (transform == concave) return (concave | inverted) << source_shift;
  const bool is_centred = input == from::pitch_wheel || input == (from::controller | 10);
  return transform == 0 && is_centred ? bipolar << source_shift : transform;
}

}  // namespace

DlsArticulation::DlsArticulation() : generators_{default_generators()} {
  constexpr float no_time = -32'768, five_hertz = -851.318F, ten_milliseconds = -7972.627F;
  for (const Generator time :
       {envelope_delay, envelope_attack, envelope_hold, envelope_decay, envelope_release,
        volume_delay, volume_attack, volume_hold, volume_decay, volume_release})
    generators_[time] = no_time;
  generators_[lfo_frequency] = generators_[vibrato_frequency] = five_hertz;
  generators_[lfo_delay] = generators_[vibrato_delay] = ten_milliseconds;

  constexpr std::uint32_t loudness = (concave | inverted) << source_shift;
  for (const std::uint32_t input : {from::velocity, from::controller | 7, from::controller | 11})
    connect({input, from::none, to::gain, loudness, -960});
  connect({from::controller | 10, from::none, to::pan, bipolar << source_shift, 508});
  connect({from::controller | 91, from::none, to::reverb, 0, 1000});
  connect({from::controller | 93, from::none, to::chorus, 0, 1000});
}

void DlsArticulation::read(Bytes chunk, bool is_level_1) {
  constexpr std::size_t block_size = 12;
  const Bytes blocks = chunk.sub(chunk.little(0, 4));
  const std::size_t count = std::min<std::size_t>(chunk.little(4, 4), blocks.size() / block_size);
  for (std::size_t index = 0; index < count; ++index) {
    const Bytes block = blocks.sub(index * block_size);
    Connection connection{
        .source = block.little(0, 2),
        .control = block.little(2, 2),
        .destination = block.little(4, 2),
        .transform = block.little(6, 2),
        .scale = static_cast<float>(static_cast<std::int32_t>(block.little(8, 4))) / 65'536};
    // Level 2 defines no curve for the output, so a file that sets one means level 1's.
    if (is_level_1 || connection.transform == concave)
      connection.transform = level_2_transform(connection.source, connection.transform);
    connect(connection);
  }
}

void DlsArticulation::connect(Connection connection) {
  const bool is_plain_key = connection.control == from::none && connection.transform == 0;
  const Route* route = connection.source != from::key || is_plain_key
                           ? find_route(connection.source, connection.destination)
                           : nullptr;
  if (route != nullptr) {
    // The generator stands for the source, so only the control is left to modulate it.
    connection.source = std::exchange(connection.control, from::none);
    connection.transform = (connection.transform >> control_shift & input_mask) << source_shift;
  } else {
    route = find_route(from::none, connection.destination);
  }
  if (route == nullptr) return;
  const float amount = route->factor * connection.scale;
  if (connection.source == from::none) {
    generators_[route->generator] = route->offset + amount;
  } else {
    modulate(connection, route->generator, amount);
  }
}

void DlsArticulation::modulate(const Connection& connection, Generator destination, float amount) {
  const auto first = source_bits(connection.source, connection.transform >> source_shift);
  const auto second = source_bits(connection.control, connection.transform >> control_shift);
  if (!first || !second) return;
  modulators_.set(
      {.source = *first, .amount_source = *second, .destination = destination, .amount = amount},
      ModulatorSet::Identity::without_curves);
}

Generators DlsArticulation::generators() const {
  Generators values = generators_;
  // DLS states these times for key 0, and a SoundFont for key 60.
  for (const auto& [time, per_key] :
       {std::pair{volume_hold, key_to_volume_hold}, std::pair{volume_decay, key_to_volume_decay},
        std::pair{envelope_hold, key_to_envelope_hold},
        std::pair{envelope_decay, key_to_envelope_decay}})
    values[time] -= 60 * values[per_key];
  return values;
}

}  // namespace earshot::font
