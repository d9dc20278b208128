// The functions of mix.h that need no client, and so are in the server's library too.

#include "earshot/mix.hpp"
#include "earshot/speakers.hpp"
#include "struct_size.hpp"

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

earshot_status earshot_insert_init(earshot_insert* insert, int32_t kind) {
  return store_result(insert, "insert", [&] {
    const inserts::Equaliser equaliser;
    const inserts::Compressor compressor;
    return earshot_insert{
        .kind = kind,
        .hertz = kind == EARSHOT_HIGH_PASS ? inserts::HighPass{}.hertz : inserts::LowPass{}.hertz,
        .low_hertz = equaliser.low_hertz,
        .middle_hertz = equaliser.middle_hertz,
        .high_hertz = equaliser.high_hertz,
        .middle_q = equaliser.middle_q,
        .threshold_db = compressor.threshold_db,
        .ratio = compressor.ratio,
        .attack = compressor.attack.count(),
        .release = compressor.release.count()};
  });
}

earshot_status earshot_ducking_init(earshot_ducking* ducking, uint8_t under) {
  return store_result(ducking, "ducking", [&] {
    const Ducking usual;
    return earshot_ducking{under, usual.volume, usual.threshold_db, usual.attack.count(),
                           usual.release.count()};
  });
}

earshot_status earshot_bus_init(earshot_bus_setup* setup, uint8_t bus) {
  return store_result(setup, "setup", [&] {
    return earshot_bus_setup{.bus = bus,
                             .parent = EARSHOT_BUS_MASTER,
                             .volume = 1,
                             .pauses_with_parent = -1,
                             .player_volume = -1,
                             .reverb = -1,
                             .in_world = -1};
  });
}

earshot_status earshot_snapshot_change_init(earshot_snapshot_change* change, uint8_t bus) {
  return store_result(change, "change", [&] {
    const MixSnapshot::Change usual;
    return earshot_snapshot_change{bus, usual.volume, usual.low_pass, usual.high_pass};
  });
}

earshot_status earshot_mix_init(earshot_mix_setup* setup) {
  return store_result(setup, "setup", [] {
    return earshot_mix_setup{.dialogue_lead_db = MixSetup{}.dialogue_lead_db.value_or(-1)};
  });
}

earshot_status earshot_preferences_init(earshot_preferences* preferences) {
  return store_result(preferences, "preferences", [] {
    constexpr earshot_level full{true, 1};
    return earshot_preferences{
        .master = full, .music = full, .effects = full, .performances = full, .dialogue = full};
  });
}
