// SF2 and SF3 files. Section numbers are those of the SoundFont 2.04 specification.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "performance/fonts/formats.hpp"
#include "performance/fonts/limits.hpp"

namespace earshot::font {
namespace {

// The generators that the model holds elsewhere than in `Generators`.
constexpr std::size_t end_offset = 1, loop_start_offset = 2, loop_end_offset = 3,
                      end_offset_coarse = 12, instrument_id = 41, key_range = 43,
                      velocity_range = 44, loop_start_offset_coarse = 45,
                      loop_end_offset_coarse = 50, sample_id = 53, sample_modes = 54;

constexpr std::uint64_t set_of(std::initializer_list<std::size_t> numbers) {
  std::uint64_t set = 0;
  for (const std::size_t number : numbers) set |= std::uint64_t{1} << number;
  return set;
}
constexpr bool contains(std::uint64_t set, std::size_t number) {
  return number < generator_count && (set >> number & 1) != 0;
}

constexpr std::uint64_t unused = set_of({14, 18, 19, 20, 42, 49, 55});
constexpr std::uint64_t structural = set_of({instrument_id, key_range, velocity_range, sample_id});
constexpr std::uint64_t of_sample =
    set_of({end_offset, loop_start_offset, loop_end_offset, end_offset_coarse,
            loop_start_offset_coarse, loop_end_offset_coarse, sample_modes});
constexpr std::uint64_t in_model = ~(unused | structural | of_sample);
// Section 8.5 forbids a preset to set start offsets, a fixed key or velocity, an exclusive class or
// a root key.
constexpr std::uint64_t for_presets = in_model & ~set_of({0, 4, 46, 47, 57, 58});
constexpr std::uint64_t for_instruments = in_model | of_sample;

/// A run of a table's records.
struct Run {
  std::size_t begin = 0, end = 0;
};

/// One table of fixed-size records.
class Table {
 public:
  Table() = default;
  Table(Bytes bytes, std::size_t record_size)
      : bytes_{bytes.text().begin(), bytes.text().end()}, record_size_{record_size} {}

  [[nodiscard]] std::size_t size() const { return bytes_.size() / record_size_; }
  [[nodiscard]] Bytes operator[](std::size_t index) const {
    return Bytes{bytes_}.sub(index * record_size_, record_size_);
  }

  /// The records that belong to record `index` of `owners`, which holds their start at `field`.
  /// They end where the next owner's start, so a table needs no terminal record.
  [[nodiscard]] Run claim(const Table& owners, std::size_t index, std::size_t field) {
    const std::size_t begin = owners[index].little(field, 2);
    const std::size_t end = index + 1 < owners.size() ? owners[index + 1].little(field, 2) : size();
    const Run run{begin, std::max(begin, std::min(end, size()))};
    claimed_ += run.end - run.begin;
    return overclaimed() ? Run{} : run;
  }
  /// A wrong index or two make runs overlap. Many of them would make reading quadratic.
  [[nodiscard]] bool overclaimed() const { return claimed_ > 4 * size(); }

 private:
  std::vector<std::uint8_t> bytes_;
  std::size_t record_size_ = 1, claimed_ = 0;
};

/// Presets and instruments are laid out alike.
struct Level {
  Table headers{}, zones{}, modulators{}, generators{};
  std::size_t zone_field = 0;  // Where a header holds the index of its first zone.
  std::size_t target_generator = 0;
  std::uint64_t allowed = 0;
  Generators default_values{};
  ModulatorSet default_modulators{};
};

/// Applies a zone's generators, and returns whether it names a target.
bool read_generators(const Level& level, Run run, Zone& zone) {
  bool only_key_range = true;
  for (std::size_t index = run.begin; index < run.end; ++index) {
    const Bytes record = level.generators[index];
    const std::size_t number = record.little(0, 2);
    if (number == level.target_generator) {
      zone.target = record.little(2, 2);
      return true;
    }
    // Section 8.1.2 allows the ranges only at the start of a zone, and in this order.
    if (number == key_range && index == run.begin) {
      zone.lowest_key = static_cast<std::uint8_t>(record[2]);
      zone.highest_key = static_cast<std::uint8_t>(record[3]);
    } else if (number == velocity_range && only_key_range) {
      zone.lowest_velocity = static_cast<std::uint8_t>(record[2]);
      zone.highest_velocity = static_cast<std::uint8_t>(record[3]);
    } else if (contains(level.allowed, number)) {
      zone.generators.values[number] = static_cast<std::int16_t>(record.little(2, 2));
    }
    only_key_range = only_key_range && number == key_range;
  }
  return false;
}

/// The default modulator from velocity to cutoff jumps at velocity 64. FluidSynth silences it, even
/// where a font states it, and fonts are voiced to suit.
bool is_default_velocity_to_cutoff(const Modulator& modulator) {
  return modulator.destination == Generator::cutoff &&
         modulator.source == (source::velocity | source::falling) &&
         modulator.amount_source == (source::velocity | source::switched);
}

ModulatorSet with_modulators(ModulatorSet set, const Level& level, Run run) {
  constexpr std::uint32_t linear = 0, absolute = 2;
  for (std::size_t index = run.begin; index < run.end; ++index) {
    const Bytes record = level.modulators[index];
    const std::uint32_t destination = record.little(2, 2);
    const std::uint32_t transform = record.little(8, 2);
    // This also drops a modulator whose destination is another modulator.
    if (!contains(in_model, destination)) continue;
    if (transform != linear && transform != absolute) continue;
    const Modulator modulator{
        .source = static_cast<std::uint16_t>(record.little(0, 2)),
        .amount_source = static_cast<std::uint16_t>(record.little(6, 2)),
        .destination = static_cast<Generator>(destination),
        .absolute = transform == absolute,
        .amount = static_cast<float>(static_cast<std::int16_t>(record.little(4, 2)))};
    if (!is_default_velocity_to_cutoff(modulator)) set.set(modulator);
  }
  return set;
}

bool is_key(float value) { return value >= 0 && value <= 127; }

class Sf2Reader {
 public:
  Sf2Reader(ChunkReader& file, FontBuilder& font)
      : file_{file}, font_{font}, top_{file.children(file.root())} {}

  void read() {
    find_audio();
    load_tables();
    for (std::size_t index = 0; index < instruments_.headers.size(); ++index) {
      font_.add_instrument(
          read_zones(instruments_, index, [&](Zone& zone) { return attach_sample(zone); }));
    }
    for (std::size_t index = 0; index < presets_.headers.size(); ++index) read_preset(index);
    for (const Level* level : {&presets_, &instruments_}) {
      if (level->zones.overclaimed() || level->generators.overclaimed() ||
          level->modulators.overclaimed())
        font_.refuse({Errc::bad_bank, "it is damaged: many of its zones overlap in its tables"});
    }
  }

 private:
  void find_audio() {
    const Bytes version = file_.view(file_.children(top_["INFO"])["ifil"], 4);
    const std::pair number{version.little(0, 2), version.little(2, 2)};
    if (number.first == 1) {
      font_.refuse({Errc::bad_bank, "it is a SoundFont 1 file (.sbk); convert it to an .sf2 file"});
    }
    const ChunkList audio = file_.children(top_["sdta"]);
    audio_ = audio["smpl"].body;
    // Section 6.2 says to ignore low bytes in an older font, or if there is not one for each frame.
    const ByteRange low = audio["sm24"].body;
    const std::uint64_t frames = audio_.size() / 2;
    if (number >= std::pair{2U, 4U} && (low.size() == frames || low.size() == frames + frames % 2))
      low_bytes_ = low.begin;
  }

  void load_tables() {
    const ChunkList chunks = file_.children(top_["pdta"]);
    const auto load = [&](std::string_view name, std::size_t record_size, bool needed = true) {
      const Chunk chunk = chunks[name];
      if (chunk.cut_short || (needed && chunk.body.size() < record_size))
        font_.refuse(missing_chunk(top_, fmt::format("{} table", name)));
      if (chunk.body.size() / record_size > record_limit.most) font_.refuse(record_limit.error());
      return font_.refused() ? Table{} : Table{file_.view(chunk), record_size};
    };
    presets_ = {.headers = load("phdr", 38),
                .zones = load("pbag", 4),
                .modulators = load("pmod", 10, /*needed=*/false),
                .generators = load("pgen", 4),
                .zone_field = 24,
                .target_generator = instrument_id,
                .allowed = for_presets};
    instruments_ = {.headers = load("inst", 22),
                    .zones = load("ibag", 4),
                    .modulators = load("imod", 10, /*needed=*/false),
                    .generators = load("igen", 4),
                    .zone_field = 20,
                    .target_generator = sample_id,
                    .allowed = for_instruments,
                    .default_values = default_generators(),
                    .default_modulators = ModulatorSet::defaults()};
    samples_ = load("shdr", 46);
  }

  /// `attach` completes a zone from its target, and returns false if the target is of no use.
  template <class Attach>
  std::vector<Zone> read_zones(Level& level, std::size_t header, const Attach& attach) {
    const Run run = level.zones.claim(level.headers, header, level.zone_field);
    Zone global{.generators = level.default_values};
    ModulatorSet global_modulators = level.default_modulators;
    std::optional<std::uint32_t> global_list;
    std::vector<Zone> zones;
    for (std::size_t index = run.begin; index < run.end && !font_.refused(); ++index) {
      Zone zone = global;
      const Run own = level.modulators.claim(level.zones, index, 2);
      if (!read_generators(level, level.generators.claim(level.zones, index, 0), zone)) {
        // Only the first zone can be the global one.
        if (index != run.begin) continue;
        global = zone;
        global_modulators = with_modulators(global_modulators, level, own);
        continue;
      }
      if (!attach(zone)) continue;
      if (own.begin != own.end) {
        zone.modulators = font_.add_modulators(with_modulators(global_modulators, level, own));
      } else {
        if (!global_list) global_list = font_.add_modulators(global_modulators);
        zone.modulators = *global_list;
      }
      // Creative's hardware applies 0.4 of the stated attenuation, and fonts are voiced to suit.
      zone.generators[Generator::attenuation] *= 0.4F;
      if (zones.empty()) zones.reserve(run.end - index);
      font_.add_zone(zones, zone);
    }
    return zones;
  }

  void read_preset(std::size_t index) {
    const Bytes header = presets_.headers[index];
    const bool is_last = index + 1 == presets_.headers.size();
    if (is_last && header.has(0, {"EOP\0", 4})) return;
    std::vector<Zone> zones = read_zones(presets_, index, [&](const Zone& zone) {
      return zone.target < instruments_.headers.size();
    });
    // The terminal record may have any name, or be absent.
    if (is_last && zones.empty()) return;
    font_.add_preset(static_cast<int>(header.little(22, 2)), static_cast<int>(header.little(20, 2)),
                     std::move(zones));
  }

  /// The audio that a sample's header describes, before any zone's offsets.
  [[nodiscard]] std::optional<Sample> read_sample_header(Bytes header) const {
    constexpr std::uint32_t compressed = 0x10, in_rom = 0x8000;
    const std::uint32_t type = header.little(44, 2);
    const std::uint32_t rate = header.little(36, 4);
    // The bounds of a compressed sample count bytes, and its loop counts from its own start.
    const bool is_pcm = (type & compressed) == 0;
    const std::uint64_t unit = is_pcm ? 2 : 1;
    const std::uint64_t available = audio_.size() / unit;
    const std::uint64_t start = header.little(20, 4);
    const std::uint64_t end = std::min<std::uint64_t>(header.little(24, 4), available);
    if ((type & in_rom) != 0 || start >= end || !is_playable_rate(rate)) return {};

    Sample sample{.encoding = is_pcm ? Encoding::pcm16 : Encoding::vorbis,
                  .offset = audio_.begin + start * unit,
                  .bytes = (end - start) * unit,
                  .low_bytes_offset = is_pcm && low_bytes_ != 0 ? low_bytes_ + start : 0,
                  .rate = static_cast<int>(rate),
                  .loop_start = std::min(header.little(28, 4), header.little(32, 4)),
                  .loop_end = std::max(header.little(28, 4), header.little(32, 4))};
    if (!is_pcm) return sample;
    // As in FluidSynth, a point before the sample or past all the audio moves to the sample's edge.
    const auto within = [&](std::uint64_t point, std::uint64_t edge) {
      return static_cast<std::int64_t>((point < start || point > available ? edge : point) - start);
    };
    sample.loop_start = within(sample.loop_start, start);
    sample.loop_end = within(sample.loop_end, end);
    return sample;
  }

  bool attach_sample(Zone& zone) {
    const Bytes header = samples_[zone.target];
    auto sample = zone.target < samples_.size() ? read_sample_header(header) : std::nullopt;
    if (!sample) return false;

    Generators& values = zone.generators;
    const auto take = [&](std::size_t number) {
      return static_cast<std::int64_t>(std::exchange(values.values[number], 0.0F));
    };
    constexpr std::int64_t coarse = 32'768;
    sample->frames_cut =
        std::max<std::int64_t>(-take(end_offset) - coarse * take(end_offset_coarse), 0);
    sample->loop_start += take(loop_start_offset) + coarse * take(loop_start_offset_coarse);
    sample->loop_end += take(loop_end_offset) + coarse * take(loop_end_offset_coarse);
    constexpr std::array modes{Looping::never, Looping::always, Looping::never,
                               Looping::until_release};
    sample->looping = modes[take(sample_modes) & 3];
    zone.target = font_.add_sample(*sample);

    using enum Generator;
    const auto own_key = static_cast<float>(header[40]);
    if (!is_key(values[root_key])) values[root_key] = is_key(own_key) ? own_key : 60;
    values[fine_tune] += static_cast<float>(static_cast<std::int8_t>(header[41]));
    for (const Generator fixed : {fixed_key, fixed_velocity}) {
      if (!is_key(values[fixed])) values[fixed] = -1;
    }
    return true;
  }

  ChunkReader& file_;
  FontBuilder& font_;
  ChunkList top_;
  ByteRange audio_;
  std::uint64_t low_bytes_ = 0;
  Level presets_, instruments_;
  Table samples_;
};

}  // namespace

void read_sf2(ChunkReader& file, FontBuilder& font) { Sf2Reader{file, font}.read(); }

}  // namespace earshot::font
