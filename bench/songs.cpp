// What songs cost, beside FluidSynth.

#include <fstream>
#include <thread>

#include "process.hpp"
#include "race.hpp"
#include "song_peer.hpp"
#include "support/signal.hpp"

namespace earshot::bench {
namespace {

using Path = std::filesystem::path;

constexpr double first_sound = 1e-4;

double target_ratio() { return is_held_to_avx2() ? 5 : 8; }

std::string path_of(std::string_view song) { return openmsx / fmt::format("{}.mid", song); }

void compare_renders(const Path& font, const std::vector<MidiFile>& songs, const Scratch& scratch) {
  fmt::print("  One song to a float WAV, whole process, best of 2: processor (wall) seconds\n");
  const std::string out = scratch.path / "out.wav";
  const std::string preload = is_held_to_avx2() ? "LD_PRELOAD=" EARSHOT_HOLD_TO_AVX2 : "--";
  std::vector<double> ratios;
  for (std::size_t index = 0; index < songs.size(); index += 5) {
    const std::string song = path_of(songs[index].name);
    Process::Cost ours{1e9, 1e9};
    Process::Cost theirs = ours;
    const auto run = [&](Process::Cost& best, std::vector<std::string> words) {
      std::filesystem::remove(out);
      const Process::Cost cost = Process{std::move(words)}.wait();
      best = {std::min(best.processor_seconds, cost.processor_seconds),
              std::min(best.wall_seconds, cost.wall_seconds)};
      return static_cast<double>(std::filesystem::file_size(out));
    };
    // FluidSynth gets the better of its two ways to load.
    for (const char* loading :
         {"synth.dynamic-sample-loading=0", "synth.dynamic-sample-loading=1"}) {
      const double size = run(ours, {"env", preload, EARSHOT_COMMAND, "render", song, "--dry",
                                     "--bank", font, "-o", out});
      const double their_size =
          run(theirs, {"env", "fluidsynth", "-q", "-ni", "-R0", "-C0", "-r48000", "-o", loading,
                       "-O", "float", "-F", out, font, song});
      require(size > 0.9 * their_size, "the render is too short");
    }
    ratios.push_back(theirs.processor_seconds / ours.processor_seconds);
    fmt::print("    {:<24}earshot {:.2f} ({:.2f})  fluidsynth {:.2f} ({:.2f})  {:.1f}x\n",
               songs[index].name, ours.processor_seconds, ours.wall_seconds,
               theirs.processor_seconds, theirs.wall_seconds, ratios.back());
  }
  std::ranges::sort(ratios);
  fmt::print("    median {:.1f}x, worst {:.1f}x  {}x {}\n", ratios[ratios.size() / 2],
             ratios.front(), target_ratio(), verdict(ratios.front() >= target_ratio()));
}

/// SDL's disk driver writes each block as it would be heard, so the file is watched for a sound.
double seconds_to_sound(const Path& font, const std::string& song, const std::string& out) {
  std::filesystem::remove(out);
  Process play{{"env", "SDL_AUDIODRIVER=disk", "SDL_DISKAUDIOFILE=" + out, EARSHOT_COMMAND, "play",
                song, "--bank", font, "--seconds", "0.6"}};
  test::Signal heard;
  while (test::peak(heard) < first_sound && play.age() < 5) {
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
    std::ifstream file{out, std::ios::binary};
    heard.assign(std::size_t{2} * rate, 0);
    file.read(reinterpret_cast<char*>(heard.data()), std::ssize(heard) * 4);
  }
  const double seconds = play.age();
  play.wait();
  return seconds;
}

/// A song may begin with a note at no volume.
double opening_silence(const Path& font, const MidiFile& file) {
  Client client = Client::create(song_client_options(font)).value();
  require(client.songs().play(file.song).has_value(), "a song was refused");
  test::Signal heard(std::size_t{2} * rate / 4);
  client.update();
  client.render(heard);
  return static_cast<double>(test::onset(heard, first_sound)) / 2 / rate;
}

void time_first_notes(const Path& font, const std::vector<MidiFile>& songs,
                      const Scratch& scratch) {
  std::vector<double> waits;
  for (const MidiFile& file : songs) {
    Seconds first = Song::max_length;
    for (const Track& track : file.song->tracks) first = std::min(first, track.notes.front().start);
    if (first >= Seconds{0.01}) continue;
    waits.push_back(seconds_to_sound(font, path_of(file.name), scratch.path / "raw") -
                    opening_silence(font, file));
  }
  std::ranges::sort(waits);
  fmt::print(
      "  Start of `play` to first sound, on the {} songs that begin with a note: median {:.0f} "
      "ms, worst {:.0f} ms  100 {}\n",
      waits.size(), 1e3 * waits[waits.size() / 2], 1e3 * waits.back(), verdict(waits.back() < 0.1));
}

double resident_megabytes(std::string_view field) {
  std::ifstream status{"/proc/self/status"};
  for (std::string word; status >> word;) {
    if (double kilobytes = 0; word == field && status >> kilobytes) return kilobytes * 1024 / 1e6;
  }
  return INFINITY;
}

void compare_crowds(const Path& font, const std::vector<MidiFile>& songs) {
  constexpr int blocks = 60 * rate / block;
  ClientOptions options = song_client_options(font);
  options.rules = {.song_effects = false, .level_songs = false};
  Client client = Client::create(options).value();
  for (const MidiFile& file : songs) client.songs().preload(*file.song);
  const NoteStats loaded = client.stats().notes;
  std::uint64_t due = 0;
  for (const MidiFile& file : songs) {
    require(client.songs().play(file.song, {.volume = 0.1F}).has_value(), "a song was refused");
    for (const Track& track : file.song->tracks)
      due += std::ranges::count_if(
          track.notes, [](Seconds start) { return start.count() < 60; }, &Note::start);
  }

  std::array<float, 2 * std::size_t{block}> samples{};
  double energy = 0;
  double ours = -thread_seconds();
  for (int count = 0; count < blocks; ++count) {
    client.update();
    client.render(samples);
    energy += samples[0] * samples[0] * 100;
  }
  ours += thread_seconds();
  const double megabytes = resident_megabytes("VmHWM:");
  const ClientStats stats = client.stats();
  require(stats.notes.played + stats.notes.not_in_bank >= due && stats.notes.over_cap == 0 &&
              stats.notes.too_late == 0,
          "not every note was loaded and mixed");

  double theirs = 0;
  double their_energy = 0;
  // FluidSynth shares a font's samples for as long as any synthesizer holds them.
  const test::FluidSynth holder{font, songs[0].bytes, /*loads_on_demand=*/false};
  for (const MidiFile& file : songs) {
    test::FluidSynth synthesizer{font, file.bytes, /*loads_on_demand=*/false};
    theirs -= thread_seconds();
    for (int count = 0; count < blocks; ++count) {
      synthesizer.render(samples, block);
      their_energy += samples[0] * samples[0];
    }
    theirs += thread_seconds();
  }
  require(std::abs(10 * std::log10(energy / their_energy)) < 1.5, "the two mixes are not as loud");
  fmt::print("  All {} songs at once, first 60 s, {} notes, {:.0f} voices on average\n",
             songs.size(), stats.notes.played,
             static_cast<double>(stats.mixer.mixed_voice_frames) / (60.0 * rate));
  fmt::print("    share of a core: earshot {:.2f}%, 31 synthesizers {:.0f}%  {:.1f}x  {}x {}\n",
             ours / 0.6, theirs / 0.6, theirs / ours, target_ratio(),
             verdict(theirs / ours >= target_ratio()));
  fmt::print(
      "    every note of the whole songs: {:.0f} MB; the process at its peak: {:.0f} MB  200 {}\n",
      static_cast<double>(loaded.cache_bytes) / 1e6, megabytes, verdict(megabytes < 200));
}

/// Each font has a process of its own, so that its peak of memory is its own.
void bench_songs_on(const Path& font) {
  const Scratch scratch;
  const std::vector<MidiFile> songs = openmsx_songs();
  fmt::print("\nSongs on {}\n", font.stem().string());
  compare_crowds(font, songs);
  time_first_notes(font, songs, scratch);
  compare_renders(font, songs, scratch);
}

}  // namespace

void bench_songs() { bench_songs_on(test::fluid_r3); }
void bench_compressed_songs() { bench_songs_on(test::musescore_general); }

}  // namespace earshot::bench
