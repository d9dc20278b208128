#pragma once

#include <cassert>
#include <functional>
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
    track.legs_.push_back({Glide::resting(at, -protocol::latest_time)});
    return track;
  }

  [[nodiscard]] bool empty() const { return legs_.empty(); }

  /// Replaces whatever was planned from the motion's start. `sent` is the time of the motion's
  /// packet. A step that had ended by then is followed `step_delay` later. Returns false if the
  /// motion changes nothing.
  bool add(const protocol::Motion& motion, Time sent, Time step_delay) {
    const Vec3 to = motion.to.place();
    Leg leg{Glide::resting(to, sent)};
    if (const auto& transit = motion.transit) {
      const Time arrive = transit->arrive + (transit->from ? Time{0} : step_delay);
      leg = {{to, to, arrive - transit->travel, arrive}, transit->jumped_at > jumped_at_};
      if (leg.jumps) jumped_at_ = transit->jumped_at;
      if (transit->from) {
        leg.from = transit->from->place();
      } else if (!empty() && !leg.jumps) {
        leg.from = at(leg.depart);
      }
    } else if (legs_.size() == 1 && legs_[0].from == to && legs_[0].to == to) {
      return false;
    }
    while (!empty() && (legs_.back().depart > leg.depart || legs_.size() == most_legs)) {
      leg.jumps = leg.jumps || legs_.back().jumps;
      legs_.pop_back();
    }
    legs_.push_back(leg);
    return true;
  }

  /// The trajectory must not be empty.
  [[nodiscard]] Vec3 at(Time time) const {
    assert(!empty());
    return legs_[leg_at(time)].at(time);
  }

  struct Step {
    Vec3 at;
    bool jumped;   ///< Since the last step.
    bool is_last;  ///< No movement is still to come.
  };
  /// Moves on to `time`, and forgets what lies before it.
  Step advance(Time time) {
    const auto current = legs_.begin() + static_cast<std::ptrdiff_t>(leg_at(time));
    const bool jumped = std::any_of(legs_.begin(), current + 1, std::mem_fn(&Leg::jumps));
    Leg& leg = *legs_.erase(legs_.begin(), current);
    leg.jumps = false;
    return {leg.at(time), jumped, legs_.size() == 1 && (leg.arrive <= time || leg.from == leg.to)};
  }

 private:
  static constexpr std::size_t most_legs = 128;
  struct Leg : Glide {
    bool jumps = false;  // The leg begins with a jump.
  };

  [[nodiscard]] std::size_t leg_at(Time time) const {
    std::size_t leg = 0;
    while (leg + 1 < legs_.size() && legs_[leg + 1].depart <= time) ++leg;
    return leg;
  }

  std::vector<Leg> legs_;
  std::optional<Time> jumped_at_;  // The time of the last jump that the server has told of.
};

}  // namespace earshot
