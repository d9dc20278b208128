#include "input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earshot/audio_info.hpp"
#include "scene/lua_scene.hpp"

namespace earshot::cli {
namespace {

namespace fs = std::filesystem;

/// Serves one file, which the user named, under any name.
class OneFileMount final : public Mount {
 public:
  explicit OneFileMount(fs::path path) : path_{std::move(path)} {}
  [[nodiscard]] Result<std::unique_ptr<File>> open(const AssetName& /*name*/) const override {
    return open_disk_file(path_);
  }

 private:
  fs::path path_;
};

class OneSoundScript final : public Script {
 public:
  OneSoundScript(Stage& stage, std::string name, Time length)
      : stage_{stage}, name_{std::move(name)}, length_{length} {}

  Result<std::optional<Time>> resume() override {
    if (std::exchange(started_, true)) return std::nullopt;
    return stage_.server().play(name_).map(
        [this](SoundId /*sound*/) { return std::optional{length_}; });
  }

 private:
  Stage& stage_;
  std::string name_;
  Time length_;
  bool started_ = false;
};

Result<Input> open_audio_file(const fs::path& path) {
  const auto info = read_file_info(path);
  if (!info) return fail(info.error());
  Input input;
  input.mounts.add(std::make_shared<OneFileMount>(path));
  // A name on disk may hold anything, and a sound's name may not.
  const std::string name =
      AssetName::parse(path.filename().string()) ? path.filename().string() : "input";
  input.make_script = [name,
                       length = info->duration()](Stage& stage) -> Result<std::unique_ptr<Script>> {
    return std::make_unique<OneSoundScript>(stage, name, length);
  };
  return input;
}

}  // namespace

bool has_extension(const fs::path& path, std::string_view extension) {
  return std::ranges::equal(path.extension().string(), extension,
                            [](unsigned char a, unsigned char b) { return std::tolower(a) == b; });
}

Result<AudioInfo> read_file_info(const fs::path& path) {
  const auto file = open_disk_file(path);
  if (!file)
    return fail(file.error().code, fmt::format("{}: {}", path.string(), file.error().message));
  return read_audio_info(**file, path.string());
}

Result<Input> open_input(const ListenOptions& options) {
  Input input;
  for (const fs::path& folder : options.mounts) {
    if (auto added = input.mounts.add_folder(folder); !added) return fail(added.error());
  }
  if (!has_extension(options.input, ".lua")) return open_audio_file(options.input);

  // If the folder is not there, neither is the scene, and that is the clearer message.
  (void)input.mounts.add_folder(options.input.has_parent_path() ? options.input.parent_path()
                                                                : ".");
  input.make_script = [path = options.input, seed = options.seed](Stage& stage) {
    return load_scene(stage, path, seed);
  };
  return input;
}

Error never_waits(const ListenOptions& options) {
  return {Errc::bad_argument, printable(options.input.string()) +
                                  ": there is nothing to hear, because a scene ends when its "
                                  "script does; end it with wait(seconds)"};
}

Result<Preview> preview(const Input& input, std::optional<Time> cut_off, Time horizon,
                        std::int64_t most_work) {
  Preview seen;
  const auto created =
      Stage::create(input.make_script, input.mounts,
                    {.send = [](PlayerId, Delivery, Packet) {},
                     .on_problem = [](const Error&) {},
                     .on_actor =
                         [&](const Actor& actor) {
                           if (static_cast<std::size_t>(actor.id) == seen.cast.size())
                             seen.cast.push_back(actor);
                         },
                     .print = [](std::string_view) {}});
  if (!created) return fail(created.error());
  Stage& stage = **created;
  if (cut_off) stage.end_at(*cut_off);
  while (!stage.end() && stage.now() < horizon && stage.script().work_done() < most_work) {
    if (auto ran = stage.skip_to_next_order(); !ran) return fail(ran.error());
  }
  seen.rules = stage.rules();
  seen.reached = stage.now();
  seen.ended = stage.end().has_value();
  return seen;
}

}  // namespace earshot::cli
