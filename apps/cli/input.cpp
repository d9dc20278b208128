#include "input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earshot/audio_info.hpp"
#include "earshot/quake2.hpp"
#include "read_files.hpp"
#include "scene/lua_scene.hpp"
#include "song_input.hpp"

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

Result<Mounts> open_mounts(std::vector<fs::path> paths, bool exact) {
  std::ranges::stable_sort(paths, {}, [](const fs::path& path) {
    return is_map(path) ? 0 : has_extension(path, ".w3n") ? 1 : 2;
  });
  Mounts mounts;
  bool swaps = false;
  const auto add = [&](const auto& opened) { mounts.add(opened); };
  for (const fs::path& path : paths) {
    std::error_code ignored;
    const bool is_file = !fs::is_directory(path, ignored);
    const bool is_mpq =
        is_file && (is_map(path) || has_extension(path, ".w3n") || has_extension(path, ".mpq"));
    const auto added = is_mpq ? warcraft3::open_archive(path).map(add)
                       : is_file && has_extension(path, ".pak")
                           ? quake2::open_pak(path).map(add)
                           : warcraft3::mount_folder(path).map(add);
    if (!added) return fail(added.error());
    swaps = swaps || is_mpq;
  }
  return swaps && !exact ? warcraft3::with_swapped_extensions(mounts) : mounts;
}

Result<Input> open_input(const Options& options) {
  if (auto checked = check_no_song_options(options); !checked) return fail(checked.error());
  if (is_map(options.input)) return open_map(options);
  if (options.race)
    return fail(Errc::bad_argument, "--race is for maps; in a scene, give `join` a race");
  auto mounts = open_mounts(options.mounts);
  if (!mounts) return fail(mounts.error());
  if (!has_extension(options.input, ".lua")) return open_audio_file(options.input);

  Input input{.mounts = std::move(*mounts), .roots = options.mounts};
  input.roots.push_back(options.input.has_parent_path() ? options.input.parent_path() : ".");
  // If the folder is not there, neither is the scene, and that is the clearer message.
  (void)input.mounts.add_folder(input.roots.back());
  input.make_script = [path = options.input, seed = options.seed](Stage& stage) {
    return load_scene(stage, path, seed);
  };
  return input;
}

Result<Preview> preview(const Options& options, const Input& input, Time horizon,
                        std::int64_t most_work) {
  Preview seen;
  const auto files = std::make_shared<ReadFiles>(input.mounts, input.roots);
  Mounts noting;
  noting.add(files);
  files->add_root(options.input);
  const auto note = [&](const Actor& actor) {
    if (static_cast<std::size_t>(actor.id) == seen.cast.size()) seen.cast.push_back(actor);
  };
  const auto note_order = [&](const Actor& actor, const Order& order) {
    if (is_performing(order)) seen.performers.insert(actor.name);
  };
  const auto created = Stage::create(input.make_script, noting, {options.seed, options.edition},
                                     {.on_actor = note, .on_order = note_order});
  if (!created) return fail(created.error());
  Stage& stage = **created;
  if (options.longest) stage.end_at(*options.longest);
  while (!stage.end() && stage.now() < horizon && stage.script().work_done() < most_work) {
    if (auto ran = stage.skip_to_next_order(); !ran) return fail(ran.error());
  }
  seen.rules = stage.rules();
  seen.reached = stage.now();
  seen.uses_warcraft = stage.uses_warcraft();
  seen.ended = stage.end().has_value();

  if (seen.ended && seen.reached == Time{0}) {
    return fail(Errc::bad_argument,
                fmt::format("{}: there is nothing to hear, because a scene ends when its script "
                            "does; end it with wait(seconds)",
                            options.input.string()));
  }
  for (const fs::path& written : {options.output, options.trace}) {
    if (auto free = files->check_not_read(written); !free) return fail(free.error());
  }
  return seen;
}

}  // namespace earshot::cli
