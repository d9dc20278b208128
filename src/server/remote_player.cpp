#include "server/remote_player.hpp"

#include <fmt/format.h>

#include "protocol/music_fields.hpp"

namespace earshot {
namespace {

// A client answers at most once for each packet, and says a little more when traced. Networks
// repeat packets, so it is allowed several times that.
constexpr double allowance_per_packet = 8, allowance_per_second = 500, most_allowance = 5000;
// Only a client that has stopped reading lets this much go unacknowledged.
constexpr std::size_t most_news = 131'072;

}  // namespace

void RemotePlayer::update(Time now) {
  const std::uint64_t packets_before = connection_.packets_sent();
  effects_.refresh(now);
  connection_.begin_tick(now);
  send_precache_changes();
  clock_setting_.set(realm_->clock.setting());
  clock_setting_.send(connection_, now);
  environment_.send(connection_, now);
  effects_.send(connection_, now);
  connection_.end_tick();
  count_bytes(now);

  const Time passed = now - last_update_.value_or(now);
  allowance_ = std::min(
      allowance_ + Seconds{passed}.count() * allowance_per_second +
          static_cast<double>(connection_.packets_sent() - packets_before) * allowance_per_packet,
      most_allowance);
  last_update_ = now;

  if (connection_.silence() > realm_->options.timeout) {
    offence_ = {Errc::disconnected, fmt::format("the client has not answered for {:.0f} s",
                                                Seconds{connection_.silence()}.count())};
  }
  note_backlog(effects_.news().size());
}

void RemotePlayer::note_backlog(std::size_t messages) {
  if (messages <= most_news || offence_) return;
  offence_ = {Errc::over_limit,
              fmt::format("the client has left over {} messages unanswered", most_news)};
}

void RemotePlayer::send(const protocol::MusicCommand& command) {
  ArchiveWriter archive;
  (void)protocol::describe_command(archive, command);
  WireWriter wire;
  for (Packet rest = archive.bytes; !rest.empty();) {
    const Packet part = rest.first(std::min(rest.size(), protocol::MusicPacket::capacity));
    rest = rest.subspan(part.size());
    connection_.send_reliably(
        protocol::write_packet(wire, protocol::MusicPacket{part, !rest.empty()}));
  }
  allowance_ += allowance_per_packet;
}

void RemotePlayer::send_precache_changes() {
  const SoundTable& table = realm_->table;
  while (!precache_changes_.empty() && connection_.fullness() > 0.5) {
    protocol::PrecachePacket packet;
    for (std::size_t size = 0; !precache_changes_.empty();
         precache_changes_.erase(precache_changes_.begin())) {
      const SoundIndex index = *precache_changes_.begin();
      std::string name = table.precached().contains(index) ? table[index].name.text() : "";
      size += protocol::precache_entry_size(name);
      if (size > protocol::precache_capacity) break;
      packet.entries.push_back({index, std::move(name)});
    }
    WireWriter wire;
    connection_.send_reliably(protocol::write_packet(wire, packet));
  }
}

void RemotePlayer::count_bytes(Time now) {
  if (!last_update_) counted_since_ = now;
  const Seconds passed = now - counted_since_;
  if (passed < Seconds{1}) return;
  bytes_per_second_ =
      static_cast<double>(connection_.bytes_sent() - counted_bytes_) / passed.count();
  counted_bytes_ = connection_.bytes_sent();
  counted_since_ = now;
}

Result<protocol::ClientPacket> RemotePlayer::receive(Packet packet, Time now) {
  // In a large world this player is not in the cache. It arrives while the packet is read.
  earshot::prefetch(this, sizeof(*this));
  auto read = protocol::read_client_packet(packet);
  // The allowance may be overdrawn a little, for answers to an earlier connection.
  if (--allowance_ < -allowance_per_second) {
    offence_ = {Errc::over_limit, "the client is sending far more packets than it could need to"};
    return fail(*offence_);
  }
  if (!read) {
    if (read.error().code == Errc::wrong_version) offence_ = read.error();
    return fail(read.error());
  }
  if (const auto* fates = std::get_if<protocol::FateReport>(&*read)) effects_.take(*fates);
  if (const auto* length = std::get_if<protocol::LengthReport>(&*read)) effects_.take(*length);
  if (const auto* ack = std::get_if<protocol::MusicAck>(&*read))
    realm_->soundtracks.take(id_, *ack);
  if (const auto* report = std::get_if<protocol::Report>(&*read)) {
    if (auto taken = connection_.take(*report, now); !taken) return fail(taken.error());
    reported_delay_ = report->delay;
  }
  return read;
}

PlayerStats RemotePlayer::stats() const {
  return {.bytes_sent = connection_.bytes_sent(),
          .bytes_per_second = bytes_per_second_,
          .sounds = effects_.count(),
          .round_trip = connection_.round_trip(),
          .delay = reported_delay_,
          .rate_limit = connection_.rate().limit(),
          .sounds_left_out = effects_.left_out()};
}

}  // namespace earshot
