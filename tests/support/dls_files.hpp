#pragma once

// Writes small DLS files in memory.
//
//     const Blob file = dls({.waves = {dls_wave(sine(440, 0.1))}});

#include "support/font_files.hpp"

namespace earshot::test {

/// A connection, with the specification's numbers. `scale` is in cents, centibels or thousandths.
struct DlsConnection {
  int source = 0, control = 0, destination = 0;
  double scale = 0;
  int transform = 0;
};

/// `before` holds any chunks that come first, such as a condition.
inline Blob dls_articulation(const std::vector<DlsConnection>& connections, int level = 1,
                             const Blob& before = {}) {
  Blob body = little(8) + little(connections.size());
  for (const DlsConnection& each : connections) {
    body += little(each.source, 2) + little(each.control, 2) + little(each.destination, 2) +
            little(each.transform, 2) + little(std::llround(each.scale * 65'536));
  }
  return list_chunk(level == 1 ? "lart" : "lar2",
                    before + chunk(level == 1 ? "art1" : "art2", body));
}

struct DlsPlayback {
  int root_key = 60, cents = 0, gain = 0;  ///< The gain is in centibels.
  int loop_start = 0, loop_length = 0, loop_type = 0;
};

inline Blob dls_playback(const DlsPlayback& playback) {
  const Blob loop = little(1) + little(16) + little(playback.loop_type) +
                    little(playback.loop_start) + little(playback.loop_length);
  return chunk("wsmp", little(20) + little(playback.root_key, 2) + little(playback.cents, 2) +
                           little(std::int64_t{playback.gain} * 65'536) + little(0) +
                           (playback.loop_length > 0 ? loop : little(0)));
}

struct DlsFormat {
  int bits = 16, channels = 1, rate = 48'000;
};

/// The chunks of one wave. `more` may be a `dls_playback`.
inline Blob dls_wave(View interleaved, const Blob& more = {}, DlsFormat format = {}) {
  Blob data;
  for (const float sample : interleaved)
    data += little(quantised(sample, format.bits) + (format.bits == 8 ? 128 : 0), format.bits / 8);
  return format_chunk(1, format.channels, format.rate, format.bits) + more + chunk("data", data);
}

struct DlsRegion {
  int lowest_key = 0, highest_key = 127, lowest_velocity = 0, highest_velocity = 127;
  int key_group = 0;
  int wave = 0;
  int speaker = 0;  ///< If not 0, the mask of the one speaker that the wave is linked to.
  int level = 1;
  Blob more{};  ///< A playback, articulations or a condition.
};

struct DlsInstrument {
  static constexpr std::uint32_t drums = 0x8000'0000;

  std::uint32_t bank = 0;  ///< Controller 32 is in the lowest byte, and controller 0 in the next.
  int program = 0;
  std::vector<DlsRegion> regions = std::vector<DlsRegion>(1);
  Blob more{};  ///< Articulations.
};

/// By default, program 0 plays the first wave on every key.
struct DlsFont {
  std::vector<Blob> waves{};
  std::vector<DlsInstrument> instruments = std::vector<DlsInstrument>(1);
};

inline Blob dls_region(const DlsRegion& region) {
  const Blob header = little(region.lowest_key, 2) + little(region.highest_key, 2) +
                      little(region.lowest_velocity, 2) + little(region.highest_velocity, 2) +
                      little(0, 2) + little(region.key_group, 2);
  const Blob link = little(region.speaker != 0 ? 2 : 0) + little(std::max(region.speaker, 1)) +
                    little(region.wave);
  return list_chunk(region.level == 1 ? "rgn " : "rgn2",
                    chunk("rgnh", header) + region.more + chunk("wlnk", link));
}

inline Blob dls(const DlsFont& font) {
  Blob instruments;
  for (const DlsInstrument& each : font.instruments) {
    Blob regions;
    for (const DlsRegion& region : each.regions) regions += dls_region(region);
    const Blob header = little(each.regions.size()) + little(each.bank) + little(each.program);
    instruments +=
        list_chunk("ins ", chunk("insh", header) + list_chunk("lrgn", regions) + each.more);
  }
  Blob table = little(8) + little(font.waves.size());
  Blob pool;
  for (const Blob& wave : font.waves) {
    table += little(pool.size());
    pool += list_chunk("wave", wave);
  }
  return chunk("RIFF", "DLS " + chunk("colh", little(font.instruments.size())) +
                           list_chunk("lins", instruments) + chunk("ptbl", table) +
                           list_chunk("wvpl", pool));
}

}  // namespace earshot::test
