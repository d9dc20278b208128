#include "api/client/options.hpp"

#include <fmt/format.h>

#include "performance/sampler/sampler.hpp"

namespace earshot {

namespace {

MixSetup combine(MixSetup mix, const MixSetup& defined) {
  for (const BusSetup& bus : defined.buses) {
    const auto same = std::ranges::find(mix.buses, bus.bus, &BusSetup::bus);
    BusSetup& combined = same != mix.buses.end() ? *same : mix.buses.emplace_back();
    const std::vector<BusInsert> hosts = std::exchange(combined, bus).inserts;
    // A file cannot describe the host's own processors, so they stay.
    std::ranges::copy_if(hosts, std::back_inserter(combined.inserts), [](const BusInsert& insert) {
      return std::holds_alternative<inserts::Processor>(insert);
    });
  }
  for (const MixSnapshot& snapshot : defined.snapshots) {
    std::erase_if(mix.snapshots,
                  [&](const MixSnapshot& each) { return each.name == snapshot.name; });
    mix.snapshots.push_back(snapshot);
  }
  if (defined.dialogue_lead_db != MixSetup{}.dialogue_lead_db)
    mix.dialogue_lead_db = defined.dialogue_lead_db;
  return mix;
}

}  // namespace

Result<void> check(const ClientOptions& options) {
  using namespace std::chrono_literals;
  const PlaybackRules& rules = options.rules;
  const auto refuse = [](std::string_view why) { return fail(Errc::bad_argument, why); };
  // `Stealing::soonest_to_end` searches all voices for each new sound, so it allows fewer.
  const int most_voices =
      rules.stealing == Stealing::soonest_to_end ? 256 : PlaybackRules::most_voices;
  if (options.rate < 8'000 || options.rate > 384'000)
    return refuse("ClientOptions::rate must be from 8,000 to 384,000");
  if (rules.voices < 1 || rules.voices > most_voices || rules.voices_per_sound < 1) {
    return refuse(
        fmt::format("PlaybackRules::voices must be from 1 to {}, and voices_per_sound at least 1",
                    most_voices));
  }
  if (rules.note_voices < 1 || rules.note_voices > PlaybackRules::most_voices)
    return refuse("PlaybackRules::note_voices must be from 1 to 16,384");
  if (options.buffer && (*options.buffer < 0s || *options.buffer > 10s))
    return refuse("ClientOptions::buffer must be from 0 to 10 s");
  if (rules.patience < 0s || rules.patience > 250ms)
    return refuse("PlaybackRules::patience must be from 0 to 250 ms");
  for (const float strength : {rules.doppler, rules.air_absorption, rules.travel_time}) {
    if (!(strength >= 0 && strength <= 10))
      return refuse("PlaybackRules::doppler, air_absorption and travel_time must be from 0 to 10");
  }
  if (rules.music_crossfade < 0s || rules.music_crossfade > 30s)
    return refuse("PlaybackRules::music_crossfade must be from 0 to 30 s");
  if (!(rules.ducked_volume >= 0 && rules.ducked_volume <= 1) ||
      rules.duck_music_under == Bus::soundtrack) {
    return refuse(
        "PlaybackRules::ducked_volume must be from 0 to 1, and music cannot duck under itself");
  }
  if (!is_known(options.speakers)) return refuse("ClientOptions::speakers is not a layout");
  return options.hrtf ? check_hrtf(*options.hrtf) : Result<void>{};
}

MixerOptions mixer_options(const ClientOptions& options) {
  constexpr int virtual_voices = 32'768;
  const PlaybackRules& rules = options.rules;
  return {.rate = options.rate,
          .most_mixed = rules.voices,
          .most_voices = rules.voices + virtual_voices,
          .limiter = options.limiter,
          .curve = rules.curve,
          .pan = rules.pan,
          .stealing = rules.stealing,
          .doppler = rules.doppler,
          .air_absorption = rules.air_absorption,
          .hrtf = options.hrtf,
          .most_note_voices = Sampler::mixer_voices(rules.note_voices)};
}

Result<Definitions> load_definitions(const ClientOptions& options) {
  if (options.definitions.empty()) return Definitions{};
  return Definitions::load(options.mounts, options.definitions);
}

Result<BusTree> bus_tree(const ClientOptions& options, const Definitions& definitions) {
  const PlaybackRules& rules = options.rules;
  Result<BusTree> tree =
      BusTree::from(combine(options.mix, definitions.mix()), rules.reverberant_buses);
  if (tree && rules.duck_music_under && index_of(*rules.duck_music_under)) {
    tree->nodes[static_cast<int>(Bus::soundtrack)].setup.ducking.push_back(
        {.under = *rules.duck_music_under, .volume = rules.ducked_volume});
    // The game has said how far its music goes down under dialogue.
    tree->music_yields_to_dialogue = rules.duck_music_under != Bus::dialogue;
    if (rules.duck_music_under == Bus::performance) tree->giving_way.reset();
  }
  return tree;
}

}  // namespace earshot
