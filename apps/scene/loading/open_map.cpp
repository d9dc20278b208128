#include <fmt/format.h>

#include "common/input_files.hpp"
#include "scene/loading/open_input.hpp"

namespace earshot::apps {
namespace {

namespace war3 = warcraft3;

class StartUpMusic final : public Script {
 public:
  StartUpMusic(Stage& stage, war3::MapReport::StartUp call, war3::Race race, Time length)
      : stage_{stage}, call_{std::move(call)}, race_{race}, length_{length} {}

  Result<std::optional<Time>> resume() override {
    if (std::exchange(started_, true)) return std::nullopt;
    stage_.join("listener", {}, std::nullopt, race_);
    stage_.warcraft().call(*war3::find_native("SetMapMusic"),
                           std::array<war3::Value, 3>{call_.music, call_.random, call_.index});
    return length_;
  }

 private:
  Stage& stage_;
  war3::MapReport::StartUp call_;
  war3::Race race_;
  Time length_;
  bool started_ = false;
};

}  // namespace

Result<war3::MapReport> inspect_map(const SceneOptions& options) {
  const auto map = war3::open_archive(options.input);
  if (!map) return fail(map.error());
  return open_mounts(options.mounts, true).map([&](const Mounts& game_data) {
    return war3::inspect(*map, game_data, options.edition);
  });
}

Result<Input> open_map(const SceneOptions& options) {
  const auto report = inspect_map(options);
  if (!report) return fail(report.error());
  const auto refuse = [&](std::string_view why) {
    return fail(Errc::not_found, fmt::format("{}: {}", options.input.string(), why));
  };
  const std::optional<war3::MapReport::StartUp> start_up = report->start_up;
  if (!start_up)
    return refuse("its script sets no music at start-up that can be read without running it");
  const war3::Race race = options.race.value_or(war3::Race::human);
  const auto& tracks = report->playlists.at(static_cast<std::size_t>(race));
  Time length{0};
  for (const war3::MapReport::File& track : tracks)
    length += std::chrono::milliseconds{track.length_ms.value_or(0)};
  if (length == Time{0}) {
    return refuse(fmt::format(
        "none of its start-up music, {}, is in the map or the mounts; --mount the game's "
        "folder, or see `earshot inspect`",
        tracks.empty() ? fmt::format("\"{}\"", start_up->music)
                       : "such as " + tracks.front().name));
  }

  Input input{.roots = options.mounts};
  input.roots.insert(input.roots.begin(), options.input);
  input.make_script = [call = *start_up, race, length = options.longest.value_or(length)](
                          Stage& stage) -> Result<std::unique_ptr<Script>> {
    return std::make_unique<StartUpMusic>(stage, call, race, length);
  };
  return open_mounts(input.roots).map([&](Mounts mounts) {
    input.mounts = std::move(mounts);
    return input;
  });
}

}  // namespace earshot::apps
