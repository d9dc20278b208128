#include <fstream>

#include "process.hpp"
#include "support/memory_files.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

namespace fs = std::filesystem;

constexpr int scene_seconds = 10;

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
                           place(voice.at(0)), place(voice.at(375)));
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
    return Process{{EARSHOT_COMMAND, "render", folder_ / "scene.lua", "-o", folder_ / "out.wav"}}
               .wait()
               .processor_seconds /
           (scene_seconds * rate);
  }

  /// The voices are unrelated noises, so their powers add: any that were left out would show.
  void check() override {
    test::Signal last(std::size_t{2} * 2 * rate);
    std::ifstream file{folder_ / "out.wav", std::ios::binary};
    const auto size = static_cast<std::streamsize>(last.size() * sizeof(float));
    file.seekg(-size, std::ios::end).read(reinterpret_cast<char*>(last.data()), size);
    recording = test::channel_of(last, 0);

    double expected = 0;
    for (const Workload::Voice& voice : workload_.voices) {
      for (int step = 0; step < 375; ++step)
        expected += 1 / std::max<double>(dot(voice.at(step), voice.at(step)), 1) / 375;
    }
    expected *= std::pow(workload_.volume * test::rms(workload_.clips[0].samples), 2);
    const double share = 2 * std::pow(test::rms(last), 2) / expected;
    require(share > 0.9 && share < 1.02,
            fmt::format("the render holds {:.0f}% of the voices' power", 100 * share));
  }

 private:
  const Workload& workload_;
  Scratch scratch_;
  const fs::path& folder_ = scratch_.path;
};

}  // namespace

Entrant render_entrant() {
  return {"earshot render",
          [](const Workload& workload) { return std::make_unique<RenderContender>(workload); }};
}

}  // namespace earshot::bench
