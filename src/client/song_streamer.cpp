#include "client/song_streamer.hpp"

#include <fmt/format.h>

#include "earshot/song_file.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;
using Kind = protocol::Gesture::Kind;

/// Time for several repeats on both links, and for loading.
constexpr Time sending_lead = 3s;

std::string shortened(const std::string& title) {
  std::size_t size = std::min(title.size(), Musician::Playing::longest_title);
  while (size > 0 && (title.c_str()[size] & 0xc0) == 0x80) --size;  // Within a character.
  return title.substr(0, size);
}

Result<void> check(const std::shared_ptr<const Song>& song, Seconds from) {
  if (song && !std::isnan(from.count())) return song::check_performable(*song);
  return fail(Errc::bad_argument, "performing needs a song, and a start that is a number");
}

}  // namespace

void SongStreamer::offer(std::shared_ptr<const Song> song, Seconds from,
                         std::optional<std::uint32_t> checksum) {
  const Crop span = song->span();
  const Seconds to = std::clamp(song->notes_end(), span.from, span.to);
  const auto on_wire = [](Seconds time) {
    return std::min(std::chrono::round<Time>(time), protocol::longest_song);
  };
  const protocol::Offer offer{++last_ticket_, shortened(song->title),
                              on_wire(std::clamp(from, span.from, to)), on_wire(to), checksum};
  number_ = {std::move(song), offer};
  link.introduce();
  link.request(offer);
}

void SongStreamer::take(protocol::Ticket ticket, const protocol::Cue& cue) {
  if (!number_ || number_->offer.ticket != ticket || number_->cued) return;
  // Rounding must not move the start past the song's first notes.
  const Seconds from = cue.from > Time{0} ? cue.from - Time{1} : cue.from;
  number_->cued = {cue, song::Chunker{*number_->song, cue.budget, from}};
}

void SongStreamer::take(const protocol::Halt& halt) {
  if (!number_ || number_->offer.ticket != halt.ticket) return;
  number_.reset();
  if (halt.cause == protocol::Halt::Cause::stopped) return;
  problems_.post(fmt::format("song {}", halt.ticket),
                 halt.cause == protocol::Halt::Cause::forbidden
                     ? Error{Errc::not_allowed, "the server does not let this player perform"}
                     : Error{Errc::over_limit, "the server refused a song: too many were started"});
}

void SongStreamer::update() {
  const std::optional<Time> now = link.server_time();
  if (!number_ || !number_->cued || !now) return;
  auto& [cue, chunker] = *number_->cued;
  const Time present = *now - cue.origin;
  while (!chunker.is_done() && chunker.next_start() < present + sending_lead) {
    const bool is_pressing =
        chunker.next_start() < std::max(present + protocol::pressing, cue.from + 1ms);
    link.post(number_->offer.ticket, protocol::ChunkBytes{chunker.next()}, is_pressing);
  }
  if (link.song_time() >= cue.origin + number_->offer.to) number_.reset();
}

std::optional<Seconds> SongStreamer::position() const {
  const std::optional<Time> heard = link.song_time();
  if (!number_ || !number_->cued || !heard) return std::nullopt;
  const protocol::Cue& cue = number_->cued->cue;
  if (*heard < cue.origin + cue.from) return std::nullopt;
  return *heard - cue.origin;
}

PerformerState SongStreamer::state() const {
  if (!number_) return PerformerState::idle;
  if (!number_->cued && number_->offer.checksum) return PerformerState::ready;
  return position() ? PerformerState::playing : PerformerState::starting;
}

Result<void> Performer::play(std::shared_ptr<const Song> song, Seconds from) {
  return check(song, from).map([&] { streamer_->offer(std::move(song), from, std::nullopt); });
}

Result<void> Performer::get_ready(std::shared_ptr<const Song> song) {
  return check(song, Seconds{0})
      .and_then([&] { return musician_checksum(*song); })
      .map([&](std::uint32_t sum) { streamer_->offer(std::move(song), Seconds{0}, sum); });
}

void Performer::start_band() {
  if (state() == PerformerState::ready)
    streamer_->link.request(protocol::Gesture{Kind::start_band});
}

void Performer::stop_band() {
  streamer_->link.request(protocol::Gesture{Kind::stop_band});
  streamer_->reset();
}

void Performer::stop() {
  if (state() != PerformerState::idle) streamer_->link.request(protocol::Gesture{Kind::stop});
  streamer_->reset();
}

PerformerState Performer::state() const { return streamer_->state(); }

std::optional<Seconds> Performer::position() const { return streamer_->position(); }

std::optional<PerformanceBudget> Performer::budget() const {
  const auto& terms = streamer_->link.terms();
  return terms ? std::optional{terms->budget} : std::nullopt;
}

}  // namespace earshot
