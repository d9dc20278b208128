// How near songs come to FluidSynth's, and how loud they are.

#include <ebur128.h>
#include <fmt/format.h>

#include "mixer/dsp/limiter.hpp"
#include "oracles/likeness.hpp"
#include "song_peer.hpp"
#include "support/signal.hpp"

namespace earshot::bench {
namespace {

/// One figure for each song.
struct Figures {
  std::vector<std::pair<double, std::string>> all;

  void print(std::string_view what, double median_target, double worst_target) {
    std::ranges::sort(all);
    const double median = all[all.size() / 2].first;
    fmt::print("  {:<32}median {:.2f}, worst {:.2f}  {}\n", what, median, all.back().first,
               verdict(median <= median_target && all.back().first <= worst_target));
    std::string over;
    for (const auto& [figure, name] : all)
      over += figure > worst_target ? fmt::format(" {} {:.2f}", name, figure) : "";
    if (!over.empty()) fmt::print("    over {}:{}\n", worst_target, over);
  }
};

std::vector<MidiFile> all_songs() {
  std::vector<MidiFile> songs = openmsx_songs();
  if (const char* const vectors = std::getenv("EARSHOT_VECTORS"))
    std::ranges::move(songs_in(std::filesystem::path{vectors} / "midi"), std::back_inserter(songs));
  return songs;
}

struct Loudness {
  double lufs = 0, peak = 0;
};

/// With no limiter, so that the peak shows whether one would have worked.
Loudness loudness_of(const std::filesystem::path& font, const MidiFile& file) {
  ClientOptions options = song_client_options(font);
  options.limiter = false;
  Client client = Client::create(options).value();
  const auto destroy = [](ebur128_state* state) { ebur128_destroy(&state); };
  const std::unique_ptr<ebur128_state, decltype(destroy)> meter{
      ebur128_init(2, rate, EBUR128_MODE_I)};
  Loudness loudness;
  std::array<float, 2 * std::size_t{block}> samples{};
  for (const SongId id = client.songs().play(file.song).value(); client.songs().position(id);) {
    client.update();
    client.render(samples);
    ebur128_add_frames_float(meter.get(), samples.data(), block);
    loudness.peak = std::max(loudness.peak, test::peak(samples));
  }
  ebur128_loudness_global(meter.get(), &loudness.lufs);
  return loudness;
}

}  // namespace

void bench_likeness() {
  const std::vector<MidiFile> songs = all_songs();
  for (const auto& font : soundfonts) {
    Figures distances;
    Figures in_step;
    Figures correlations;
    for (const MidiFile& file : songs) {
      if (!test::fluidsynths_fault(file.name).empty()) continue;
      const auto likeness = test::compare_with_fluidsynth(font, file.bytes);
      if (!likeness) continue;
      distances.all.emplace_back(likeness->distance, file.name);
      in_step.all.emplace_back(likeness->distance_in_step, file.name);
      correlations.all.emplace_back(likeness->correlation_gap, file.name);
    }
    fmt::print("\n{} songs against FluidSynth, on {}\n", distances.all.size(),
               font.stem().string());
    distances.print("mel distance, in dB", 0.5, 1);
    in_step.print("the same, with its timing", 0.5, 1);
    correlations.print("left-right correlation", 0.1, 0.1);
  }
}

void bench_loudness() {
  // The rest are test files, with a few notes or a scale.
  constexpr std::size_t fewest_notes = 500;
  const std::vector<MidiFile> songs = all_songs();
  for (const auto& font : soundfonts) {
    std::vector<double> levels;
    double peak = 0;
    int limited = 0;
    for (const MidiFile& file : songs) {
      if (file.song->note_count() < fewest_notes) continue;
      const Loudness loudness = loudness_of(font, file);
      levels.push_back(loudness.lufs);
      peak = std::max(peak, loudness.peak);
      limited += loudness.peak > Limiter::ceiling ? 1 : 0;
    }
    std::ranges::sort(levels);
    const auto near =
        std::ranges::count_if(levels, [](double lufs) { return std::abs(lufs + 18) <= 4; });
    fmt::print("\nLoudness of {} songs on {}\n", levels.size(), font.stem().string());
    fmt::print("  from {:.1f} to {:.1f} LUFS, median {:.1f}; {} within 4 LU of -18  {}\n",
               levels.front(), levels.back(), levels[levels.size() / 2], near,
               verdict(10 * near >= 9 * std::ssize(levels)));
    fmt::print("  highest peak {:+.1f} dB; {} would be limited  {}\n", test::decibels(peak),
               limited, verdict(10 * std::ptrdiff_t{limited} <= std::ssize(levels)));
  }
}

}  // namespace earshot::bench
