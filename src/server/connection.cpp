#include "server/connection.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;
using protocol::history;

// A new client gets frequent packets, from which it learns the link's jitter.
constexpr Time probing_period = 1500ms, probe_interval = 30ms, heartbeat_interval = 1s;
// A new link counts as lossy until it has had time to show otherwise.
constexpr Time distrust_period = 5s, loss_memory = 60s;
constexpr Time measuring_period = 20s;

}  // namespace

void Connection::begin_tick(Time now) {
  now_ = now;
  packets_this_tick_ = 0;
  if (first_tick_) return;
  first_tick_ = now;
  lossy_until_ = now + distrust_period;
}

std::optional<Connection::Sequence> Connection::add(const protocol::Message& message) {
  if (add_to_open_packet(message)) return next_;
  if (open_) send_packet();
  if (packets_this_tick_ == most_packets_per_tick) return std::nullopt;
  open_packet();
  return outlet_->writer.add(message) ? std::optional{next_} : std::nullopt;
}

void Connection::end_tick() {
  if (now_ >= next_heartbeat_) {
    const Time fastest = std::min(fastest_[0], fastest_[1]);
    if (fastest != Time::max()) {
      (void)add(protocol::LinkMeasured{std::chrono::round<std::chrono::milliseconds>(fastest / 2)});
    } else if (packets_this_tick_ == 0) {
      open_packet();
    }
    const bool probing = now_ - first_tick_.value_or(now_) < probing_period;
    next_heartbeat_ = now_ + (probing ? probe_interval : heartbeat_interval);
  }
  if (open_) send_packet();
}

void Connection::open_packet() {
  std::optional<protocol::StateWriter::Baseline> baseline;
  if (has_arrived(newest_arrived_))
    baseline = {newest_arrived_, contexts_[newest_arrived_ % history]};
  outlet_->writer.begin(next_, now_, baseline);
  open_ = true;
  ++packets_this_tick_;
}

void Connection::send_packet() {
  contexts_[next_ % history] = outlet_->writer.context();
  arrived_[next_ % history] = false;
  last_sent_ = now_;
  ++next_;
  open_ = false;
  if (!unanswered_since_) unanswered_since_ = now_;
  send(Delivery::unreliable, outlet_->writer.finish());
}

void Connection::send(Delivery delivery, Packet packet) {
  bytes_sent_ += packet.size();
  outlet_->send(player_, delivery, packet);
}

Result<void> Connection::take(const protocol::Report& report, Time now) {
  if (report.latest >= next_) {
    return fail(Errc::bad_packet, "a client acknowledged a packet that was never sent");
  }
  const Sequence oldest = next_ > history ? next_ - history : 1;
  if (report.latest > newest_reported_) {
    newest_reported_ = report.latest;
    unanswered_since_.reset();
  }
  if (report.latest < oldest) return {};

  // Packets before the first gap are known to have arrived, so a good link reads a bit or two.
  first_missing_ = std::max(first_missing_, oldest);
  for (Sequence sequence = first_missing_; sequence <= report.latest; ++sequence) {
    if (report.received[report.latest - sequence]) {
      arrived_[sequence % history] = true;
    } else if (sequence > newest_arrived_) {
      lossy_until_ = now_ + loss_memory;
    }
  }
  while (first_missing_ < next_ && arrived_[first_missing_ % history]) ++first_missing_;

  if (report.latest > newest_arrived_) {
    newest_arrived_ = report.latest;
    const Time sent =
        report.latest + 1 == next_ ? last_sent_ : contexts_[report.latest % history].time;
    measure(std::clamp<Time>(now - sent, 0s, 60s), now);
  }
  return {};
}

void Connection::measure(Time round_trip, Time now) {
  if (now >= period_end_) {
    fastest_ = {Time::max(), fastest_[0]};
    period_end_ = now + measuring_period;
  }
  fastest_[0] = std::min(fastest_[0], round_trip);
  slow_round_trip_ = std::max(round_trip, slow_round_trip_ + (round_trip - slow_round_trip_) / 16);
}

Time Connection::resend_after() const {
  return newest_arrived_ == 0 ? 200ms : slow_round_trip_ + 20ms;
}

}  // namespace earshot
