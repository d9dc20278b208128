// Keeps 2,000 Ogg files ready, and times their first plays with real threads at a real-time pace.

#include <sndfile.h>

#include <thread>

#include "earshot/client.hpp"
#include "process.hpp"
#include "support/signal.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

using namespace std::chrono_literals;

constexpr int file_count = 2000, distinct_files = 50;

std::string name_of(int file) { return fmt::format("{}.ogg", file); }

void write_ogg(const std::filesystem::path& path, unsigned seed) {
  const test::Signal samples = test::noise(rate * 3 / 2, seed);
  SF_INFO info{.samplerate = rate, .channels = 1, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
  SNDFILE* const file = sf_open(path.c_str(), SFM_WRITE, &info);
  require(file != nullptr, "an Ogg file could not be written");
  double quality = 0.3;
  sf_command(file, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
  sf_write_float(file, samples.data(), std::ssize(samples));
  sf_close(file);
}

/// Returns the size of all the files.
std::uintmax_t write_files(const std::filesystem::path& folder) {
  std::uintmax_t bytes = 0;
  for (int file = 0; file < file_count; ++file) {
    if (file < distinct_files) {
      write_ogg(folder / name_of(file), file);
    } else {
      std::filesystem::copy_file(folder / name_of(file % distinct_files), folder / name_of(file));
    }
    bytes += std::filesystem::file_size(folder / name_of(file));
  }
  return bytes;
}

double peak_resident_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

struct Trial {
  const char* name;
  int plays, rounds;
  SoundOptions options{};
  bool has_target = true;
};

class Jukebox {
 public:
  explicit Jukebox(const Mounts& mounts)
      : client_{Client::create({.mounts = mounts,
                                .on_problem =
                                    [this](const Error& problem) {
                                      require(problem.code == Errc::not_found, problem.message);
                                      is_loaded_ = true;
                                    }})
                    .value()} {}

  void load_all() {
    for (int file = 0; file < file_count; ++file) require(client_.load(name_of(file)));
    require(client_.load("missing.ogg"));  // Loads are done in order, so its failure comes last.
    for (; !is_loaded_; client_.update()) std::this_thread::sleep_for(16ms);
  }

  /// Plays files that have not been played, and returns by how many blocks the last one was late.
  int play_round(const Trial& trial) {
    constexpr int blocks = 56;  // Twice as long as a head, and within a file at any pitch.
    auto due = std::chrono::steady_clock::now();
    for (int play = 0; play < trial.plays; ++play) {
      require(unplayed_ > 0 && client_.play(name_of(--unplayed_), trial.options).has_value(),
              "a play was refused");
    }
    int late = blocks;
    for (int index = 0; index < blocks; ++index) {
      if (render_block() == std::uint64_t{block} * trial.plays) late = std::min(late, index);
      std::this_thread::sleep_until(due += to_time(block, rate));
    }
    client_.stop_all();
    for (int index = 0; index < 10; ++index) {
      render_block();
      std::this_thread::sleep_for(to_time(block, rate));
    }
    return late;
  }

  [[nodiscard]] ClientStats stats() const { return client_.stats(); }

 private:
  /// Returns how many frames of voices were mixed.
  std::uint64_t render_block() {
    const std::uint64_t before = stats().mixer.mixed_voice_frames;
    client_.render(samples_);
    client_.update();
    return stats().mixer.mixed_voice_frames - before;
  }

  bool is_loaded_ = false;
  int unplayed_ = file_count;
  Client client_;
  std::array<float, std::size_t{2} * block> samples_{};
};

}  // namespace

void bench_clips() {
  const Scratch scratch;
  const std::uintmax_t file_bytes = write_files(scratch.path);
  Mounts mounts;
  require(mounts.add_folder(scratch.path));

  // An empty client has already reserved room for its voices, most of which is never touched.
  Jukebox jukebox{mounts};
  const std::size_t before = heap_bytes();
  const auto megabytes = [&] { return static_cast<double>(heap_bytes() - before) / 1e6; };
  const double resident_before = peak_resident_megabytes();
  const auto began = std::chrono::steady_clock::now();
  jukebox.load_all();
  fmt::print(
      "\n{} Ogg files of {:.1f} MB load in {:.1f} s. They take {:.1f} MB of heap, and {:.1f} "
      "is counted; under 100: {}\n",
      file_count, static_cast<double>(file_bytes) / 1e6,
      Seconds{std::chrono::steady_clock::now() - began}.count(), megabytes(),
      static_cast<double>(jukebox.stats().cache_bytes) / 1e6, verdict(megabytes() < 100));

  fmt::print("The peak of resident memory has grown by {:.1f} MB\n",
             peak_resident_megabytes() - resident_before);

  (void)jukebox.play_round({"The mixer's first blocks", 0, 1});
  fmt::print("{:<34} {:>6} {:>12} {:>9}\n", "First plays", "Plays", "Blocks late", "Dropouts");
  for (const Trial& trial : {Trial{"One at a time", 1, 20},
                             {"One at pitch 4", 1, 10, {.pitch = 4}},
                             {"One from 1 s into its file", 1, 10, {.offset = 1s}},
                             {"16 in a frame", 16, 10},
                             {"64 in a frame", 64, 10},
                             {"16 in a frame, at pitch 4", 16, 5, {.pitch = 4}, false},
                             {"16 in a frame, from 1 s", 16, 5, {.offset = 1s}, false},
                             {"256 in a frame", 256, 3, {}, false}}) {
    const std::uint64_t dropouts_before = jukebox.stats().mixer.stream_dropouts;
    int late = 0;
    for (int round = 0; round < trial.rounds; ++round)
      late = std::max(late, jukebox.play_round(trial));
    const std::uint64_t dropouts = jukebox.stats().mixer.stream_dropouts - dropouts_before;
    fmt::print("{:<34} {:>6} {:>12} {:>9}  {}\n", trial.name, trial.plays * trial.rounds, late,
               dropouts, trial.has_target ? verdict(late <= 1 && dropouts == 0) : "");
  }
  fmt::print("After these plays they take {:.1f} MB; under 100: {}\n", megabytes(),
             verdict(megabytes() < 100));
}

}  // namespace earshot::bench
