#pragma once

#include <cassert>
#include <vector>

#include "core/glide.hpp"
#include "effects/messages.hpp"

namespace earshot {

/// A sound's position over server time. The client plays in the past, so it usually knows the next
/// few moves.
class Trajectory {
 public:
  [[nodiscard]] static Trajectory resting(Vec3 at) {
    Trajectory track;
    track.legs_.push_back(Glide::resting(at, -protocol::latest_time));
    return track;
  }

  [[nodiscard]] bool empty() const { return legs_.empty(); }

  /// Replaces whatever was planned from the motion's start. `sent` is the time of the motion's
  /// packet. A step that had ended by then is followed `step_delay` later.
  void add(const protocol::Motion& motion, Time sent, Time step_delay) {
    const Vec3 to = motion.to.place();
    Glide leg = Glide::resting(to, sent);
    if (const auto& transit = motion.transit) {
      const Time arrive = transit->arrive + (transit->from ? Time{0} : step_delay);
      leg = {to, to, arrive - transit->travel, arrive};
      if (transit->from) {
        leg.from = transit->from->place();
      } else if (!empty()) {
        leg.from = at(leg.depart);
      }
    }
    while (!empty() && legs_.back().depart > leg.depart) legs_.pop_back();
    if (legs_.size() == most_legs) legs_.pop_back();
    legs_.push_back(leg);
  }

  /// The trajectory must not be empty.
  [[nodiscard]] Vec3 at(Time time) const {
    assert(!empty());
    return legs_[leg_at(time)].at(time);
  }

  /// Forgets what lies before `time`, and returns whether there is movement still to come.
  bool advance(Time time) {
    legs_.erase(legs_.begin(), legs_.begin() + static_cast<std::ptrdiff_t>(leg_at(time)));
    return legs_.size() > 1 || (legs_[0].arrive > time && legs_[0].from != legs_[0].to);
  }

 private:
  static constexpr std::size_t most_legs = 128;

  [[nodiscard]] std::size_t leg_at(Time time) const {
    std::size_t leg = 0;
    while (leg + 1 < legs_.size() && legs_[leg + 1].depart <= time) ++leg;
    return leg;
  }

  std::vector<Glide> legs_;
};

}  // namespace earshot
