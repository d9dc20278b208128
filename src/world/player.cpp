#include "world/player.hpp"

#include <fmt/format.h>

namespace earshot {
namespace {

// A client answers at most once for each packet, and sends a little more when traced. Networks
// repeat packets, so it is allowed several times that.
constexpr double allowance_per_packet = 8, allowance_per_second = 500, max_allowance = 5000;
// Only a client that has stopped reading lets this much go unacknowledged.
constexpr std::size_t max_backlog = 131'072;

}  // namespace

void ConnectedPlayer::begin_tick(Time now, const protocol::ClockSet& clock) {
  packets_before_tick_ = connection.packets_sent();
  connection.begin_tick(now);
  clock_setting_.set(clock);
  clock_setting_.send(connection, now);
}

void ConnectedPlayer::end_tick(Time now, Time timeout) {
  connection.end_tick();
  count_bytes(now);

  const Seconds passed = now - std::exchange(last_update_, now).value_or(now);
  const auto packets = static_cast<double>(connection.packets_sent() - packets_before_tick_);
  allowance_ =
      std::min(allowance_ + passed.count() * allowance_per_second + packets * allowance_per_packet,
               max_allowance);
  if (connection.silence() > timeout) {
    drop_reason = {Errc::disconnected, fmt::format("the client has not answered for {:.0f} s",
                                                   Seconds{connection.silence()}.count())};
  }
}

Result<void> ConnectedPlayer::count_packet() {
  // The allowance may be overdrawn a little, for answers to an earlier connection.
  if (--allowance_ >= -allowance_per_second) return {};
  drop_reason = {Errc::over_limit, "the client is sending far more packets than it could need to"};
  return fail(*drop_reason);
}

void ConnectedPlayer::expect_answer() { allowance_ += allowance_per_packet; }

Result<void> ConnectedPlayer::handle(const protocol::Report& report, Time now) {
  return connection.handle(report, now).map([&] { reported_delay_ = report.delay; });
}

void ConnectedPlayer::note_backlog(std::size_t messages) {
  if (messages <= max_backlog || drop_reason) return;
  drop_reason = {Errc::over_limit,
                 fmt::format("the client has left over {} messages unanswered", max_backlog)};
}

void ConnectedPlayer::count_bytes(Time now) {
  if (!last_update_) counted_since_ = now;
  const Seconds passed = now - counted_since_;
  if (passed < Seconds{1}) return;
  bytes_per_second_ =
      static_cast<double>(connection.bytes_sent() - counted_bytes_) / passed.count();
  counted_bytes_ = connection.bytes_sent();
  counted_since_ = now;
}

PlayerStats ConnectedPlayer::stats() const {
  return {.bytes_sent = connection.bytes_sent(),
          .bytes_per_second = bytes_per_second_,
          .round_trip = connection.round_trip(),
          .delay = reported_delay_,
          .rate_limit = connection.rate().limit()};
}

}  // namespace earshot
