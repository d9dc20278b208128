#include <fmt/format.h>

#include "local_game.hpp"

namespace earshot::bench {
namespace {

std::shared_ptr<test::MemoryFiles> files_of(const Workload& workload) {
  auto files = std::make_shared<test::MemoryFiles>();
  for (std::size_t i = 0; i < workload.clips.size(); ++i) {
    files->add(std::to_string(i),
               test::float_wav(workload.clips[i].samples, workload.clips[i].rate));
  }
  return files;
}

class EarshotContender final : public Contender {
 public:
  explicit EarshotContender(const Workload& workload)
      : workload_{workload},
        game_{files_of(workload),
              {.voices = PlaybackRules::most_voices,
               .voices_per_sound = PlaybackRules::most_voices,
               .doppler = workload.features.doppler ? 1.0F : 0.0F},
              workload.speakers,
              hearing()},
        shots_{workload},
        sounds_(workload.voices.size()) {
    const Features& features = workload.features;
    if (features.reverb) game_.server.set_environment(PlayerId{0}, environments::hall);
    for (std::size_t i = 0; i < workload.clips.size(); ++i)
      clips_.push_back(game_.server.index(std::to_string(i)).value());
    for (std::size_t i = 0; i < workload.voices.size(); ++i) {
      game_.server.place_entity(EntityId{i}, workload.voices[i].at(0));
      if (!features.one_shots) play(i, Time{0});
    }
    (void)run(40 +
              (features.one_shots ? ShotSchedule::steady_from : 0));  // Past the client's delay.
    first_block_ = game_.blocks;
    first_voice_frames_ = game_.client.stats().mixer.mixed_voice_frames;
  }

  double run(int blocks) override {
    recording.clear();
    const double began = thread_seconds();
    for (int step = 0; step < blocks; ++step) {
      for (std::size_t i = 0; i < workload_.voices.size(); ++i) {
        game_.client.place_entity(EntityId{i}, workload_.voices[i].at(game_.blocks));
      }
      if (game_.is_tick() && workload_.features.steered) steer();
      if (game_.is_tick() && workload_.features.one_shots) start_shots();
      game_.update();
      game_.render();
      record(game_.samples, workload_.recorded_channel);
    }
    return (thread_seconds() - began) / blocks / block;
  }

  void check() override {
    const std::uint64_t mixed = game_.client.stats().mixer.mixed_voice_frames - first_voice_frames_;
    const std::uint64_t all = workload_.voices.size() * (game_.blocks - first_block_) * block;
    // Steering and Doppler change the lengths of one-shots a little.
    require(workload_.features.one_shots ? 100 * mixed >= 99 * all : mixed == all,
            fmt::format("Earshot mixed {} of the voices' {} frames", mixed, all));
  }

 private:
  [[nodiscard]] decltype(ServerOptions::hearing) hearing() const {
    if (!workload_.features.muffled) return {};
    return [this](PlayerId, Vec3, Vec3 home) {
      return Hearing{.cutoff = Workload::cutoff(home, game_.blocks)};
    };
  }

  void play(std::size_t voice, Time delay) {
    const auto [volume, pitch] = workload_.steering(voice, game_.blocks);
    const Result<SoundId> sound = game_.server.play(clips_[workload_.voices[voice].clip],
                                                    {.on = EntityId{voice},
                                                     .volume = volume,
                                                     .pitch = pitch,
                                                     .loop = !workload_.features.one_shots,
                                                     .delay = delay});
    if (!sound) require(false, sound.error().message);
    sounds_[voice] = *sound;
  }

  void steer() {
    for (std::size_t i = 0; i < sounds_.size(); ++i) {
      const auto [volume, pitch] = workload_.steering(i, game_.blocks);
      game_.server.set_volume(sounds_[i], volume);
      game_.server.set_pitch(sounds_[i], pitch);
    }
  }

  /// Starts the one-shots that are due before the next tick.
  void start_shots() {
    for (std::size_t i = 0; i < sounds_.size(); ++i) {
      while (const auto step = shots_.take(i, game_.blocks + blocks_per_tick))
        play(i, to_time(std::llround((*step - game_.blocks) * block), rate));
    }
  }

  const Workload& workload_;
  LocalGame game_;
  ShotSchedule shots_;
  std::vector<SoundIndex> clips_;
  std::vector<SoundId> sounds_;  // The newest sound of each voice.
  int first_block_ = 0;
  std::uint64_t first_voice_frames_ = 0;
};

}  // namespace

Entrant earshot_entrant() {
  return {"Earshot",
          [](const Workload& workload) { return std::make_unique<EarshotContender>(workload); }};
}

}  // namespace earshot::bench
