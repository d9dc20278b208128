#include "scene/input.hpp"

#include <fmt/format.h>

#include "common/read_files.hpp"

namespace earshot::apps {

Result<Preview> preview(const SceneOptions& options, const Input& input, Time horizon,
                        std::int64_t most_work) {
  Preview seen;
  const auto files = std::make_shared<ReadFiles>(input.mounts, input.roots);
  Mounts noting;
  noting.add(files);
  files->add_root(options.input);
  const auto note = [&](const Actor& actor) {
    if (static_cast<std::size_t>(actor.id) == seen.actors.size()) seen.actors.push_back(actor);
  };
  const auto note_order = [&](const Actor& actor, const Order& order) {
    if (needs_client(order)) seen.need_clients.insert(actor.name);
    if (std::holds_alternative<MeterOrder>(order)) seen.reads_meters = true;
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
  seen.mix = stage.mix();
  seen.definitions = stage.definitions_name();
  seen.reached = stage.now();
  seen.uses_warcraft = stage.uses_warcraft();
  seen.ended = stage.end().has_value();

  if (seen.ended && seen.reached == Time{0}) {
    return fail(Errc::bad_argument,
                fmt::format("{}: there is nothing to hear, because a scene ends when its script "
                            "does; end it with wait(seconds)",
                            options.input.string()));
  }
  for (const std::filesystem::path& written : {options.output, options.trace}) {
    if (auto free = files->check_not_read(written); !free) return fail(free.error());
  }
  return seen;
}

}  // namespace earshot::apps
