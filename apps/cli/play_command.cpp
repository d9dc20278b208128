#include <thread>

#include "earshot/sdl_device.hpp"
#include "session.hpp"

namespace earshot::cli {
namespace {

using namespace std::chrono_literals;

// A scene may play for ever, so only its opening is checked beforehand.
constexpr Time previewed = 1h;
constexpr std::int64_t preview_work = 100'000'000;

Result<SdlDevice> open_device(Session& session) {
  const QuietStandardError quiet;
  auto device = SdlDevice::open([&session](std::span<float> out) { session.render(out); },
                                {.rate = output_rate});
  if (device) return device;
  return fail(device.error().code,
              device.error().message + "; `earshot render` writes a file instead");
}

}  // namespace

Result<Outcome> play(const ListenOptions& options) {
  const auto input = open_input(options);
  if (!input) return fail(input.error());
  const auto seen = preview(*input, options.longest, previewed, preview_work);
  if (!seen) return fail(seen.error());
  if (seen->ended && seen->reached == Time{0}) return fail(never_waits(options));

  Terminal terminal;
  const auto created = Session::create(options, *input, *seen, Loading::threads, terminal);
  if (!created) return fail(created.error());
  Session& session = **created;
  const auto device = open_device(session);
  if (!device) return fail(device.error());

  catch_interrupts();
  Result<void> updated;
  while (updated && !was_interrupted() &&
         session.heard_time() < session.end().value_or(Time::max())) {
    updated = session.update();
    terminal.show_progress(device->is_connected() ? "playing" : "waiting for a sound device at",
                           std::max(session.heard_time(), Time{0}),
                           seen->ended ? std::optional{seen->reached} : std::nullopt);
    std::this_thread::sleep_for(4ms);
  }
  session.fade_out();
  std::this_thread::sleep_for(50ms);  // For the fade to leave the device's buffer.
  return updated.map([&] { return terminal.outcome(); });
}

}  // namespace earshot::cli
