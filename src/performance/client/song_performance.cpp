#include "performance/client/song_performance.hpp"

#include <set>

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr Seconds horizon = 3s, spare = 1s;
constexpr std::size_t most_chunks = 48;
/// A note may be bent up by a chunk that has yet to come, and its sound must last for that.
constexpr float unknown_bend = 12;

}  // namespace

Seconds SongPerformance::now() const {
  const Mixer& mixer = sampler_.mixer;
  return to_time(mixer.next_output_frame() - origin_frame(), mixer.rate());
}

OutputFrame SongPerformance::origin_frame() const {
  return OutputFrame::at(begun().info.origin, sampler_.mixer.rate()) - sampler_.song_shift;
}

void SongPerformance::add(song::Chunk chunk) {
  // Refusing a chunk would block other performers' messages. The oldest chunk has been played.
  if (chunks_.size() >= most_chunks) {
    const auto oldest = chunks_.extract(chunks_.begin());
    for (const song::Chunk::Part& part : oldest.mapped().chunk.parts)
      std::erase_if(pending_, [&](const Pending& each) { return each.part == &part; });
  }
  const int index = chunk.index;
  const Seconds until = chunk.notes_end() + spare;
  const auto [place, is_new] = chunks_.try_emplace(index, Kept{std::move(chunk), until});
  if (!is_new) return;
  redraw_curves();
  queue(place->second.chunk);
}

void SongPerformance::queue(const song::Chunk& chunk) {
  if (!scheduler_) return;
  for (const song::Chunk::Part& part : chunk.parts) {
    for (const song::Chunk::Strike& strike : part.notes)
      pending_.push_back({chunk.note_of(strike), &part, strike.bent_later});
  }
  std::ranges::stable_sort(pending_, {}, [](const Pending& each) { return each.note.start; });
}

void SongPerformance::redraw_curves() {
  std::set<int> drawn;
  for (const auto& [index, kept] : chunks_) {
    for (const song::Chunk::Channel& written : kept.chunk.channels) {
      Channel& channel = channels_[written.number];
      const bool is_first = drawn.insert(written.number).second;
      if (is_first) channel.top_bend = 0;
      for (std::size_t kind = 0; kind < song::chunk_curves.size(); ++kind) {
        Curve& curve = (*channel.controls).*song::chunk_curves[kind];
        if (is_first) curve = Curve{song::value_of_level(kind, written.curves[kind][0].level)};
        for (const song::Chunk::Point& point : written.curves[kind]) {
          const float value = song::value_of_level(kind, point.level);
          curve.set(kept.chunk.time_of(point), value);
          if (&curve == &channel.controls->bend)
            channel.top_bend = std::max(channel.top_bend, value);
        }
      }
    }
  }
  if (scheduler_) scheduler_->reread_controls();
}

void SongPerformance::open() {
  const protocol::PerformanceInfo& info = begun().info;
  scheduler_.emplace(sampler_, NoteScheduler::Setup{.source = {.performer = info.performer},
                                                    .voices = voices(),
                                                    .emitter = emitter()});
  pending_.clear();
  for (const auto& [index, kept] : chunks_) queue(kept.chunk);
}

bool SongPerformance::try_add(NoteScheduler& scheduler, const Pending& pending) {
  const song::Chunk::Part& written = *pending.part;
  const Channel& channel = channels_[written.channel];
  const Part part{written.instrument, written.variation, written.accent ? 2.0F : 1.0F,
                  channel.controls,
                  std::max(channel.top_bend, pending.bent_later ? unknown_bend : 0)};
  const bool bent = pending.bent_later || part.bends(pending.note);
  scheduler.set_part(written.track, part);
  if (scheduler.would_load(written.track, pending.note, bent) && !may_load()) return false;
  scheduler.add(written.track, pending.note, bent);
  return true;
}

void SongPerformance::feed() {
  const Seconds present = now();
  if (scheduler_) {
    NoteScheduler& scheduler = *scheduler_;
    scheduler.begin(origin_frame());
    const auto due = std::ranges::lower_bound(pending_, present + horizon, {},
                                              [](const Pending& each) { return each.note.start; });
    const auto is_done_with = [&](const Pending& each) {
      return each.note.end() < present || try_add(scheduler, each);
    };
    pending_.erase(std::remove_if(pending_.begin(), due, is_done_with), due);
  }
  std::erase_if(chunks_, [&](const auto& each) { return each.second.until < present; });
}

}  // namespace earshot
