// The functions of mix.h that need no client, and so are in the server's library too.

#include "boundary.hpp"
#include "earshot/mix.hpp"
#include "earshot/speakers.hpp"

using namespace earshot;
using namespace earshot::c;

int earshot_channel_count(int speakers) {
  return answer_or(
      0, [&] { return channel_count(choice(speakers, Speakers::surround_7_1, "speakers")); });
}

earshot_status earshot_speakers_named(const char* name, int* speakers) {
  return attempt([&] {
    int& found = cleared(speakers, "speakers");
    const auto named = speakers_named(text(name, "name"));
    if (!named)
      throw std::invalid_argument{"the speakers are stereo, headphones, mono, 5.1 or 7.1"};
    found = static_cast<int>(*named);
  });
}

earshot_insert earshot_insert_defaults(int kind) {
  const inserts::Equaliser equaliser;
  const inserts::Compressor compressor;
  return {.kind = kind,
          .hertz = kind == EARSHOT_HIGH_PASS ? inserts::HighPass{}.hertz : inserts::LowPass{}.hertz,
          .low_hertz = equaliser.low_hertz,
          .middle_hertz = equaliser.middle_hertz,
          .high_hertz = equaliser.high_hertz,
          .middle_q = equaliser.middle_q,
          .threshold_db = compressor.threshold_db,
          .ratio = compressor.ratio,
          .attack = compressor.attack.count(),
          .release = compressor.release.count()};
}

earshot_ducking earshot_ducking_defaults(uint8_t under) {
  const Ducking usual;
  return {under, usual.volume, usual.threshold_db, usual.attack.count(), usual.release.count()};
}

earshot_bus_setup earshot_bus_defaults(uint8_t bus) {
  return {.bus = bus,
          .parent = EARSHOT_BUS_MASTER,
          .volume = 1,
          .pauses_with_parent = -1,
          .player_volume = -1,
          .reverb = -1,
          .in_world = -1};
}

earshot_snapshot_change earshot_snapshot_change_defaults(uint8_t bus) {
  const MixSnapshot::Change usual;
  return {bus, usual.volume, usual.low_pass, usual.high_pass};
}

earshot_mix_setup earshot_mix_defaults() {
  return {.dialogue_lead_db = MixSetup{}.dialogue_lead_db.value_or(-1)};
}

earshot_preferences earshot_preferences_defaults() {
  constexpr earshot_level full{true, 1};
  return {.master = full, .music = full, .effects = full, .performances = full, .dialogue = full};
}
