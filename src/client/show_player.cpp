#include "client/show_player.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_records = 2048, most_early_chunks = 48, most_early_notes = 512;
/// After a longer frame, notes are late because the game did not read them.
constexpr Time hitch = 100ms;
/// A server speaks at least once a second.
constexpr Time longest_silence = 5s;

}  // namespace

Result<bool> ShowPlayer::take(const protocol::Parcel& parcel) {
  if (records_.size() >= most_records && !records_.contains(parcel.ticket)) return false;
  Record& record = records_[parcel.ticket];
  if (record.is_over) return true;
  if (const auto* bytes = std::get_if<protocol::ChunkBytes>(&parcel.piece)) {
    return song::decode_chunk(Bytes{bytes->bytes}).map([&](song::Chunk chunk) {
      if (record.song) {
        record.song->add(std::move(chunk));
      } else if (record.early_chunks.size() < most_early_chunks) {
        record.early_chunks.push_back(std::move(chunk));
      }
      return true;
    });
  }
  if (const auto* note = std::get_if<protocol::LiveNote>(&parcel.piece)) {
    if (record.live) return record.live->add(*note);
    if (record.early_notes.size() == most_early_notes) return false;
    record.early_notes.push_back(*note);
  } else if (const auto* spot = std::get_if<protocol::Spot>(&parcel.piece)) {
    if (parcel.number > record.spot_number) record.spot = *spot;
    record.spot_number = std::max(record.spot_number, parcel.number);
  } else if (const auto* begun = std::get_if<protocol::ShowBegun>(&parcel.piece)) {
    if (record.show() == nullptr) record.begun = *begun;
  } else if (const auto* ended = std::get_if<protocol::ShowEnded>(&parcel.piece)) {
    record.end = ended->at;
    record.end_number = parcel.number;
  }
  return true;
}

void ShowPlayer::open(Record& record) {
  const std::optional<protocol::ShowBegun> begun = std::exchange(record.begun, std::nullopt);
  if (!begun) return;
  const Show::Loads loads =
      loads_.try_emplace(begun->billing.performer, Show::new_loads()).first->second;
  if (begun->billing.live) {
    record.live = std::make_unique<LiveShow>(sampler_, *begun, loads, link_.clock());
    for (const protocol::LiveNote& note : record.early_notes) (void)record.live->add(note);
  } else {
    record.song = std::make_unique<SongShow>(sampler_, *begun, loads);
    for (song::Chunk& chunk : record.early_chunks) record.song->add(std::move(chunk));
  }
  record.early_chunks.clear();
  record.early_notes.clear();
}

void ShowPlayer::time_live_shows(Time elapsed) {
  std::map<BandId, Time> band_offsets;
  for (auto& [ticket, record] : records_) {
    if (!record.live) continue;
    LiveShow& show = *record.live;
    if (elapsed <= hitch) show.time_arrivals();
    if (link_.silence() > longest_silence) show.end_held_notes();
    show.set_offset(show.needed_offset());
    if (!show.begun().aligned) continue;
    Time& slowest = band_offsets.try_emplace(show.begun().billing.band, Time::max()).first->second;
    slowest = std::min(slowest, show.needed_offset());
  }
  for (auto& [ticket, record] : records_) {
    if (record.live && record.live->begun().aligned)
      record.live->set_offset(band_offsets[record.live->begun().billing.band]);
  }
}

void ShowPlayer::update(const Ears& ears) {
  const Time elapsed = link_.output_time() - std::exchange(last_update_, link_.output_time());
  const std::optional<Time> heard = link_.heard_time();
  link_.follow_clock(elapsed, has_songs());
  sampler_.song_shift = to_frames(link_.song_offset(), sampler_.mixer.rate());
  if (!heard || records_.empty()) return;
  for (auto& [ticket, record] : records_) open(record);
  time_live_shows(elapsed);

  for (auto& [ticket, record] : records_) {
    Show* const show = record.show();
    if (record.end && record.end <= (record.song ? link_.song_time() : heard)) {
      if (show != nullptr) show->fade_out();
      record = {.end_number = record.end_number, .is_over = true};
    } else if (show != nullptr) {
      if (const auto spot = std::exchange(record.spot, std::nullopt)) show->move(*spot);
      const protocol::Billing& billing = show->begun().billing;
      show->update(
          {.ears = ears,
           .curve = curve_,
           .host_place = billing.entity ? effects_.host_place(*billing.entity) : std::nullopt,
           .muted = !sampler_.performances_on || muted.contains(billing.performer),
           .elapsed = elapsed});
    }
  }
  std::erase_if(loads_, [&](const auto& each) {
    return each.second.use_count() == 1 && each.second->fullness(sampler_.next_output_time()) == 1;
  });
  // Until all that was sent before its end has come, a straggler could start it again.
  std::erase_if(records_, [&](const auto& each) {
    return each.second.is_over && each.second.end_number <= link_.channel().received_through();
  });
}

void ShowPlayer::clear() {
  for (auto& [ticket, record] : records_) {
    if (Show* show = record.show()) show->fade_out();
  }
  records_.clear();
}

bool ShowPlayer::has_songs() const {
  return std::ranges::any_of(records_,
                             [](const auto& each) { return each.second.song != nullptr; });
}

}  // namespace earshot
