#pragma once

// Pieces of performances must all arrive, but none may wait for another, as reliable packets do.
// So they travel in unreliable packets, as numbered parcels that are repeated until acknowledged.

#include <bitset>
#include <functional>
#include <memory>

#include "protocol/performance.hpp"

namespace earshot::protocol {

/// Which parcels have arrived.
struct Receipts {
  /// No parcel is sent that lies more than this past the first one that is missing.
  static constexpr std::size_t window = 512;

  std::uint64_t through = 0;   ///< All up to this number have. The first is 1.
  std::bitset<window> beyond;  ///< Bit n is parcel `through + 1 + n`.

  [[nodiscard]] bool has(std::uint64_t number) const {
    return number <= through || (number - through <= window && beyond[number - through - 1]);
  }
};

struct Parcel {
  std::uint64_t number = 0;
  Ticket ticket = 0;
  Piece piece;
};

/// Unreliable, from either side.
struct ParcelPacket {
  Receipts receipts;
  std::vector<Parcel> parcels;
};

/// What follows the packet's preamble.
[[nodiscard]] bool read_parcels(WireReader& wire, ParcelPacket& packet);

/// A piece that has been written once, for any number of listeners.
struct Packed {
  explicit Packed(const Piece& piece, bool is_pressing = false);

  std::shared_ptr<const std::vector<std::uint8_t>> bytes;
  bool urgent;  ///< A receipt would take too long to wait for.
};

/// A chunk that is due this soon is urgent, as a song's first is.
inline constexpr Time pressing = std::chrono::milliseconds{1500};

/// One end of the exchange.
class ParcelChannel {
 public:
  struct Pace {
    Time resend_after{0};
    /// If set, urgent parcels go in threes, at least this far apart.
    std::optional<Time> repeat_after{};
    /// A newcomer to a crowd gets its songs over a few ticks, and a dead link is not flooded.
    int most_packets = 8;
  };

  void post(Ticket ticket, const Packed& packed);
  /// Sends what is due, with receipts.
  void flush(Time now, Pace pace, WireWriter& wire, const std::function<void(Packet)>& send);
  /// The next flush that may send receipts does, which shows that this end is alive.
  void owe_receipts() { receipts_owed_ = true; }

  /// Takes the packet's receipts, and offers each parcel that is new. One that `accept` refuses
  /// is not acknowledged, and so comes again.
  void take(const ParcelPacket& packet, const std::function<bool(const Parcel&)>& accept);

  [[nodiscard]] bool is_idle() const { return unanswered_.empty() && !receipts_owed_; }
  [[nodiscard]] std::size_t unanswered() const { return unanswered_.size(); }
  [[nodiscard]] std::uint64_t received_through() const { return received_.through; }

 private:
  struct Outgoing {
    std::uint64_t number;
    Ticket ticket;
    Packed packed;
    Time due = Time::min();
    int tries = 0;

    void note_try(Time now, Pace pace);
  };

  std::vector<Outgoing> unanswered_;  // In order of number.
  std::uint64_t posted_ = 0;
  Time next_due_ = Time::max(), next_receipts_ = Time::min();
  Receipts received_;
  bool receipts_owed_ = false;
};

}  // namespace earshot::protocol
