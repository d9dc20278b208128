#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "bench.hpp"
#include "support/memory_files.hpp"
#include "workload.hpp"

namespace earshot::bench {
namespace {

namespace fs = std::filesystem;

constexpr int scene_seconds = 10;

/// The whole `earshot render` process: start-up, loading, script, server, client and the file.
class RenderContender final : public Contender {
 public:
  explicit RenderContender(const Workload& workload)
      : workload_{workload},
        folder_{fs::temp_directory_path() / fmt::format("earshot-bench-{}", getpid())} {
    fs::create_directory(folder_);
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
  RenderContender(const RenderContender&) = delete;
  RenderContender& operator=(const RenderContender&) = delete;
  ~RenderContender() override {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  double run(int /*blocks*/) override {
    std::array<std::string, 5> words{EARSHOT_COMMAND, "render", folder_ / "scene.lua", "-o",
                                     folder_ / "out.wav"};
    std::array<char*, words.size() + 1> arguments{};
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    int status = -1;
    rusage usage{};
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY,
                                     0);  // Its progress.
    if (posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0) {
      wait4(child, &status, 0, &usage);
    }
    posix_spawn_file_actions_destroy(&actions);
    require(status == 0, "earshot render failed");
    const auto seconds = [](timeval time) {
      return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    };
    return (seconds(usage.ru_utime) + seconds(usage.ru_stime)) / (scene_seconds * rate);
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
  fs::path folder_;
};

}  // namespace

Entrant render_entrant() {
  return {"earshot render",
          [](const Workload& workload) { return std::make_unique<RenderContender>(workload); }};
}

}  // namespace earshot::bench
