#include "net/server/connection.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;
using protocol::history;

// A client learns the link's jitter from frequent packets: when it is new, and when it asks.
constexpr Time first_probing = 1500ms, later_probing = 750ms;
constexpr Time probe_interval = 30ms, heartbeat_interval = 1s;
// A link is lossy until this much time and this many packets have passed with no loss. A new link
// counts as lossy.
constexpr Time loss_memory = 3s, long_loss_memory = 60s;
constexpr protocol::Sequence packets_without_loss = 16;

}  // namespace

void Connection::begin_tick(Time now) {
  now_ = now;
  packets_this_tick_ = 0;
  rate_.advance(now);
  if (next_ > 1) return;
  probing_until_ = now + first_probing;
  last_loss_ = now;
}

void Connection::end_tick() {
  const bool knows_tick = shared_->tick > Time{0};
  if (now_ >= next_heartbeat_ || (knows_tick && !tick_was_told_)) {
    const auto tick = std::chrono::round<std::chrono::milliseconds>(shared_->tick);
    protocol::LinkMeasured measured{
        .tick_ms = static_cast<std::uint8_t>(knows_tick ? std::max(tick, 1ms).count() : 0)};
    if (fastest_trip_ != Time::max() && next_ + 1 - fastest_packet_ < history) {
      measured.round_trip = {static_cast<std::uint8_t>(fastest_packet_),
                             std::chrono::round<std::chrono::milliseconds>(fastest_trip_)};
    }
    (void)add(measured);
    fastest_trip_ = Time::max();
    tick_was_told_ = knows_tick;
    next_heartbeat_ = now_ + (now_ < probing_until_ ? probe_interval : heartbeat_interval);
  }
  if (open_) send_packet();
}

bool Connection::open_packet() {
  if (open_) send_packet();
  if (packets_this_tick_ == most_packets_per_tick) return false;
  std::optional<protocol::StateHeader> baseline;
  if (has_arrived(newest_arrived_))
    baseline = {newest_arrived_, contexts_[newest_arrived_ % history]};
  shared_->writer.begin(next_, now_, baseline);
  open_ = true;
  ++packets_this_tick_;
  return true;
}

void Connection::send_packet() {
  contexts_[next_ % history] = shared_->writer.context();
  arrived_[next_ % history] = false;
  const Packet packet = shared_->writer.finish();
  const std::uint64_t bytes = bytes_sent_ + packet.size();
  sizes_[next_ % history] = static_cast<std::uint16_t>(
      std::min<std::uint64_t>(bytes - std::exchange(bytes_numbered_, bytes), UINT16_MAX));
  last_sent_ = now_;
  ++next_;
  open_ = false;
  if (!unanswered_since_) unanswered_since_ = now_;
  send(Delivery::unreliable, packet);
}

void Connection::send(Delivery delivery, Packet packet) {
  bytes_sent_ += packet.size();
  rate_.spend(packet.size());
  shared_->send(player_, delivery, packet);
}

Result<void> Connection::handle(const protocol::Report& report, Time now) {
  if (report.latest >= next_) {
    return fail(Errc::bad_packet, "a client acknowledged a packet that was never sent");
  }
  const Sequence oldest = next_ > history ? next_ - history : 1;
  if (report.latest > newest_reported_) {
    newest_reported_ = report.latest;
    unanswered_since_.reset();
  }
  if (report.latest < oldest) return {};
  if (report.wants_probes && now_ >= probing_until_) {
    probing_until_ = now_ + later_probing;
    next_heartbeat_ = now_;
  }

  // Packets before the first gap are known to have arrived, so a good link reads a bit or two.
  first_missing_ = std::max(first_missing_, oldest);
  for (Sequence sequence = first_missing_; sequence <= report.latest; ++sequence) {
    if (report.received[report.latest - sequence]) {
      arrived_[sequence % history] = true;
    } else if (sequence > newest_arrived_) {
      last_loss_ = now_;
      last_lost_ = sequence;
      has_lost_ = true;
    }
  }
  while (first_missing_ < next_ && arrived_[first_missing_ % history]) ++first_missing_;

  if (report.latest > newest_arrived_) {
    const Sequence first_new = std::max(std::exchange(newest_arrived_, report.latest) + 1, oldest);
    const Time sent =
        report.latest + 1 == next_ ? last_sent_ : contexts_[report.latest % history].time;
    measure(report.latest, sent, now);
    const Time span = first_new == report.latest ? 0s : sent - contexts_[first_new % history].time;
    answered_together_ += (std::min<Time>(span, 100ms) - answered_together_) / 8;
    unsettled_ = std::max(unsettled_, oldest);
    settle_packets(report.latest, sent);
  }
  return {};
}

void Connection::measure(Sequence sequence, Time sent, Time now) {
  const Time trip = std::clamp<Time>(now - sent, 0s, 60s);
  if (trip <= fastest_trip_) {
    fastest_trip_ = trip;
    fastest_packet_ = sequence;
  }
  slow_round_trip_ = std::max(trip, slow_round_trip_ + (trip - slow_round_trip_) / 16);
  rate_.note_round_trip(trip);
}

void Connection::settle_packets(Sequence latest, Time latest_sent) {
  for (; unsettled_ <= latest; ++unsettled_) {
    const std::size_t at = unsettled_ % history;
    const Time sent = unsettled_ == latest ? latest_sent : contexts_[at].time;
    // A packet that was only reordered is not lost.
    if (!arrived_[at] && sent > latest_sent - 3 * rate_.jitter()) return;
    rate_.note_packet(sent, sizes_[at], arrived_[at]);
  }
}

bool Connection::is_lossy() const {
  if (rate_.wants_fewer_copies()) return false;
  return now_ < last_loss_ + loss_memory || next_ <= last_lost_ + packets_without_loss;
}

bool Connection::was_lossy_lately() const {
  return now_ < last_loss_ + (has_lost_ ? long_loss_memory : loss_memory);
}

Time Connection::resend_after() const {
  const Time usual = newest_arrived_ == 0 ? 200ms : slow_round_trip_ + answered_together_ + 20ms;
  // A link that has gone silent is tried less often. On an idle link, one lost heartbeat is a
  // second of silence, so several packets must have gone unanswered.
  constexpr Sequence min_unanswered = 8;
  if (next_ - newest_reported_ <= min_unanswered) return usual;
  return std::max(usual, std::min<Time>(silence() / 2, 500ms));
}

}  // namespace earshot
