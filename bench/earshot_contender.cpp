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
               .voices_per_sound = PlaybackRules::most_voices}} {
    for (std::size_t i = 0; i < workload.voices.size(); ++i) {
      const Workload::Voice& voice = workload.voices[i];
      game_.server.place_entity(EntityId{i}, voice.at(0));
      require(game_.server
                  .play(std::to_string(voice.clip), {.on = EntityId{i},
                                                     .volume = workload.volume,
                                                     .pitch = voice.pitch,
                                                     .loop = true})
                  .has_value(),
              "Earshot refused a voice");
    }
    (void)run(40);  // Past the client's delay.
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
      game_.update();
      game_.render();
      for (std::size_t i = 0; i < block; ++i) recording.push_back(game_.samples[2 * i]);
    }
    return (thread_seconds() - began) / blocks / block;
  }

  void check() override {
    require(game_.client.stats().mixer.mixed_voice_frames - first_voice_frames_ ==
                workload_.voices.size() * (game_.blocks - first_block_) * block,
            "Earshot did not mix every frame of every voice");
  }

 private:
  const Workload& workload_;
  LocalGame game_;
  int first_block_ = 0;
  std::uint64_t first_voice_frames_ = 0;
};

}  // namespace

Entrant earshot_entrant() {
  return {"Earshot",
          [](const Workload& workload) { return std::make_unique<EarshotContender>(workload); }};
}

}  // namespace earshot::bench
