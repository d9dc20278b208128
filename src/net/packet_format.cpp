#include "net/packet_format.hpp"

#include <fmt/format.h>

namespace earshot::protocol {

void write_preamble(WireWriter& wire, PacketKind kind) {
  wire.rewind({});
  wire.bits(kind, 8);
  wire.bits(version, 8);
}

tl::unexpected<Error> malformed() {
  return fail(Errc::bad_packet, "a packet is cut short, damaged or not Earshot's");
}

Result<void> check_size(Packet packet) {
  if (packet.empty()) return malformed();
  if (packet.size() <= max_packet_size) return {};
  return fail(Errc::bad_packet, fmt::format("a packet holds {} bytes and the limit is {}",
                                            packet.size(), max_packet_size));
}

Result<PacketKind> read_preamble(WireReader& wire) {
  PacketKind kind{};
  std::uint8_t theirs = 0;
  if (!wire.bits(kind, 8) || kind < first_kind || !wire.bits(theirs, 8)) return malformed();
  if (theirs == version) return kind;
  return fail(Errc::wrong_version,
              fmt::format("the other side speaks version {} of Earshot's protocol and this side "
                          "version {}; update the older one",
                          theirs, version));
}

}  // namespace earshot::protocol
