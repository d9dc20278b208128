#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "earshot/time.hpp"

namespace earshot {

/// Decides which server time is heard at each frame of output: as late as the link needs, and no
/// later. Arrivals are timed against the output itself, so a sound card that drifts and a link
/// that changes are the same problem.
///
/// A packet's *lead* is its server time minus the output time at which it arrived. The clock's
/// *offset* is server time minus output time, so a packet is in time if its lead is the greater.
class PlayoutClock {
 public:
  /// `buffer` is kept for the fastest packet, and `safety` for the slowest.
  PlayoutClock(Time buffer, Time safety) : buffer_{buffer}, safety_{safety} {}

  void reset() { *this = PlayoutClock{buffer_, safety_}; }

  /// `age` is how long before `sent` the oldest new sound in the packet began.
  void note_packet(Time sent, Time age, Time output);
  /// Takes in the packets noted since the last call. `idle` says that nothing is playing.
  void update(Time output, bool idle);

  [[nodiscard]] std::optional<Time> offset() const { return offset_; }
  /// How long the fastest packet waits before it is heard.
  [[nodiscard]] Time wait() const { return offset_ ? lately_fastest_ - *offset_ : Time{0}; }

  /// The lead that all but the rarest packets have.
  [[nodiscard]] Time slowest_lead() const { return slowest_; }

 private:
  struct Period {
    Time begin, fastest;
    Time slowest = Time::max(), second_slowest = Time::max();
    void note_slow(Time lead);
  };

  void take_batch(Time output, bool hitched);
  void steer(Time& offset, Time elapsed, bool silent);

  Time buffer_, safety_;
  std::optional<Time> batch_lead_;
  Time batch_age_{0};
  std::vector<Period> periods_;
  Time fastest_{0}, lately_fastest_{0}, slowest_{0};
  std::optional<Time> offset_;
  Time last_update_{0}, silent_from_{0};
  Time unslewed_{0};
  bool slewing_ = false;
};

}  // namespace earshot
