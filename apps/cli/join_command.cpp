#include <fmt/format.h>

#include <thread>

#include "address.hpp"
#include "audio_writer.hpp"
#include "device.hpp"
#include "earshot/enet.hpp"
#include "earshot/warcraft3/midi.hpp"
#include "input.hpp"
#include "read_files.hpp"
#include "scene_messages.hpp"
#include "seat.hpp"
#include "song_input.hpp"
#include "terminal.hpp"

namespace earshot::cli {
namespace {

using namespace std::chrono_literals;

Time machine_time() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

/// One player of a scene that another process serves.
class SceneClient {
 public:
  SceneClient(const Options& options, Terminal& terminal)
      : options_{options}, terminal_{terminal} {}

  Result<void> connect(const Mounts& mounts) {
    const auto bank = open_bank(options_);
    if (!bank) return fail(bank.error());
    bank_ = *bank;
    auto network = parse_address(options_.address).and_then([this](EnetClientOptions chosen) {
      chosen.name = options_.listener;
      chosen.on_packet = [this](Delivery delivery, Packet packet) { take(delivery, packet); };
      chosen.on_message = [this](std::string_view text) { take(text); };
      return EnetClient::connect(std::move(chosen));
    });
    if (!network) return fail(network.error());
    network_ = std::make_unique<EnetClient>(std::move(*network));

    mounts_ = mounts;
    for (const Time deadline = machine_time() + 5s;
         !seat_ && !failure_ && machine_time() < deadline;) {
      if (auto polled = network_->poll(1ms); !polled) return polled;
    }
    if (!seat_)
      return fail(failure_.value_or(
          Error{Errc::disconnected, printable(options_.address) + " is not serving a scene"}));
    began_ = machine_time();
    return {};
  }

  [[nodiscard]] Seat& seat() { return *seat_; }

  /// With a writer, the machine's clock stands in for a sound card.
  Result<void> run(AudioWriter* writer, Trace* trace) {
    Step block{};
    for (Time next_note{0}; !was_interrupted() && !is_over();) {
      if (auto polled = network_->poll(1ms); !polled && !end_) return polled;
      if (failure_) return fail(*failure_);
      while (writer != nullptr &&
             to_time(seat_->frames() + step_frames / 2, output_rate) <= now()) {
        seat_->render(block);
        if (auto written = writer->write(block); !written) return written;
      }
      seat_->update(machine_time(), [this](Packet packet, Delivery delivery, Time /*arrival*/) {
        network_->send(delivery, packet);
      });

      const auto heard = seat_->client().heard_time();
      if (!heard) continue;
      terminal_.show_progress(fmt::format("{} ms behind, at", seat_->client().delay() / 1ms),
                              std::max(*heard, Time{0}), std::nullopt);
      if (trace == nullptr || now() < next_note) continue;
      next_note = now() + 250ms;
      const Time when =
          writer != nullptr ? began_ + to_time(seat_->frames(), output_rate) : machine_time();
      trace->note_clock(seat_->frames(), when, *heard, seat_->client().delay());
    }
    if (!seat_->client().heard_time() && !end_) terminal_.tell("nothing was heard from the server");
    return {};
  }

 private:
  [[nodiscard]] Time now() const { return machine_time() - began_; }

  [[nodiscard]] bool is_over() const {
    if (now() >= options_.longest.value_or(Time::max())) return true;
    return end_ && (seat_->client().heard_time().value_or(*end_) >= *end_ || now() > give_up_at_);
  }

  void take(Delivery delivery, Packet packet) {
    constexpr std::size_t most_early = 16'384;
    if (seat_) {
      seat_->post(machine_time(), delivery, packet);
    } else if (delivery == Delivery::reliable && early_.size() < most_early) {
      early_.emplace_back(packet.begin(), packet.end());
    }
  }

  void take(std::string_view text) {
    const auto message = read_message(text);
    if (message) {
      std::visit([this](const auto& each) { follow(each); }, *message);
    } else {
      failure_ = message.error();
    }
  }

  void follow(const Pose& pose) {
    if (seat_) seat_->add_pose(pose);
  }
  void follow(const Order& order) {
    if (seat_) seat_->add_order(order);
  }
  void follow(const Sight& /*sight*/) {}
  void follow(const ViewEnd& /*end*/) {}
  void follow(const SceneEnd& end) {
    if (end_) return;
    end_ = end.time;
    give_up_at_ = now() + 15s;
  }

  void follow(const Welcome& welcome) {
    if (seat_) return;
    const auto on_problem = [this](const Error& problem) {
      if (problem.code == Errc::wrong_version)
        failure_ = problem;
      else
        terminal_.report(problem);
    };
    auto seat = Seat::create(
        {.mounts = mounts_,
         .other_formats = welcome.uses_warcraft ? warcraft3::midi_decoder(mounts_, bank_) : nullptr,
         .rules = welcome.rules,
         .on_problem = on_problem,
         .bank = bank_},
        options_.link, options_.seed);
    if (!seat) {
      failure_ = seat.error();
      return;
    }
    seat_ = std::move(*seat);
    for (const auto& packet : std::exchange(early_, {})) take(Delivery::reliable, packet);
    if (welcome.is_guest)
      terminal_.tell(
          fmt::format("the scene has no {}, so you are a guest at the origin", options_.listener));
  }

  const Options& options_;
  Terminal& terminal_;
  Mounts mounts_;
  Bank bank_;
  std::unique_ptr<EnetClient> network_;
  std::unique_ptr<Seat> seat_;
  std::vector<std::vector<std::uint8_t>> early_;  // Reliable packets that overtook the welcome.
  std::optional<Error> failure_;
  Time began_ = machine_time(), give_up_at_{0};
  std::optional<Time> end_;
};

Result<void> record(SceneClient& client, AudioWriter& writer, Trace* trace,
                    const std::function<Result<void>()>& may_write) {
  // What was heard before a connection broke is worth keeping.
  auto ran = client.run(&writer, trace);
  if (!ran && ran.error().code != Errc::disconnected) return ran;
  return may_write().and_then([&] { return writer.finish(); }).and_then([&] { return ran; });
}

Result<void> listen(SceneClient& client, Trace* trace) {
  const auto device =
      open_device([&seat = client.seat()](std::span<float> out) { seat.render(out); },
                  "-o records to a file instead");
  if (!device) return fail(device.error());
  auto ran = client.run(nullptr, trace);
  client.seat().client().disconnect();
  std::this_thread::sleep_for(device_drain);
  return ran;
}

}  // namespace

Result<Outcome> join(const Options& options) {
  const auto roots =
      options.mounts.empty() ? std::vector<std::filesystem::path>{"."} : options.mounts;
  const auto opened = open_mounts(roots);
  if (!opened) return fail(opened.error());
  const auto files = std::make_shared<ReadFiles>(*opened, roots);
  const auto may_write = [&] { return files->check_not_read(options.output); };
  Mounts mounts;
  mounts.add(files);
  const auto trace = Trace::open(options.trace);
  if (!trace) return fail(trace.error());
  catch_interrupts();
  const auto writer = options.output.empty()
                          ? nullptr
                          : AudioWriter::create(options.output, output_rate, std::nullopt);
  if (!writer) return fail(writer.error());

  Terminal terminal;
  SceneClient client{options, terminal};
  return client.connect(mounts)
      .and_then([&] {
        return *writer ? record(client, **writer, trace->get(), may_write)
                       : listen(client, trace->get());
      })
      .and_then([&] { return *trace ? (*trace)->finish() : Result<void>{}; })
      .map([&] { return terminal.outcome(); });
}

}  // namespace earshot::cli
