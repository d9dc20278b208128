#include <fstream>

#include "process.hpp"
#include "support/memory_files.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

namespace fs = std::filesystem;

constexpr int scene_seconds = 10;
constexpr int leg = Workload::Voice::leg;

/// The whole `earshot render` process: start-up, loading, script, server, client and the file.
class RenderContender final : public Contender {
 public:
  explicit RenderContender(const Workload& workload) : workload_{workload} {
    for (std::size_t i = 0; i < workload.clips.size(); ++i) {
      std::ofstream{folder_ / fmt::format("{}.wav", i), std::ios::binary}
          << test::float_wav(workload.clips[i].samples, workload.clips[i].rate);
    }
    std::ofstream scene{folder_ / "scene.lua"};
    scene << "limits{voices = 4096, per_sound = 4096}\njoin('ann')\nlocal voices = {\n";
    const auto place = [](Vec3 at) { return fmt::format("{{{}, {}, {}}}", at.x, at.y, at.z); };
    for (const Workload::Voice& voice : workload.voices) {
      scene << fmt::format("{{'{}.wav', {}, {}, {}}},\n", voice.clip, voice.pitch,
                           place(voice.at(0)), place(voice.at(leg)));
    }
    scene << fmt::format(R"(}}
      for _, v in ipairs(voices) do
        v.body = entity{{at = v[3]}}
        sound(v[1], {{on = v.body, loop = true, pitch = v[2], volume = {}}})
      end
      for leg = 1, {} do
        for _, v in ipairs(voices) do v.body:move(v[3 + leg % 2], 2) end
        wait(2)
      end)",
                         workload.volume, scene_seconds / 2);
  }

  double run(int /*blocks*/) override {
    std::vector<std::string> words{EARSHOT_COMMAND, "render", folder_ / "scene.lua", "-o",
                                   folder_ / "out.wav"};
    if (on_headphones()) words.insert(words.end(), {"--speakers", "headphones"});
    const Process::Cost cost = Process{std::move(words)}.wait();
    std::ifstream file{folder_ / "out.wav", std::ios::binary};
    const auto size = static_cast<std::streamsize>(last_.size() * sizeof(float));
    file.seekg(-size, std::ios::end).read(reinterpret_cast<char*>(last_.data()), size);
    recording = test::channel_of(last_, workload_.recorded_channel);
    return cost.processor_seconds / (scene_seconds * rate);
  }

  /// The voices are unrelated noises, so their powers add: any that were left out would show.
  void check() override {
    double expected = 0;
    for (const Workload::Voice& voice : workload_.voices) {
      for (int step = 0; step < leg; ++step)
        expected += 1 / std::max<double>(dot(voice.at(step), voice.at(step)), 1) / leg;
    }
    expected *= std::pow(workload_.volume * test::rms(workload_.clips[0].samples), 2);
    const double share = 2 * std::pow(test::rms(last_), 2) / expected;
    // A head is louder from some directions than from others.
    const double slack = on_headphones() ? 0.15 : 0;
    require(share > 0.9 - slack && share < 1.02 + slack,
            fmt::format("the render holds {:.0f}% of the voices' power", 100 * share));
  }

 private:
  [[nodiscard]] bool on_headphones() const { return workload_.speakers == Speakers::headphones; }

  const Workload& workload_;
  test::Signal last_ = test::Signal(std::size_t{2} * 2 * rate);  // The file's last two seconds.
  Scratch scratch_;
  const fs::path& folder_ = scratch_.path;
};

}  // namespace

Entrant render_entrant() {
  return {"earshot render",
          [](const Workload& workload) { return std::make_unique<RenderContender>(workload); }};
}

}  // namespace earshot::bench
