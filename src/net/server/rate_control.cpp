#include "net/server/rate_control.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "earshot/packet.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr double least_cap = 500;
constexpr Seconds bucket_length = 200ms;
constexpr Time round_length = 250ms, memory = 30s;
constexpr Time shortest_queue = 25ms;
// Some of the link is left free, and more while it has a queue to drain.
constexpr double share_of_link = 0.92, most_for_draining = 0.3;
constexpr Seconds draining_time = 2s;
// A burst of loss looks like a narrow link at first. Such a cut takes only the spare copies.
constexpr double deepest_cut = 0.55;
constexpr Seconds doubt_length = 2s;
// The first step up after a cut, for an old limit and for a new one. Steps double in each second.
constexpr double careful_rise = 0.05, doubtful_rise = 0.65;

}  // namespace

void RateControl::set_cap(double bytes_per_second) {
  cap_ = bytes_per_second > 0 ? std::max(bytes_per_second, least_cap) : 0;
  set_limit(link_limit_);
}

void RateControl::set_limit(double bytes_per_second) {
  link_limit_ = bytes_per_second;
  rate_ = cap_ > 0 && link_limit_ > 0 ? std::min(cap_, link_limit_) : std::max(cap_, link_limit_);
  if (rate_ == 0) fullness_ = 1;
}

double RateControl::share_of(std::size_t bytes) const {
  if (rate_ == 0) return 0;
  return static_cast<double>(bytes) /
         std::max(rate_ * bucket_length.count(), double{max_packet_size} / 2);
}

void RateControl::advance(Time now) {
  const Seconds passed = std::max(now - now_, Time{0});
  now_ = now;
  // A link that has gone quiet has no more reviews, and fewer copies on it would show nothing.
  if (now > round_.start + last_trip_ + 1s) is_ambiguous_ = false;
  if (rate_ > 0) fullness_ = std::min(fullness_ + share_of(1) * rate_ * passed.count(), 1.0);
}

void RateControl::spend(std::size_t bytes) {
  if (rate_ == 0) return;
  fullness_ = std::max(fullness_ - share_of(bytes), -1.0);
  if (fullness_ < 0.8) last_rationed_ = now_;
}

void RateControl::note_round_trip(Time length) {
  if (last_trip_ > Time{0}) jitter_ += (std::chrono::abs(length - last_trip_) - jitter_) / 16;
  last_trip_ = length;
  round_.least_trip = std::min(round_.least_trip, length);
}

void RateControl::note_packet(Time sent, std::size_t bytes, bool arrived) {
  if (round_.packets > 0 && sent >= round_.start + round_length) review(sent);
  if (round_.packets++ == 0) round_.start = sent;
  round_.bytes += static_cast<double>(bytes);
  if (!arrived) round_.lost_bytes += static_cast<double>(bytes);
}

void RateControl::review(Time end) {
  const Time length = end - round_.start, level_before = level_trip_;
  // A pause after a burst does not make the burst any slower.
  const double rate = round_.bytes / std::min<Seconds>(length, round_length * 3 / 2).count();
  LinkModel::Observation seen{length, rate, round_.packets, round_.lost_bytes / round_.bytes,
                              queued_share(end)};
  round_ = {};
  const bool is_below_limit = link_limit_ == 0 || rate < 0.9 * link_limit_;
  // A queue overflows, grows or drains. A delay that does none of those is a longer path.
  if (!is_below_limit || seen.lost_share == 0) undrained_for_ += length;
  if (level_trip_ < level_before - jitter_ / 2 || seen.queued_share > 0) undrained_for_ = Time{0};
  if (level_trip_ < base_trip_ || undrained_for_ > 1s + (level_trip_ - base_trip_))
    base_trip_ = level_trip_;
  const Time queue = level_trip_ - base_trip_;
  has_queue_ = queue > shortest_queue + jitter_;
  seen.is_full = seen.queued_share > 0 || (is_below_limit && has_queue_ && seen.lost_share > 0);
  if (seen.lost_share > 0 || seen.queued_share > 0) {
    if (!model_) model_ = std::make_unique<LinkModel>(clean_packets_);
    last_trouble_ = end;
  } else if (!model_) {
    clean_packets_ = std::min(clean_packets_ + seen.packets, 1000);
    return;
  }

  const bool was_limited = link_limit_ > 0;
  if (!was_limited) limited_since_ = now_;
  model_->observe(seen, was_limited && !has_queue_ ? doubt() : 0);
  random_loss_ = model_->random_loss();
  const double width = model_->width();
  const double share = share_of_link - std::min(queue / draining_time, most_for_draining);
  set_limit(next_limit(share * width, seen));
  is_ambiguous_ = is_below_limit && random_loss_ > 0.12 && rate > 2000 && length < 2 * round_length;
  if (width == 0 && end > last_trouble_ + memory) {
    model_.reset();
    random_loss_ = 0;
  }
}

/// `wanted` is 0 for none.
double RateControl::next_limit(double wanted, const LinkModel::Observation& seen) {
  const double rate = seen.bytes_per_second;  // A round trip ago.
  if (wanted > 0 && (link_limit_ == 0 || wanted <= link_limit_)) {
    if (wanted < link_limit_ * 0.95 || link_limit_ == 0)
      rise_ = std::lerp(careful_rise, doubtful_rise, doubt());
    const double least = seen.queued_share > 0 ? 0 : deepest_cut * rate;
    return std::max(wanted, link_limit_ > 0 ? std::min(least, link_limit_) : least);
  }
  // A limit that is not in use protects nothing.
  if (link_limit_ == 0 || now_ > last_rationed_ + 2s) return wanted;
  // Any other goes up in steps, which start small, so that a narrow link is not flooded.
  const double most = std::max(link_limit_, std::min(rate, link_limit_) * (1 + rise_));
  if (wanted > 0 && wanted <= most) return wanted;
  rise_ = std::min(rise_ * std::exp2(seen.length.count()), 1.0);
  return most;
}

/// A burst of loss that ends as the limit is set looks just like a narrow link, and only sending
/// more again tells them apart. From 1 for a new limit, this falls towards 0 as it is borne out.
double RateControl::doubt() const { return std::exp(-(now_ - limited_since_) / doubt_length); }

double RateControl::queued_share(Time end) {
  const Time trip = round_.least_trip;
  if (trip == Time::max()) return 0;
  const bool has_grown = trip - level_trip_ > shortest_queue + jitter_ * 3 / 2;
  const double share = has_grown ? Seconds{trip - level_trip_} / (end - level_at_) : 0;
  if (has_grown || trip <= level_trip_) level_trip_ = trip;
  if (trip - level_trip_ <= jitter_ / 2) level_at_ = end;
  return share;
}

}  // namespace earshot
