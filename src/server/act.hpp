#pragma once

#include <map>
#include <set>

#include "protocol/note_ledger.hpp"
#include "protocol/parcels.hpp"

namespace earshot {

/// How long a song's last notes are given to die away.
inline constexpr Time ring_out = std::chrono::seconds{5};

struct Attendee;

/// One performer's song or run of live notes, on this server or relayed from another.
struct Act {
  struct KeptChunk {
    protocol::Packed packed;
    protocol::ChunkBytes chunk;
    Time until;  ///< When its last note ends.
  };
  struct Seat {
    Attendee* attendee;
    protocol::Ticket ticket;
  };

  std::uint64_t number = 0;  ///< Never used twice.
  std::uint32_t slot = 0;
  protocol::Billing billing;
  Vec3 at;
  InstanceId instance{};
  /// A song is shown from its first chunk on, so that an offer alone costs listeners nothing.
  bool is_shown = false;

  // What a newcomer needs.
  std::map<int, KeptChunk> chunks{};  ///< By index.
  protocol::NoteLedger notes{};

  std::set<int> seen_chunks{};
  Time last_note{0};
  std::map<PlayerId, Seat> audience{};

  [[nodiscard]] Time end() const { return billing.origin + billing.to; }
};

}  // namespace earshot
