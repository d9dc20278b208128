#include "performance/server/relay_in.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Time performance_timeout = 4s, remote_timeout = 16s, clock_period = 10s;
constexpr std::size_t max_remotes = 65'536;
/// The jitter that the link between two servers may add to a live note's delay.
constexpr Time relay_jitter = 5ms;

/// The sender has escaped the text already, at up to four bytes for one. This keeps the text within
/// the protocol's 255 bytes.
std::string escape_text(const std::string& text, std::size_t longest) {
  return printable(text).substr(0, 4 * longest);
}

}  // namespace

Result<void> RelayIn::import(Packet bytes, Time now) {
  const auto relayed = protocol::read_packet<std::variant<protocol::Relayed>>(bytes).map(
      [](auto any) { return std::get<0>(std::move(any)); });
  if (!relayed) return fail(relayed.error());
  const auto* const chunk_bytes = std::get_if<protocol::ChunkBytes>(&relayed->content);
  const auto chunk =
      chunk_bytes != nullptr ? song::decode_chunk(Bytes{chunk_bytes->bytes}) : song::Chunk{};
  if (!chunk) return fail(chunk.error());
  // This server's own message has come back, or the player has just moved to this server.
  if (interest_.find(relayed->performer) != nullptr) return {};
  if (std::max(remotes_.size(), clocks_.size()) >= max_remotes &&
      !(remotes_.contains(relayed->performer) && clocks_.contains(relayed->server)))
    return fail(Errc::over_limit, "other servers have relayed over 65,536 musicians");

  Clock& clock = clocks_[relayed->server];
  if (now >= clock.period_end) clock = {{Time::max(), clock.least[0]}, now + clock_period};
  clock.least[0] = std::min(clock.least[0], now - relayed->sent);
  clock.heard = now;

  if (const auto* status = std::get_if<protocol::Status>(&relayed->content)) {
    handle(*relayed, *status, now);
    return {};
  }
  const auto found = remotes_.find(relayed->performer);
  if (found == remotes_.end()) return {};
  RemotePerformer& remote = found->second;
  if (remote.performance == nullptr || remote.server != relayed->server ||
      remote.performance_number != relayed->performance ||
      remote.performance->info.live != (chunk_bytes == nullptr))
    return {};
  if (chunk_bytes != nullptr) {
    interest_.add_chunk(*remote.performance, *chunk, *chunk_bytes, now);
  } else if (const auto* controls = std::get_if<protocol::LiveControls>(&relayed->content)) {
    handle(remote, *controls, now);
  } else {
    handle(remote, std::get<protocol::LiveNote>(relayed->content), now);
  }
  return {};
}

/// A band must stay in sync, so all members use the time shift that the first member got.
Time RelayIn::shift_for(const RemotePerformer& remote, const protocol::PerformanceInfo& info) {
  if (info.band != BandId{}) {
    for (const auto& [id, other] : remotes_) {
      if (other.performance != nullptr && other.server == remote.server &&
          other.performance->info.band == info.band &&
          (info.live || other.performance->info.origin == info.origin + other.shift))
        return other.shift;
    }
  }
  return std::ranges::min(clocks_[remote.server].least);
}

void RelayIn::begin_performance(RemotePerformer& remote, const protocol::Status& status,
                                protocol::PerformanceInfo info) {
  remote.shift = shift_for(remote, info);
  info.performer = remote.musician.player;
  info.version = remote.musician.version;
  info.entity.reset();  // The entity id belongs to the other server.
  info.title = escape_text(info.title, Musician::Playing::longest_title);
  info.origin = protocol::to_moment(info.origin + remote.shift);
  for (Time* way : {&info.upstream, &info.band_upstream})
    *way = std::min(*way + relay_jitter, protocol::longest_song);
  remote.performance = &interest_.open(std::move(info), status.at.place(), status.instance);
}

void RelayIn::handle(const protocol::Relayed& relayed, const protocol::Status& status, Time now) {
  RemotePerformer& remote = remotes_[relayed.performer];
  const bool is_same_server = remote.server == relayed.server;
  if (is_same_server && relayed.number <= remote.status_number) return;
  if (status.listing.gone) {
    // A message from the server that a player left may arrive after one from their new server.
    if (is_same_server || remote.status_number == 0) remove(relayed.performer, now);
    return;
  }
  if (!is_same_server || remote.performance_number != relayed.performance || !status.info)
    end_performance(remote, now);
  remote.musician = status.listing.musician;
  remote.musician.player = relayed.performer;
  remote.musician.version.text =
      escape_text(remote.musician.version.text, MusicianVersion::longest_text);
  remote.server = relayed.server;
  remote.status_number = relayed.number;
  remote.performance_number = relayed.performance;
  remote.heard = now;
  if (status.info && remote.performance == nullptr) begin_performance(remote, status, *status.info);

  if (remote.performance != nullptr) {
    interest_.move(*remote.performance, status.at.place(), status.instance);
    for (auto [serial, note] : std::map{remote.performance->notes.held()}) {
      if (std::ranges::count(status.held, static_cast<std::uint16_t>(serial)) > 0) continue;
      note.length = std::clamp(now - note.start, Time{0}, protocol::longest_song);
      note.recalled = true;
      interest_.add_note(*remote.performance, note, now);
    }
  }
  roster_.list(remote.musician, remote.performance, now);
}

void RelayIn::handle(RemotePerformer& remote, protocol::LiveNote note, Time now) {
  ServerPerformance& performance = *remote.performance;
  const bool ends = note.length && performance.notes.find(note.serial) != nullptr;
  const bool begins = performance.notes.is_new(note.serial) &&
                      performance.notes.held().size() < PerformanceBudget::most_voices;
  note.start = protocol::to_moment(note.start + remote.shift);
  if (ends || begins) interest_.add_note(performance, note, now);
  interest_.flush_audience(performance, now);
}

void RelayIn::handle(RemotePerformer& remote, protocol::LiveControls controls, Time now) {
  if (controls.at) controls.at = protocol::to_moment(*controls.at + remote.shift);
  interest_.add_controls(*remote.performance, controls);
  interest_.flush_audience(*remote.performance, now);
}

void RelayIn::end_performance(RemotePerformer& remote, Time now) {
  ServerPerformance* const performance = std::exchange(remote.performance, nullptr);
  if (performance == nullptr) return;
  // The other server's message can arrive a little before the end by this server's clock.
  const bool has_finished = !performance->info.live && now + 100ms >= performance->end();
  interest_.close(*performance, has_finished ? now + longest_release : now);
}

void RelayIn::remove(PlayerId player, Time now) {
  auto remote = remotes_.extract(player);
  if (!remote) return;
  end_performance(remote.mapped(), now);
  roster_.remove(player);
}

void RelayIn::update(Time now) {
  std::vector<PlayerId> silent;
  for (auto& [id, remote] : remotes_) {
    if (now > remote.heard + remote_timeout) silent.push_back(id);
    if (remote.performance == nullptr || now <= remote.heard + performance_timeout) continue;
    end_performance(remote, now);
    roster_.list(remote.musician, nullptr, now);
  }
  for (const PlayerId id : silent) remove(id, now);
  std::erase_if(clocks_,
                [now](const auto& each) { return now > each.second.heard + remote_timeout; });
}

}  // namespace earshot
