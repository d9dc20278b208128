// DLS files, of levels 1 and 2.

#include <algorithm>
#include <map>
#include <optional>

#include "performance/fonts/dls_articulation.hpp"
#include "performance/fonts/dls_condition.hpp"
#include "performance/fonts/formats.hpp"

namespace earshot::font {
namespace {

/// What a `wsmp` chunk says. A region's chunk replaces its wave's.
struct Playback {
  float root_key = 60, fine_tune = 0, attenuation = 0;
  Looping looping = Looping::never;
  std::int64_t loop_start = 0, loop_end = 0;
};

struct Wave {
  Sample sample;
  Playback playback;
};

struct Articulation {
  Generators generators;
  std::uint32_t modulators = 0;
};

struct Instrument {
  int bank = 0, program = 0;
  /// Whether its two bank numbers do not fit the model's one, so that any other comes first.
  bool is_stand_in = false;
  std::uint32_t index = 0;
};

/// Numbers the bank as songs do: by controller 0, or by controller 32 in General MIDI 2's bank.
Instrument read_instrument_header(Bytes header) {
  constexpr int drums = 120, melodic = 121;
  const auto coarse = static_cast<int>(header[5] & 0x7f);
  const auto fine = static_cast<int>(header[4] & 0x7f);
  const auto program = static_cast<int>(header[8] & 0x7f);
  if ((header[7] & 0x80) != 0 || coarse == drums)
    return {Font::drum_bank, program, fine != 0 || (coarse != 0 && coarse != drums)};
  if (coarse == melodic) return {fine, program};
  return {coarse == 0 ? fine : coarse, program, fine != 0};
}

class DlsReader {
 public:
  DlsReader(ChunkReader& file, FontBuilder& font) : file_{file}, font_{font} {}

  void read() {
    const ChunkList top = file_.children(file_.root());
    for (const auto& [name, what] : {std::pair{"lins", "instruments"}, {"wvpl", "samples"}}) {
      if (top[name].body.size() == 0 || top[name].cut_short)
        return font_.refuse(missing_chunk(top, what));
    }
    if (!applies(top))
      return font_.refuse({Errc::bad_bank, "it says that it is only for another synthesizer"});
    read_waves(top["wvpl"], top["ptbl"]);

    std::vector<Instrument> instruments;
    for (const Chunk& chunk : file_.children(top["lins"]).chunks) {
      if (!chunk.is("ins ") || font_.refused()) continue;
      if (const auto instrument = read_instrument(chunk)) instruments.push_back(*instrument);
    }
    std::ranges::sort(instruments, {}, [](const Instrument& each) {
      return std::pair{each.is_stand_in, each.index};
    });
    const std::uint32_t no_modulators = font_.add_modulators({});
    for (const Instrument& each : instruments) {
      std::vector<Zone> zones;
      font_.add_zone(zones, {.target = each.index, .generators = {}, .modulators = no_modulators});
      font_.add_preset(each.bank, each.program, std::move(zones));
    }
  }

 private:
  [[nodiscard]] bool applies(const ChunkList& list) {
    const Chunk condition = list["cdl "];
    return condition.body.size() == 0 || dls_condition_holds(file_.view(condition));
  }

  [[nodiscard]] std::optional<Playback> read_playback(const Chunk& chunk) {
    const Bytes bytes = file_.view(chunk, 1024);
    if (bytes.size() < 20) return std::nullopt;
    const std::uint32_t key = bytes.little(4, 2);
    Playback playback{
        .root_key = static_cast<float>(key <= 127 ? key : 60),
        .fine_tune = static_cast<float>(static_cast<std::int16_t>(bytes.little(6, 2))),
        .attenuation = static_cast<float>(static_cast<std::int32_t>(bytes.little(8, 4))) / -65'536};
    // Some writers count the loop in the size of the header.
    const std::size_t stated = bytes.little(0, 4);
    const Bytes loop = bytes.sub(stated >= 20 && stated < bytes.size() ? stated : 20);
    if (bytes.little(16, 4) > 0 && loop.size() >= 16) {
      playback.looping = loop.little(4, 4) == 0 ? Looping::always : Looping::until_release;
      playback.loop_start = loop.little(8, 4);
      playback.loop_end = playback.loop_start + loop.little(12, 4);
    }
    return playback;
  }

  [[nodiscard]] std::optional<Wave> read_wave(const Chunk& list) {
    const ChunkList chunks = file_.children(list);
    const Bytes format = file_.view(chunks["fmt "], 16);
    const std::uint32_t channels = format.little(2, 2);
    const std::uint32_t rate = format.little(4, 4);
    const std::uint32_t bits = format.little(14, 2);
    const bool is_pcm = format.little(0, 2) == 1 && (bits == 8 || bits == 16 || bits == 24);
    if (chunks["data"].body.size() == 0 || channels < 1 || channels > 2 || !is_playable_rate(rate))
      return std::nullopt;
    const ByteRange audio = is_pcm ? chunks["data"].body : ByteRange{list.header, list.body.end};
    return Wave{.sample = {.encoding = !is_pcm      ? Encoding::wave_list
                                       : bits == 8  ? Encoding::pcm8
                                       : bits == 16 ? Encoding::pcm16
                                                    : Encoding::pcm24,
                           .offset = audio.begin,
                           .bytes = audio.size(),
                           .channels = static_cast<int>(channels),
                           .rate = static_cast<int>(rate)},
                .playback = read_playback(chunks["wsmp"]).value_or(Playback{})};
  }

  /// Each wave is read once and in order, however often the table names it.
  void read_waves(const Chunk& pool, const Chunk& table) {
    std::vector<std::uint64_t> offsets;
    for (const Chunk& chunk : file_.children(pool).chunks) {
      if (!chunk.is("wave")) continue;
      offsets.push_back(chunk.header - pool.body.begin);
      if (const auto wave = read_wave(chunk)) waves_.emplace(offsets.back(), *wave);
    }
    const Bytes bytes = file_.view(table);
    const Bytes entries = bytes.sub(bytes.little(0, 4));
    cues_.resize(std::min<std::size_t>(bytes.little(4, 4), entries.size() / 4));
    for (std::size_t index = 0; index < cues_.size(); ++index) {
      cues_[index] = entries.little(4 * index, 4);
      // Writers miscount padding. A table with an entry for each wave nearly always keeps their
      // order.
      if (cues_.size() == offsets.size() && !std::ranges::binary_search(offsets, cues_[index]))
        cues_[index] = offsets[index];
    }
    if (cues_.empty()) cues_ = offsets;
  }

  /// A file may hold an articulation for each level, and then level 2's is the one to use.
  [[nodiscard]] std::optional<Articulation> read_articulation(const ChunkList& owner) {
    for (const char* const name : {"lar2", "lart"}) {
      std::optional<DlsArticulation> found;
      for (const Chunk& list : owner.chunks) {
        if (!list.is(name)) continue;
        const ChunkList parts = file_.children(list);
        if (!applies(parts)) continue;
        for (const Chunk& part : parts.chunks) {
          if (!part.is("art1") && !part.is("art2")) continue;
          if (!found) found.emplace();
          found->read(file_.view(part), part.is("art1"));
        }
      }
      if (found) return add_articulation(*found);
    }
    return std::nullopt;
  }

  [[nodiscard]] Articulation add_articulation(const DlsArticulation& articulation) {
    return {articulation.generators(), font_.add_modulators(articulation.modulators())};
  }

  [[nodiscard]] std::optional<Instrument> read_instrument(const Chunk& list) {
    const ChunkList chunks = file_.children(list);
    if (chunks["insh"].body.size() < 12 || !applies(chunks)) return std::nullopt;
    Instrument instrument = read_instrument_header(file_.view(chunks["insh"], 12));
    const auto own = read_articulation(chunks);
    const Articulation articulation = own ? *own : add_articulation({});
    std::vector<Zone> zones;
    for (const Chunk& chunk : file_.children(chunks["lrgn"]).chunks) {
      if (chunk.is("rgn ") || chunk.is("rgn2")) read_region(chunk, articulation, zones);
    }
    instrument.index = font_.add_instrument(std::move(zones));
    return instrument;
  }

  [[nodiscard]] static Zone zone_of(Bytes header, const Articulation& articulation) {
    const auto bound = [&](std::size_t at) {
      return static_cast<std::uint8_t>(std::min(header.little(at, 2), 255U));
    };
    // Level 1 has no ranges of velocity, and its files may leave them as zeros.
    const bool any_velocity = header.little(4, 4) == 0;
    Zone zone{.lowest_key = bound(0),
              .highest_key = bound(2),
              .lowest_velocity = bound(4),
              .highest_velocity = any_velocity ? std::uint8_t{127} : bound(6),
              .generators = articulation.generators,
              .modulators = articulation.modulators};
    zone.generators[Generator::exclusive_class] = static_cast<float>(header.little(10, 2));
    return zone;
  }

  void read_region(const Chunk& list, const Articulation& inherited, std::vector<Zone>& zones) {
    const ChunkList chunks = file_.children(list);
    if (chunks["rgnh"].body.size() < 8 || !applies(chunks)) return;
    const Bytes link = file_.view(chunks["wlnk"], 12);
    const std::uint32_t cue = link.little(8, 4);
    const auto wave =
        link.size() == 12 && cue < cues_.size() ? waves_.find(cues_[cue]) : waves_.end();
    if (wave == waves_.end()) return;
    // A mono wave may be linked to one speaker, as one of a set.
    constexpr std::uint32_t multichannel = 2, left = 1, right = 2;
    const std::uint32_t speaker = (link[0] & multichannel) != 0 ? link.little(4, 4) : 0;

    // A region's own articulation replaces all of its instrument's.
    const Articulation articulation = read_articulation(chunks).value_or(inherited);
    const Playback playback = read_playback(chunks["wsmp"]).value_or(wave->second.playback);
    Zone zone = zone_of(file_.view(chunks["rgnh"], 12), articulation);
    zone.generators[Generator::root_key] = playback.root_key;
    zone.generators[Generator::fine_tune] += playback.fine_tune;
    zone.generators[Generator::attenuation] += playback.attenuation;
    if (speaker == left || speaker == right)
      zone.generators[Generator::pan] = speaker == left ? -500 : 500;

    Sample sample = wave->second.sample;
    sample.looping = playback.looping;
    sample.loop_start = playback.loop_start;
    sample.loop_end = playback.loop_end;
    for (; sample.channel < sample.channels; ++sample.channel) {
      if (sample.channels == 2) zone.generators[Generator::pan] = sample.channel == 0 ? -500 : 500;
      zone.target = font_.add_sample(sample);
      font_.add_zone(zones, zone);
    }
  }

  ChunkReader& file_;
  FontBuilder& font_;
  std::map<std::uint64_t, Wave> waves_;  // By offset in the pool.
  std::vector<std::uint64_t> cues_;      // The offsets, by the number that a region uses.
};

}  // namespace

void read_dls(ChunkReader& file, FontBuilder& font) { DlsReader{file, font}.read(); }

}  // namespace earshot::font
