#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"

namespace earshot::cli {
namespace {

constexpr int exit_failure = 1, exit_usage = 2, exit_no_device = 3, exit_interrupted = 130;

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

void add_listen_options(CLI::App& command, ListenOptions& options) {
  command.add_option("INPUT", options.input, "A scene (.lua) or an audio file")
      ->required()
      ->type_name("");
  command.add_option("--as", options.listener, "Whose ears; the first player to join by default")
      ->type_name("NAME");
  command
      .add_option("--mount", options.mounts,
                  "A folder to search before the scene's own; repeatable")
      ->type_name("PATH")
      ->allow_extra_args(false);
  add_time<std::ratio<1>>(command, "--seconds", options.longest, "Stop after this long")
      ->type_name("N")
      ->check(within(0.001, 31'536'000));
  command
      .add_option("--seed", options.seed, "For math.random and the network's faults; 1 by default")
      ->type_name("N");
  add_time<std::milli>(command, "--latency", options.link.latency, "Network delay, one way")
      ->type_name("MS")
      ->check(within(0, 10'000));
  add_time<std::milli>(command, "--jitter", options.link.jitter,
                       "Up to this much more, for each packet")
      ->type_name("MS")
      ->check(within(0, 10'000));
  command.add_option("--loss", options.link.loss, "The share of packets that are lost")
      ->type_name("FRACTION")
      ->check(within(0, 1));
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
  CLI::App app{"Earshot, the audio engine for multiplayer games", "earshot"};
  app.set_version_flag("--version", "earshot " EARSHOT_VERSION);
  app.require_subcommand(0, 1);

  ListenOptions listen;
  std::filesystem::path file;
  bool as_json = false;
  CLI::App& play_command =
      *app.add_subcommand("play", "Play a scene or an audio file on the sound device");
  add_listen_options(play_command, listen);
  CLI::App& render_command =
      *app.add_subcommand("render", "The same, faster than real time, to a file");
  add_listen_options(render_command, listen);
  render_command.add_option("-o,--output", file, "48 kHz stereo .wav (float), .flac or .ogg")
      ->required()
      ->type_name("OUT");
  CLI::App& info_command = *app.add_subcommand("info", "Show an audio file's format and length");
  info_command.add_option("FILE", file, "An audio file")->required()->type_name("");
  info_command.add_flag("--json", as_json, "As one JSON object");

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
  if (play_command) return exit_code(play(listen));
  if (render_command) return exit_code(render(listen, file));
  if (info_command) return exit_code(info(file, as_json));
  std::cerr << app.help();
  return exit_usage;
}

}  // namespace
}  // namespace earshot::cli

int main(int argc, char** argv) {
  try {
    return earshot::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "earshot: " << earshot::printable(error.what()) << '\n';
    return earshot::cli::exit_failure;
  }
}
