// What a client's own sounds cost the game thread.

#include <fmt/format.h>

#include "bench.hpp"
#include "earshot/client.hpp"
#include "support/memory_files.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

constexpr int sounds = 10'000;
constexpr int rounds = 7;

/// A client with no server, which has loaded the workload's clips.
class LocalPlayer {
 public:
  LocalPlayer(const Workload& workload, bool is_defined)
      : workload_{workload}, client_{create(is_defined)}, handles_(workload.voices.size()) {
    for (const std::string& name : names_) require(client_.load(name));
    settle();
  }

  /// The times include the `update` that follows the calls.
  CallCosts time_calls() {
    CallCosts costs{0, 0};
    for (int step = 0; step <= CallCosts::steering_steps; ++step) {
      const double began = thread_seconds();
      for (std::size_t i = 0; i < handles_.size(); ++i) call(i, step);
      client_.update();
      (step == 0 ? costs.starting : costs.steering) += thread_seconds() - began;
      client_.render(samples_);
    }
    const MixerStats stats = client_.stats().mixer;
    require(stats.mixed_voices + stats.virtual_voices == sounds && test::rms(samples_) > 1e-3,
            "not every local sound reached the mixer");
    client_.stop_all();
    settle();
    costs.steering /= CallCosts::steering_steps;
    return costs;
  }

 private:
  Client create(bool is_defined) {
    const auto files = std::make_shared<test::MemoryFiles>();
    std::string definitions;
    for (std::size_t i = 0; i < workload_.clips.size(); ++i) {
      const Workload::Clip& clip = workload_.clips[i];
      files->add(fmt::format("sounds/clip{}.wav", i), test::float_wav(clip.samples, clip.rate));
      definitions += fmt::format(
          "sound.shot{} = {{files = ['sounds/clip{}.wav', 'sounds/clip{}.wav'], pitch = [0.95, "
          "1.05]}}\n",
          i, i, (i + 1) % workload_.clips.size());
      names_.push_back(is_defined ? fmt::format("shot{}", i) : fmt::format("sounds/clip{}.wav", i));
    }
    files->add("sounds.toml", definitions);
    ClientOptions options;
    options.mounts = test::mounts_of(files);
    options.loading = Loading::in_step;
    options.definitions = "sounds.toml";
    return Client::create(options).value();
  }

  void call(std::size_t i, int step) {
    const Workload::Voice& voice = workload_.voices[i];
    const auto [volume, pitch] = workload_.steering(i, step * blocks_per_tick);
    if (step == 0) {
      const SoundOptions options{.at = voice.at(0), .volume = volume, .pitch = pitch, .loop = true};
      handles_[i] = client_.play(names_[voice.clip], options).value();
      return;
    }
    client_.set_position(handles_[i], voice.at(step));
    client_.set_volume(handles_[i], volume);
    client_.set_pitch(handles_[i], pitch);
  }

  void settle() {
    for (int i = 0; i < 100; ++i) {
      client_.update();
      client_.render(samples_);
    }
  }

  const Workload& workload_;
  std::vector<std::string> names_;
  Client client_;
  std::vector<ClientSoundId> handles_;
  std::vector<float> samples_ = std::vector<float>(std::size_t{2} * block);
};

void print_row(std::string_view name, const CallCosts& costs) {
  fmt::print("{:<30}{:>8.0f}{:>8.0f}\n", name, costs.starting * 1e9 / sounds,
             costs.steering * 1e9 / sounds);
}

}  // namespace

void bench_local() {
  const Workload workload = make_workload({.voices = sounds, .features = {.steered = true}});
  LocalPlayer plain{workload, /*is_defined=*/false};
  LocalPlayer defined{workload, /*is_defined=*/true};
  const std::vector<Entrant> peers = openal_entrants();

  const CallCosts first = plain.time_calls();
  CallCosts own;
  CallCosts own_defined;
  std::vector<CallCosts> theirs(peers.size());
  for (int round = 0; round < rounds; ++round) {
    own.keep_best(plain.time_calls());
    own_defined.keep_best(defined.time_calls());
    for (std::size_t i = 0; i < peers.size(); ++i)
      theirs[i].keep_best(peers[i].time_calls(workload));
  }

  fmt::print("\n{} local sounds, in nanoseconds of the game thread for each\n", sounds);
  fmt::print("{:<30}{:>8}{:>8}\n", "", "start", "steer");
  print_row("Earshot", own);
  print_row("Earshot, a new client's first", first);
  print_row("Earshot, defined sounds", own_defined);
  for (std::size_t i = 0; i < peers.size(); ++i) print_row(peers[i].name, theirs[i]);
  fmt::print("A play costs under 1 microsecond: {}\n", verdict(own.starting / sounds < 1e-6));
  for (std::size_t i = 0; i < peers.size(); ++i) {
    fmt::print("Faster than {} at starting: {}; at steering: {}\n", peers[i].name,
               verdict(own.starting < theirs[i].starting),
               verdict(own.steering < theirs[i].steering));
  }
}

}  // namespace earshot::bench
