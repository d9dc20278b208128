#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "input.hpp"

namespace earshot::cli {

Result<Outcome> info(const Options& options) {
  const std::filesystem::path& file = options.input;
  const auto audio = read_file_info(file);
  if (!audio) return fail(audio.error());
  if (audio->cut_short) print_problem(cut_short_notice(file.string(), *audio));

  const double duration_ms =
      std::round(static_cast<double>(audio->frames) * 1e6 / audio->rate) / 1e3;
  nlohmann::ordered_json facts{{"format", audio->format},
                               {"rate", audio->rate},
                               {"channels", audio->channels},
                               {"frames", audio->frames},
                               {"duration_ms", duration_ms}};
  if (const std::optional<LoopPoints> loop = audio->loop) {
    facts["loop_start"] = loop->start;
    facts["loop_end"] = loop->end;
  }
  if (audio->cut_short) facts["cut_short"] = true;

  if (options.as_json) {
    fmt::print("{}\n", facts.dump());
  } else {
    for (const auto& [key, value] : facts.items()) {
      fmt::print("{:<13}{}\n", key + ":",
                 value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
  return Outcome::complete;
}

}  // namespace earshot::cli
