#include "server/relay_in.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Time act_timeout = 4s, guest_timeout = 16s, clock_period = 10s;
constexpr std::size_t most_guests = 65'536;
/// What the way between two servers may add to a live note's, beyond its fastest.
constexpr Time relay_jitter = 5ms;

/// The sender has escaped it already, at up to four bytes for one. This keeps it within the wire's
/// 255.
std::string tamed(const std::string& text, std::size_t longest) {
  return printable(text).substr(0, 4 * longest);
}

}  // namespace

Result<void> RelayIn::import(Packet bytes, Time now) {
  const auto relayed = protocol::read_relayed(bytes);
  if (!relayed) return fail(relayed.error());
  const auto* const chunk_bytes = std::get_if<protocol::ChunkBytes>(&relayed->news);
  const auto chunk =
      chunk_bytes != nullptr ? song::decode_chunk(Bytes{chunk_bytes->bytes}) : song::Chunk{};
  if (!chunk) return fail(chunk.error());
  // This server's own word has come back, or the player has just moved here.
  if (auditorium_.find(relayed->performer) != nullptr) return {};
  if (std::max(guests_.size(), clocks_.size()) >= most_guests &&
      !(guests_.contains(relayed->performer) && clocks_.contains(relayed->server)))
    return fail(Errc::over_limit, "other servers have relayed over 65,536 musicians");

  Clock& clock = clocks_[relayed->server];
  if (now >= clock.period_end) clock = {{Time::max(), clock.least[0]}, now + clock_period};
  clock.least[0] = std::min(clock.least[0], now - relayed->sent);
  clock.heard = now;

  if (const auto* status = std::get_if<protocol::Status>(&relayed->news)) {
    take(*relayed, *status, now);
    return {};
  }
  const auto found = guests_.find(relayed->performer);
  if (found == guests_.end()) return {};
  Guest& guest = found->second;
  if (guest.act == nullptr || guest.server != relayed->server || guest.act_number != relayed->act ||
      guest.act->billing.live != (chunk_bytes == nullptr))
    return {};
  if (chunk_bytes != nullptr) {
    auditorium_.add_chunk(*guest.act, *chunk, *chunk_bytes, now);
  } else {
    take(guest, std::get<protocol::LiveNote>(relayed->news), now);
  }
  return {};
}

/// A band must stay in step, so its members keep the shift that the first of them got.
Time RelayIn::shift_for(const Guest& guest, const protocol::Billing& billing) {
  if (billing.band != BandId{}) {
    for (const auto& [id, other] : guests_) {
      if (other.act != nullptr && other.server == guest.server &&
          other.act->billing.band == billing.band &&
          (billing.live || other.act->billing.origin == billing.origin + other.shift))
        return other.shift;
    }
  }
  return std::ranges::min(clocks_[guest.server].least);
}

void RelayIn::begin_act(Guest& guest, const protocol::Status& status, protocol::Billing billing) {
  guest.shift = shift_for(guest, billing);
  billing.performer = guest.musician.player;
  billing.version = guest.musician.version;
  billing.entity.reset();  // Its number is the other server's.
  billing.title = tamed(billing.title, Musician::Playing::longest_title);
  billing.origin = protocol::to_moment(billing.origin + guest.shift);
  for (Time* way : {&billing.upstream, &billing.band_upstream})
    *way = std::min(*way + relay_jitter, protocol::longest_song);
  guest.act = &auditorium_.open(std::move(billing), status.at.place(), status.instance);
}

void RelayIn::take(const protocol::Relayed& relayed, const protocol::Status& status, Time now) {
  Guest& guest = guests_[relayed.performer];
  const bool is_same_server = guest.server == relayed.server;
  if (is_same_server && relayed.number <= guest.status_number) return;
  if (status.listing.gone) {
    // The server that a player has left may speak after the one that they have joined.
    if (is_same_server || guest.status_number == 0) dismiss(relayed.performer, now);
    return;
  }
  if (!is_same_server || guest.act_number != relayed.act || !status.billing) end_act(guest, now);
  guest.musician = status.listing.musician;
  guest.musician.player = relayed.performer;
  guest.musician.version.text = tamed(guest.musician.version.text, MusicianVersion::longest_text);
  guest.server = relayed.server;
  guest.status_number = relayed.number;
  guest.act_number = relayed.act;
  guest.heard = now;
  if (status.billing && guest.act == nullptr) begin_act(guest, status, *status.billing);

  if (guest.act != nullptr) {
    auditorium_.move(*guest.act, status.at.place(), status.instance);
    for (auto [serial, note] : std::map{guest.act->notes.held()}) {
      if (std::ranges::count(status.held, static_cast<std::uint16_t>(serial)) > 0) continue;
      note.length = std::clamp(now - note.start, Time{0}, protocol::longest_song);
      note.recalled = true;
      auditorium_.add_note(*guest.act, note, now);
    }
  }
  roster_.list(guest.musician, guest.act, now);
}

void RelayIn::take(Guest& guest, protocol::LiveNote note, Time now) {
  Act& act = *guest.act;
  const bool ends = note.length && act.notes.find(note.serial) != nullptr;
  const bool begins =
      act.notes.is_new(note.serial) && act.notes.held().size() < PerformanceBudget::most_voices;
  note.start = protocol::to_moment(note.start + guest.shift);
  if (ends || begins) auditorium_.add_note(act, note, now);
  auditorium_.flush_audience(act, now);
}

void RelayIn::end_act(Guest& guest, Time now) {
  Act* const act = std::exchange(guest.act, nullptr);
  if (act == nullptr) return;
  // The other server's word can come a little before the end by this one's reckoning.
  const bool has_finished = !act->billing.live && now + 100ms >= act->end();
  auditorium_.close(*act, has_finished ? now + ring_out : now);
}

void RelayIn::dismiss(PlayerId player, Time now) {
  auto guest = guests_.extract(player);
  if (!guest) return;
  end_act(guest.mapped(), now);
  roster_.strike_off(player);
}

void RelayIn::update(Time now) {
  std::vector<PlayerId> silent;
  for (auto& [id, guest] : guests_) {
    if (now > guest.heard + guest_timeout) silent.push_back(id);
    if (guest.act == nullptr || now <= guest.heard + act_timeout) continue;
    end_act(guest, now);
    roster_.list(guest.musician, nullptr, now);
  }
  for (const PlayerId id : silent) dismiss(id, now);
  std::erase_if(clocks_,
                [now](const auto& each) { return now > each.second.heard + guest_timeout; });
}

}  // namespace earshot
