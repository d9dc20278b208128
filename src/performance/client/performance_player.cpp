#include "performance/client/performance_player.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_records = 2048, most_early_chunks = 48, most_early_events = 512;
/// After a game frame longer than this, notes are late because the game did not read them.
constexpr Time hitch = 100ms;
/// A server sends a packet at least once a second.
constexpr Time longest_silence = 5s;

}  // namespace

Result<bool> PerformancePlayer::handle(const protocol::PerformanceMessage& message) {
  if (records_.size() >= most_records && !records_.contains(message.net_id)) return false;
  Record& record = records_[message.net_id];
  if (record.is_over) return true;
  if (const auto* bytes = std::get_if<protocol::ChunkBytes>(&message.payload)) {
    return song::decode_chunk(Bytes{bytes->bytes}).map([&](song::Chunk chunk) {
      if (record.song) {
        record.song->add(std::move(chunk));
      } else if (record.early_chunks.size() < most_early_chunks) {
        record.early_chunks.push_back(std::move(chunk));
      }
      return true;
    });
  }
  if (const auto* note = std::get_if<protocol::LiveNote>(&message.payload))
    return add_live(record, *note);
  if (const auto* controls = std::get_if<protocol::LiveControls>(&message.payload))
    return add_live(record, *controls);
  if (const auto* position = std::get_if<protocol::PerformerPosition>(&message.payload)) {
    if (message.number > record.position_number) record.position = *position;
    record.position_number = std::max(record.position_number, message.number);
  } else if (const auto* begun = std::get_if<protocol::PerformanceBegun>(&message.payload)) {
    if (record.performance() == nullptr) record.begun = *begun;
  } else if (const auto* ended = std::get_if<protocol::PerformanceEnded>(&message.payload)) {
    record.end = ended->at;
    record.end_number = message.number;
  }
  return true;
}

bool PerformancePlayer::add_live(Record& record, const LiveEvent& event) {
  if (record.live) return record.live->add(event);
  if (record.early_events.size() == most_early_events) return false;
  record.early_events.push_back(event);
  return true;
}

void PerformancePlayer::open(Record& record) {
  const std::optional<protocol::PerformanceBegun> begun = std::exchange(record.begun, std::nullopt);
  if (!begun) return;
  const ClientPerformance::Loads loads =
      loads_.try_emplace(begun->info.performer, ClientPerformance::new_loads()).first->second;
  if (begun->info.live) {
    record.live = std::make_unique<LivePerformance>(sampler_, *begun, loads, link_.clock());
    for (const LiveEvent& event : record.early_events) (void)record.live->add(event);
  } else {
    record.song = std::make_unique<SongPerformance>(sampler_, *begun, loads);
    for (song::Chunk& chunk : record.early_chunks) record.song->add(std::move(chunk));
  }
  record.early_chunks.clear();
  record.early_events.clear();
}

void PerformancePlayer::time_live_performances(Time elapsed) {
  std::map<BandId, Time> band_offsets;
  for (auto& [net_id, record] : records_) {
    if (!record.live) continue;
    LivePerformance& performance = *record.live;
    if (elapsed <= hitch) performance.time_arrivals();
    if (link_.silence() > longest_silence) performance.end_held_notes();
    performance.set_offset(performance.needed_offset());
    if (!performance.begun().aligned) continue;
    Time& slowest =
        band_offsets.try_emplace(performance.begun().info.band, Time::max()).first->second;
    slowest = std::min(slowest, performance.needed_offset());
  }
  for (auto& [net_id, record] : records_) {
    if (record.live && record.live->begun().aligned)
      record.live->set_offset(band_offsets[record.live->begun().info.band]);
  }
}

std::optional<Vec3> PerformancePlayer::host_position(const ClientPerformance& performance) const {
  const std::optional<EntityId> entity = performance.begun().info.entity;
  return entity ? find_entity_(*entity) : std::nullopt;
}

void PerformancePlayer::test_occlusion(const Listeners& listeners) {
  const bool all = occlusion_timer_.try_begin(link_.output_time());
  std::vector<Record*> queried;
  for (auto& [net_id, record] : records_) {
    const ClientPerformance* const performance = record.performance();
    if (performance == nullptr || performance->begun().own || (record.hearing && !all)) continue;
    const protocol::PerformanceBegun& begun = performance->begun();
    const Vec3 at =
        host_position(*performance).value_or(record.position.value_or(begun.position).at.place());
    occlusion_.add({.listener = listeners.nearest(at).at,
                    .at = at,
                    .entity = begun.info.entity,
                    .performer = begun.info.performer,
                    .bus = Bus::performance});
    queried.push_back(&record);
  }
  auto next = queried.begin();
  occlusion_.ask([&](const std::optional<Hearing>& answer) {
    Record& record = **next++;
    record.hearing = answer.value_or(record.hearing.value_or(Hearing{}));
  });
}

void PerformancePlayer::update(const Listeners& listeners) {
  const Time elapsed = link_.output_time() - std::exchange(last_update_, link_.output_time());
  const std::optional<Time> heard = link_.heard_time();
  link_.follow_clock(elapsed, has_songs());
  sampler_.song_shift = to_frames(link_.song_offset(), sampler_.mixer.rate());
  if (!heard || records_.empty()) return;
  for (auto& [net_id, record] : records_) open(record);
  time_live_performances(elapsed);
  if (occlusion_.has_test()) test_occlusion(listeners);

  for (auto& [net_id, record] : records_) {
    ClientPerformance* const performance = record.performance();
    if (record.end && record.end <= (record.song ? link_.song_time() : heard)) {
      if (performance != nullptr) performance->fade_out();
      record = {.end_number = record.end_number, .is_over = true};
    } else if (performance != nullptr) {
      if (const auto position = std::exchange(record.position, std::nullopt))
        performance->move(*position);
      const protocol::PerformanceInfo& info = performance->begun().info;
      performance->update({.listeners = listeners,
                           .curve = curve_,
                           .host_position = host_position(*performance),
                           .hearing = record.hearing.value_or(Hearing{}),
                           .muted = !sampler_.performances_on || muted.contains(info.performer),
                           .elapsed = elapsed});
    }
  }
  std::erase_if(loads_, [&](const auto& each) {
    return each.second.use_count() == 1 && each.second->fullness(sampler_.next_output_time()) == 1;
  });
  // Keep an ended record until all earlier messages have come, or a late one could restart it.
  std::erase_if(records_, [&](const auto& each) {
    return each.second.is_over && each.second.end_number <= link_.channel().received_through();
  });
}

void PerformancePlayer::clear() {
  for (auto& [net_id, record] : records_) {
    if (ClientPerformance* performance = record.performance()) performance->fade_out();
  }
  records_.clear();
}

bool PerformancePlayer::has_songs() const {
  return std::ranges::any_of(records_,
                             [](const auto& each) { return each.second.song != nullptr; });
}

}  // namespace earshot
