#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "scene/loading/open_input.hpp"

namespace earshot::apps::cli {
namespace {

using Json = nlohmann::ordered_json;
using Report = warcraft3::MapReport;

template <class Enum>
std::string_view word_for(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<std::size_t>(value)];
}
std::string_view word_for(Report::Status status) {
  return word_for(status,
                  {"in the map", "in the game data", "not checked", "missing", "unplayable"});
}
std::string_view word_for(Report::Sound::Kind kind) {
  return word_for(kind, {"sound", "label", "music", "ambience", "named"});
}
std::string_view word_for(Report::Problem::Kind kind) {
  return word_for(kind, {"missing", "unplayable", "unused import", "replaces stock",
                         "wrong duration", "damaged"});
}

Json facts_of(const std::vector<Report::File>& files) {
  Json list = Json::array();
  for (const Report::File& file : files) {
    Json& entry = list.emplace_back(Json{{"name", file.name}, {"status", word_for(file.status)}});
    if (!file.length_ms) continue;
    entry["file"] = file.found_as;
    entry["duration_ms"] = *file.length_ms;
  }
  return list;
}

Json facts_of(const Report& report) {
  Json facts{{"script", report.script.empty() ? Json{} : Json(report.script)},
             {"game_data", report.has_game_data},
             {"music", report.start_up ? Json(report.start_up->music) : Json{}}};
  for (std::size_t race = 0; race < report.playlists.size(); ++race)
    facts["playlists"][warcraft3::race_names[race]] = facts_of(report.playlists[race]);
  facts["sounds"] = facts["computed"] = facts["problems"] = Json::array();
  for (const Report::Sound& sound : report.sounds) {
    Json& entry = facts["sounds"].emplace_back(Json{
        {"kind", word_for(sound.kind)}, {"name", sound.name}, {"files", facts_of(sound.files)}});
    if (sound.line > 0) entry["line"] = sound.line;
    if (sound.recorded_ms) entry["recorded_ms"] = *sound.recorded_ms;
  }
  for (const auto& [native, line] : report.computed)
    facts["computed"].push_back({{"native", native}, {"line", line}});
  facts["imports"] = facts_of(report.imports);
  facts["unnamed_files"] = report.unnamed_files;
  for (const auto& [kind, name, message] : report.problems)
    facts["problems"].push_back({{"kind", word_for(kind)}, {"name", name}, {"message", message}});
  return facts;
}

void say(std::string_view line) { fmt::print("{}\n", printable(line)); }

std::string outcome_of(const Report::File& file) {
  if (!file.length_ms) return std::string{word_for(file.status)};
  return fmt::format("{} ms, {}{}", *file.length_ms, word_for(file.status),
                     file.found_as == file.name ? "" : " as " + file.found_as);
}

void print_music(const Report& report) {
  if (!report.start_up)
    return say("The script sets no start-up music that can be read without running it.");
  say(fmt::format("Start-up music: \"{}\", from {}", report.start_up->music,
                  report.start_up->random
                      ? "a random track"
                      : fmt::format("track {}", report.start_up->index + std::int64_t{1})));
  for (std::size_t race = 0; race < report.playlists.size(); ++race) {
    const auto& tracks = report.playlists[race];
    say(fmt::format("  {}{}", warcraft3::race_names[race],
                    !tracks.empty()        ? ""
                    : report.has_game_data ? ": no music"
                                           : ": not checked"));
    for (const Report::File& file : tracks)
      say(fmt::format("    {}: {}", file.name, outcome_of(file)));
  }
}

void print_sound(const Report::Sound& sound, bool has_game_data) {
  const std::string heading =
      fmt::format("  {:>6}  {:<8}  {}", sound.line > 0 ? std::to_string(sound.line) : "-",
                  word_for(sound.kind), sound.name);
  if (sound.files.size() == 1 && sound.files[0].name == sound.name)
    return say(heading + ": " + outcome_of(sound.files[0]));
  say(heading + (!sound.files.empty() ? ""
                 : has_game_data      ? ": no mounted table has it"
                                      : ": not checked"));
  for (const Report::File& file : sound.files)
    say(fmt::format("{:22}{}: {}", "", file.name, outcome_of(file)));
}

void print_report(const Report& report) {
  say(report.script.empty() ? "The map has no script." : "Script: " + report.script);
  if (!report.has_game_data)
    say("No game data is mounted, so stock paths and labels are not checked; use --mount.");
  fmt::print("\n");
  print_music(report);
  fmt::print("\nSounds, by the script's line, or - for the sound list and the skin: {}\n",
             report.sounds.size());
  for (const Report::Sound& sound : report.sounds) print_sound(sound, report.has_game_data);
  if (!report.computed.empty())
    fmt::print("\nComputed at run time, so the map may play more than is listed:\n");
  for (const auto& [native, line] : report.computed) say(fmt::format("  {:>6}  {}", line, native));
  fmt::print("\nImported sounds: {}\n", report.imports.size());
  for (const Report::File& file : report.imports)
    say(fmt::format("  {}: {}", file.name, outcome_of(file)));
  if (report.unnamed_files > 0)
    fmt::print("  Files of any kind whose names the archive does not list: {}\n",
               report.unnamed_files);
  fmt::print("\nProblems: {}\n", report.problems.size());
  for (const Report::Problem& problem : report.problems) say("  " + problem.message);
}

}  // namespace

Result<Outcome> inspect(const Options& options) {
  return inspect_map(options).map([&](const Report& report) {
    if (options.as_json) {
      // As ASCII, which also keeps every control character from the terminal.
      fmt::print("{}\n", facts_of(report).dump(-1, ' ', true, Json::error_handler_t::replace));
    } else {
      print_report(report);
    }
    return Outcome::complete;
  });
}

}  // namespace earshot::apps::cli
