#pragma once

#include "client/performance_link.hpp"
#include "song/chunker.hpp"

namespace earshot {

/// What stands behind `Performer`: it offers a song, and on its cue sends it ahead of its time.
class SongStreamer {
 public:
  SongStreamer(PerformanceLink& shared_link, Problems& problems)
      : link{shared_link}, problems_{problems} {}

  /// With a checksum, the song waits for the band.
  void offer(std::shared_ptr<const Song> song, Seconds from, std::optional<std::uint32_t> checksum);
  void take(protocol::Ticket ticket, const protocol::Cue& cue);
  void take(const protocol::Halt& halt);
  void update();
  void reset() { number_.reset(); }

  [[nodiscard]] PerformerState state() const;
  [[nodiscard]] std::optional<Seconds> position() const;

  PerformanceLink& link;

 private:
  struct Cued {
    protocol::Cue cue;
    song::Chunker chunker;
  };
  struct Number {
    std::shared_ptr<const Song> song;
    protocol::Offer offer;
    std::optional<Cued> cued{};
  };

  Problems& problems_;
  protocol::Ticket last_ticket_ = 0;
  std::optional<Number> number_;
};

}  // namespace earshot
