// `play` and `render` for a song, which one client plays for its own player.

#include <fmt/format.h>

#include <thread>

#include "audio_writer.hpp"
#include "device.hpp"
#include "output_path.hpp"
#include "song_input.hpp"

namespace earshot::cli {
namespace {

class Recital {
 public:
  explicit Recital(const Options& options) : options_{options} {}

  Result<void> start(Loading loading) {
    // Names are not heard, so their encoding does not matter here.
    auto song = open_song(options_, {.on_problem = nullptr});
    if (!song) return fail(song.error());
    span_ = song->span();
    const auto bank = open_bank(options_);
    if (!bank) return fail(bank.error());
    auto trace = check_not_input(options_.output, options_.input)
                     .and_then([this] { return check_not_input(options_.trace, options_.input); })
                     .and_then([this] { return Trace::open(options_.trace); });
    if (!trace) return fail(trace.error());
    trace_ = std::move(*trace);

    auto client = Client::create({.send = [](Delivery, Packet) {},
                                  .rate = output_rate,
                                  .loading = loading,
                                  .on_problem =
                                      [this](const Error& problem) {
                                        if (problem.code == Errc::bad_bank)
                                          failure_ = problem;
                                        else
                                          terminal.report(problem);
                                      },
                                  .bank = *bank,
                                  .on_note =
                                      [this](const NoteEvent& event) {
                                        if (trace_) trace_->note_key(event);
                                      }});
    if (!client) return fail(client.error());
    client_ = std::make_unique<Client>(std::move(*client));
    return client_->songs()
        .play(std::make_shared<Song>(std::move(*song)))
        .and_then([this](SongId id) {
          id_ = id;
          return update();
        });
  }

  [[nodiscard]] Result<void> update() {
    client_->update();
    return failure_ ? Result<void>{fail(*failure_)} : Result<void>{};
  }
  [[nodiscard]] Client& client() { return *client_; }
  [[nodiscard]] Time longest() const { return options_.longest.value_or(Time::max()); }
  [[nodiscard]] Time length() const {
    return std::min(std::chrono::round<Time>(span_.to - span_.from), longest());
  }
  /// How much has been heard. Empty once the last note has died away.
  [[nodiscard]] std::optional<Time> progress() {
    const auto position = client_->songs().position(id_);
    return position ? std::optional{std::chrono::round<Time>(*position - span_.from)}
                    : std::nullopt;
  }

  Result<Outcome> finish() {
    const bool is_whole = !progress();
    client_->songs().stop(id_);
    client_->update();
    const NoteStats notes = client_->stats().notes;
    const auto tell = [this](std::uint64_t count, std::string_view why) {
      if (count > 0)
        terminal.tell(fmt::format("{} note{} {}", count, count == 1 ? " was" : "s were", why));
    };
    tell(notes.not_in_bank, "silent: the bank has no sound for that key or instrument");
    tell(notes.too_late, "left out: loading fell behind");
    tell(notes.over_cap,
         fmt::format("cut short or left out: {} sound at once", SongOptions{}.voices));
    if (is_whole && notes.played + notes.not_in_bank + notes.too_late == 0)
      terminal.tell(fmt::format("{} has no notes to play", options_.input.string()));
    if (auto traced = trace_ ? trace_->finish() : Result<void>{}; !traced)
      return fail(traced.error());
    return notes.played == 0 && notes.not_in_bank > 0 ? Outcome::sounds_missing
                                                      : terminal.outcome();
  }

  Terminal terminal;

 private:
  const Options& options_;
  Crop span_;
  std::unique_ptr<Trace> trace_;
  std::optional<Error> failure_;
  std::unique_ptr<Client> client_;
  SongId id_;
};

Result<void> record(Recital& recital, AudioWriter& writer) {
  const std::int64_t most =
      recital.longest() == Time::max() ? INT64_MAX : to_frames(recital.longest(), output_rate);
  const std::int64_t least = to_frames(recital.length(), output_rate);
  Step block{};
  for (std::int64_t written = 0; !was_interrupted();) {
    const std::int64_t count =
        std::min<std::int64_t>((recital.progress() ? most : least) - written, step_frames);
    if (count <= 0) break;
    recital.client().render(block);
    auto stepped =
        writer.write(std::span{block}.first(2 * count)).and_then([&] { return recital.update(); });
    if (!stepped) return stepped;
    written += count;
    recital.terminal.show_progress(
        "rendering", std::min(to_time(written, output_rate), recital.length()), recital.length());
  }
  return {};
}

}  // namespace

Result<Outcome> play_song(const Options& options) {
  Recital recital{options};
  if (auto started = recital.start(Loading::threads); !started) return fail(started.error());
  const auto device = open_device([&](std::span<float> out) { recital.client().render(out); },
                                  "`earshot render` writes a file instead");
  if (!device) return fail(device.error());

  catch_interrupts();
  while (!was_interrupted() && recital.progress().value_or(Time::max()) < recital.longest()) {
    recital.terminal.show_progress(
        device->is_connected() ? "playing" : "waiting for a sound device at",
        std::min(recital.progress().value_or(Time{0}), recital.length()), recital.length());
    std::this_thread::sleep_for(std::chrono::milliseconds{4});
    if (auto updated = recital.update(); !updated) return fail(updated.error());
  }
  auto outcome = recital.finish();
  std::this_thread::sleep_for(device_drain);
  return outcome;
}

Result<Outcome> render_song(const Options& options) {
  Recital recital{options};
  if (auto started = recital.start(Loading::in_step); !started) return fail(started.error());
  catch_interrupts();
  constexpr Time longest_release = std::chrono::seconds{70};
  const auto writer = AudioWriter::create(
      options.output, output_rate, to_frames(recital.length() + longest_release, output_rate));
  if (!writer) return fail(writer.error());
  if (auto recorded = record(recital, **writer); !recorded) return fail(recorded.error());
  if (was_interrupted()) return Outcome::interrupted;
  return (*writer)->finish().and_then([&] { return recital.finish(); });
}

}  // namespace earshot::cli
