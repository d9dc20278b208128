#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "common/system.hpp"
#include "earshot/paths.hpp"

namespace earshot::apps::cli {
namespace {

constexpr int exit_failure = 1, exit_usage = 2, exit_no_device = 3, exit_interrupted = 130;
constexpr bool has_network = EARSHOT_HAS_ENET, has_studio = EARSHOT_HAS_STUDIO;

/// CLI11's own range check lets NaN through.
CLI::Validator within(double least, double most) {
  const std::string range = fmt::format("a number from {} to {}", least, most);
  return {[=](const std::string& text) {
            char* end = nullptr;
            const double value = std::strtod(text.c_str(), &end);
            const bool valid = !text.empty() && *end == '\0' && value >= least && value <= most;
            return valid ? "" : fmt::format("{} is not {}", text, range);
          },
          ""};
}

template <class Unit, class Field>
CLI::Option* add_time(CLI::App& command, const std::string& name, Field& field,
                      const std::string& help) {
  return command.add_option_function<double>(
      name,
      [&field](double value) {
        field = std::chrono::round<Time>(std::chrono::duration<double, Unit>{value});
      },
      help);
}

/// On Windows, CLI11 would not read a path as UTF-8.
CLI::Option* add_path(CLI::App& command, const std::string& name, std::filesystem::path& path,
                      const std::string& help) {
  return command.add_option_function<std::string>(
      name, [&path](const std::string& text) { path = path_from_utf8(text); }, help);
}

void add_mounts(CLI::App& command, Options& options, const std::string& help) {
  const auto set = [&options](const std::vector<std::string>& paths) {
    for (const std::string& path : paths) options.mounts.push_back(path_from_utf8(path));
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--mount", set,
          "A folder, a Quake .pak, or a Warcraft III archive or map; repeatable. " + help)
      ->type_name("PATH")
      ->allow_extra_args(false);
}

void add_run_options(CLI::App& command, Options& options, const std::string& trace_help) {
  add_time<std::ratio<1>>(command, "--seconds", options.longest, "Stop after this long")
      ->type_name("N")
      ->check(within(0.001, 31'536'000));
  command.add_option("--seed", options.seed, "For everything random; 1 by default")->type_name("N");
  add_path(command, "--trace", options.trace, "Write JSON lines: " + trace_help)->type_name("FILE");
}

void add_edition(CLI::App& command, Options& options) {
  command.add_flag_callback(
      "--roc", [&options] { options.edition = warcraft3::Edition::reign_of_chaos; },
      "Use Reign of Chaos's skins, not The Frozen Throne's");
}

void add_race(CLI::App& command, Options& options) {
  const auto set = [&options](const std::string& name) {
    options.race = warcraft3::race_named(name);
    if (options.race.value_or(warcraft3::Race::other) == warcraft3::Race::other)
      throw CLI::ValidationError{"--race", "give Human, Orc, NightElf or Undead"};
  };
  command
      .add_option_function<std::string>("--race", set, "Whose music a map plays; Human by default")
      ->type_name("NAME");
}

void add_scene_options(CLI::App& command, Options& options, const char* inputs) {
  add_path(command, "INPUT", options.input, inputs)->required()->type_name("");
  add_mounts(command, options, "The scene's own folder comes last");
  add_edition(command, options);
  add_run_options(command, options, "who heard each sound, and why the others did not");
}

void add_link_options(CLI::App& command, LinkConditions& link) {
  add_time<std::milli>(command, "--latency", link.latency, "Simulated delay, one way")
      ->type_name("MS")
      ->check(within(0, 10'000));
  add_time<std::milli>(command, "--jitter", link.jitter, "Up to this much more, for each packet")
      ->type_name("MS")
      ->check(within(0, 10'000));
  command.add_option("--loss", link.loss, "The share of packets that are lost")
      ->type_name("FRACTION")
      ->check(within(0, 1));
  command.add_option("--bytes-per-second", link.bytes_per_second, "The most that the link carries")
      ->type_name("N")
      ->check(within(0, 1e12));
  command.add_option("--duplicates", link.duplication, "The share that arrive twice")
      ->type_name("FRACTION")
      ->check(within(0, 1));
}

void add_listening_options(CLI::App& command, Options& options) {
  const auto set_speakers = [&options](const std::string& name) {
    options.speakers = speakers_named(name);
    if (!options.speakers)
      throw CLI::ValidationError{"--speakers", "give stereo, headphones, mono, 5.1 or 7.1"};
  };
  command
      .add_option_function<std::string>("--speakers", set_speakers,
                                        "stereo (the default), headphones, mono, 5.1 or 7.1")
      ->type_name("NAME");
  command
      .add_option_function<std::string>(
          "--hrtf", [&options](const std::string& path) { options.hrtf = path_from_utf8(path); },
          "Listen on headphones, with this head instead of MIT's KEMAR")
      ->type_name("FILE.sofa");
  command.add_option("--volume", options.volume, "The player's master volume, from 0 to 1")
      ->type_name("V")
      ->check(within(0, 1));
  command.add_flag("--captions", options.prints_captions, "Print the captions of defined sounds");
}

void add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
              const std::string& type, const std::string& help) {
  command.add_option(name, values, help)->type_name(type)->delimiter(',')->allow_extra_args(false);
}

void add_song_options(CLI::App& command, Options& options) {
  SongEdits& edits = options.edits;
  add_list(command, "--mute", edits.mute, "TRACKS",
           "Of a song, as `earshot info` numbers them: 2,5");
  add_list(command, "--solo", edits.solo, "TRACKS", "Only these are heard");
  add_list(command, "--accent", edits.accent, "TRACKS", "These are louder");
  add_list(command, "--fader", edits.fader, "[TRACK:]V", "A track's volume, from 0 to 1");
  add_list(command, "--transpose", edits.transpose, "[TRACK:]N",
           "In semitones; with no track, all but the drums");
  add_list(command, "--instrument", edits.instrument, "[TRACK:]N", "A number or a name, likewise");
  add_list(command, "--crop", edits.crop, "FROM:TO", "In seconds; either may be left out");
  command.add_option("--encoding", options.encoding, "Of a song's names; UTF-8 by default")
      ->type_name("NAME");
}

void add_bank(CLI::App& command, Options& options) {
  command.add_flag("--dry", options.dry, "Play songs with no reverb or chorus");
  add_path(command, "--bank", options.bank,
           "A SoundFont or a folder of notes; the system's SoundFont by default")
      ->type_name("PATH");
}

void add_choice(CLI::App& command, const std::string& name, std::string& value,
                const std::vector<std::string>& choices, const std::string& help) {
  command.add_option(name, value, help)->type_name("")->check(CLI::IsMember(choices));
}

void add_slice_options(CLI::App& command, Options& options) {
  CLI::Option* const master =
      add_path(command, "MASTER", options.input, "The template, rendered to an audio file")
          ->type_name("");
  add_path(command, "DIR", options.output, "The bank to make, or to add to")->type_name("");
  add_path(command, "--template", options.slice_template, "Write the MIDI file of all notes")
      ->type_name("OUT.mid")
      ->excludes(master);
  add_choice(command, "--preset", options.preset, {"plucked", "continuous", "drums"},
             "To -10 dB peak (the default), -20 dB RMS or -4 dB peak");
  add_list(command, "--instrument", options.edits.instrument, "N",
           "Which instruments it plays; by default, all that no other does");
  command.add_option("--name", options.slice_name, "Its folder; the master's name by default")
      ->type_name("NAME");
  add_choice(command, "--format", options.slice_format, {"flac", "wav", "ogg"}, "flac by default");
}

void add_microphone_options(CLI::App& command, Options& options) {
  CLI::Option* const microphone = command.add_flag_callback(
      "--microphone", [&options] { options.microphone = options.microphone.value_or(""); },
      "Talk: send the microphone whenever it hears speech");
  command
      .add_option_function<std::string>(
          "--microphone-name", [&options](const std::string& name) { options.microphone = name; },
          "Which one; the system's default otherwise")
      ->type_name("NAME")
      ->needs(microphone);
  command
      .add_flag_callback(
          "--raw-microphone", [&options] { options.filters_microphone = false; },
          "Remove no echo or noise")
      ->needs(microphone);
  command.add_option("--radio", options.radio, "Talk on this channel too")
      ->type_name("CHANNEL")
      ->needs(microphone);
  add_choice(command, "--effort", options.effort, {"whisper", "talk", "shout"},
             "How far you are heard; talk by default");
}

using Command = Result<Outcome> (*)(const Options&);

/// Parsing sets `chosen` to the command that was named.
void add_commands(CLI::App& app, Options& options, Command& chosen) {
  const auto add = [&](const std::string& name, Command command,
                       const std::string& help) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
  };
  const auto add_output = [&](CLI::App& command, const std::string& help) {
    return add_path(command, "-o,--output", options.output,
                    help + "48 kHz .wav (float), .flac or .ogg")
        ->type_name("OUT");
  };

  CLI::App& playing =
      add("play", play, "Play a scene, a song or an audio file on the sound device");
  CLI::App& rendering = add("render", render, "The same, faster than real time, to a file");
  for (CLI::App* command : {&playing, &rendering}) {
    add_scene_options(
        *command, options,
        "A scene (.lua), a song, an audio file, a Warcraft III map, or a mounted sound");
    command->add_option("--as", options.listener, "Whose ears; the first player to join by default")
        ->type_name("NAME");
    add_listening_options(*command, options);
    add_link_options(*command, options.link);
    add_bank(*command, options);
    add_race(*command, options);
    add_song_options(*command, options);
  }
  add_output(rendering, "")->required();

  if constexpr (has_network) {
    CLI::App& serving = add("serve", serve, "Run a scene for players who join over UDP");
    add_scene_options(serving, options,
                      "A scene (.lua), an audio file, a Warcraft III map, or a mounted sound");
    serving.add_option("--port", options.port, "0 picks a free one")
        ->required()
        ->type_name("N")
        ->check(within(0, 65'535));
    serving
        .add_option("--listen", options.address,
                    "127.0.0.1 by default; 0.0.0.0 lets other machines in")
        ->type_name("ADDRESS");
    serving
        .add_option("--watcher", options.watchers,
                    "A visitor whose studio may show the whole scene, or * for all; repeatable")
        ->type_name("NAME")
        ->allow_extra_args(false);
    serving
        .add_option("--invitation", options.invitation,
                    "The code that every player needs, or new; other machines always need one")
        ->type_name("CODE");
    serving.add_flag("--speech", options.allows_speech, "Let every player and guest talk");

    CLI::App& joining = add("join", join, "Hear a served scene as one of its players");
    joining.add_option("ADDRESS", options.address, "HOST:PORT, or HOST:PORT/INVITATION")
        ->required()
        ->type_name("");
    joining.add_option("--as", options.listener, "Which player")->required()->type_name("NAME");
    add_mounts(joining, options, "The current folder by default");
    joining
        .add_option(
            "--offer", options.offered_songs,
            "A mounted file of your own that the server may have you perform or say; repeatable")
        ->type_name("SONG")
        ->allow_extra_args(false);
    add_run_options(joining, options, "the scene time being heard, and the delay");
    add_listening_options(joining, options);
    add_link_options(joining, options.link);
    add_bank(joining, options);
    add_microphone_options(joining, options);
    add_output(joining, "Record instead of playing: ");
  }

  CLI::App& describing =
      add("info", info, "Show an audio file's format and length, or a song's tracks");
  add_path(describing, "FILE", options.input, "An audio file or a song")->required()->type_name("");
  describing.add_flag("--json", options.as_json, "As one JSON object");
  add_mounts(describing, options, "FILE may then be a name or a label in it");
  add_song_options(describing, options);
  describing
      .add_option("--budget", options.budget.bytes_per_second,
                  "A performer's bytes a second; 256 by default")
      ->type_name("N")
      ->check(within(PerformanceBudget::fewest_bytes, PerformanceBudget::most_bytes));
  describing
      .add_option("--voices", options.budget.voices, "A performer's notes at once; 64 by default")
      ->type_name("N")
      ->check(within(1, PerformanceBudget::most_voices));

  CLI::App& checking =
      add("check", check, "Show the files of defined sounds: faults, loudness and memory");
  add_path(checking, "FILE", options.input, "A definitions file, such as sounds.toml")
      ->required()
      ->type_name("");
  checking.add_flag("--json", options.as_json, "As one JSON object");
  add_mounts(checking, options, "The file's own folder comes last");

  CLI::App& inspecting =
      add("inspect", inspect, "Show what a Warcraft III map plays, and what is wrong with it");
  add_path(inspecting, "MAP", options.input, "A .w3m, a .w3x or a campaign's .w3n")
      ->required()
      ->type_name("");
  inspecting.add_flag("--json", options.as_json, "As one JSON object");
  add_mounts(inspecting, options, "Without the game's data, stock paths are not checked");
  add_edition(inspecting, options);

  CLI::App& converting =
      add("convert", convert, "Convert songs between MIDI and Musician's formats");
  add_path(converting, "IN", options.input, "A song, a folder of songs, or MusicianList.lua")
      ->required()
      ->type_name("");
  add_path(converting, "OUT", options.output,
           ".mid, .esong, .mus, .muz, or .txt to paste into Musician; for many songs, a folder")
      ->required()
      ->type_name("");
  add_song_options(converting, options);
  add_choice(converting, "--mode", options.mode, {"durations", "live"},
             "How Musician stores notes");
  add_choice(converting, "--format", options.song_format, {"esong", "mid", "mus", "muz", "txt"},
             "Of many songs; esong by default");

  if constexpr (has_studio) {
    add_path(add("studio", studio, "Open the desktop program"), "FILE", options.input,
             "A song, a library, a scene or definitions")
        ->type_name("");
  }

  add_slice_options(add("slice", slice, "Cut a recording of every note into a bank"), options);
}

int exit_code(const Result<Outcome>& outcome) {
  if (!outcome) {
    print_problem(outcome.error());
    return outcome.error().code == Errc::no_device ? exit_no_device : exit_failure;
  }
  if (std::fflush(stdout) != 0) return exit_failure;
  return *outcome == Outcome::complete      ? 0
         : *outcome == Outcome::interrupted ? exit_interrupted
                                            : exit_failure;
}

int run(int argc, char** argv) {
  prepare_terminal();
  CLI::App app{"Earshot, the audio engine for multiplayer games", "earshot"};
  app.set_version_flag("--version", "earshot " EARSHOT_VERSION);
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // A path may begin with a slash.

  Options options;
  Command command = nullptr;
  add_commands(app, options, command);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    print_problem(
        fail(Errc::bad_argument, fmt::format("{}; see `earshot {}--help`", error.what(),
                                             commands.empty() ? "" : commands[0]->get_name() + " "))
            .value());
    return exit_usage;
  }
  if (command != nullptr) return exit_code(command(options));
  std::cerr << app.help();
  return exit_usage;
}

}  // namespace
}  // namespace earshot::apps::cli

int main(int argc, char** argv) {
  try {
    return earshot::apps::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "earshot: " << earshot::printable(error.what()) << '\n';
    return earshot::apps::cli::exit_failure;
  }
}
