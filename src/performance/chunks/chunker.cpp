#include "performance/chunks/chunker.hpp"

#include <fmt/format.h>

#include <numeric>
#include <queue>
#include <set>

#include "performance/song/as_played.hpp"

namespace earshot::song {
namespace {

/// A note's release is still heard, and steered, for about this long.
constexpr Seconds tail{1};
/// A level is kept until the true one is this far off: 0.25 dB, any change of pan, or 5 cents.
constexpr std::array slack{1.0F, 1.0F, 0.5F, 1.25F};
/// At this coarseness and above, a curve keeps its first value for the whole chunk.
constexpr int flat = 1024;

std::vector<Chunk::Point> thinned(const Controls& controls, std::size_t kind, Seconds start,
                                  int span, int coarseness) {
  const Curve& curve = controls.*chunk_curves[kind];
  constexpr Seconds unit{Chunk::point_unit_ms / 1e3};
  const int end = coarseness < flat ? span * Chunk::span_unit_ms / Chunk::point_unit_ms : 1;
  std::vector<Chunk::Point> points;
  for (int at = 0; at < end;) {
    // A change moves back to the grid, so that it never comes after a note that it was meant for.
    const Seconds until = start + (at + 1) * unit - Seconds{1e-7};
    const float level = exact_level(kind, curve.at(until));
    if (points.empty() || std::abs(level - static_cast<float>(points.back().level)) >=
                              slack[kind] * static_cast<float>(coarseness))
      points.push_back({at, static_cast<int>(std::lround(level))});
    const double next = (curve.next_change(until) - start) / unit + 1e-6;
    at = std::max(at + coarseness, static_cast<int>(std::min<double>(next, end)));
  }
  return points;
}

bool has_room_for_points(const Chunk& chunk) {
  std::ptrdiff_t points = 0;
  for (const Chunk::Channel& channel : chunk.channels) {
    for (const auto& curve : channel.curves) points += std::ssize(curve) - 1;
  }
  return points <= std::ptrdiff_t{chunk.span} * Chunk::most_points;
}

}  // namespace

Result<void> check_performable(const Song& song) {
  if (song.tracks.size() <= PerformanceCost::most_tracks) return check_song(song);
  return fail(Errc::over_limit,
              fmt::format("a song that is performed may have {} tracks, and this has {}",
                          PerformanceCost::most_tracks, song.tracks.size()));
}

Chunker::Chunker(const Song& song, const PerformanceBudget& budget, Seconds from)
    : span_{span_for(budget)}, most_bytes_{chunk_bytes_for(budget)} {
  Crop span = song.span();
  span.from = std::clamp(from, span.from, span.to);
  index_ = static_cast<int>(span.from / Chunk::length_of(span_));
  last_index_ = index_;

  const std::vector<bool> heard = song.heard_tracks();
  for (const Track& track : song.tracks) {
    const auto number = static_cast<int>(lanes_.size());
    const auto first_alike = std::ranges::find(lanes_, track.controls, &Lane::controls);
    lanes_.push_back({{number, static_cast<int>(first_alike - lanes_.begin()),
                       track.played_instrument(), track.played_variation(), track.settings.accent},
                      track.controls});
    if (heard[number]) add_track(track, span, song.crop.has_value());
  }
  std::ranges::stable_sort(notes_, {}, &Entry::at_ms);
  cost_.notes = notes_.size();
  keep_to_voices(budget.voices);
  for (const Entry& entry : notes_) {
    const Seconds end = std::min(entry.note.end() + Seconds{0.001}, Song::max_length);
    last_index_ = std::max(last_index_, static_cast<int>(end / Chunk::length_of(span_)));
  }
}

void Chunker::add_track(const Track& track, Crop span, bool is_cropped) {
  const Controls& controls = *track.controls;
  for (const Note& written : track.notes) {
    std::optional<Note> note = as_played(written, track.settings, span, is_cropped);
    if (!note) continue;
    if (note->start < span.from) {
      if (is_plucked(track.played_instrument()) || note->end() <= span.from) continue;
      note = Note{span.from, note->end() - span.from, note->key, note->velocity};
    }
    // A note may fade in, so its middle counts as well as its start.
    const auto position = [&](Seconds at) {
      return controls.volume.at(at) * controls.expression.at(at);
    };
    const float loudness =
        static_cast<float>(note->velocity) * (track.settings.accent ? 1.41F : 1) *
        std::max(position(note->start), position(note->start + note->length / 2));
    const std::int64_t earliest = std::int64_t{index_} * span_ * Chunk::span_unit_ms;
    notes_.push_back({std::max<std::int64_t>(std::llround(note->start.count() * 1e3), earliest),
                      *note, static_cast<int>(lanes_.size()) - 1, loudness});
  }
}

void Chunker::keep_to_voices(int voices) {
  using End = std::pair<Seconds, std::size_t>;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends;
  std::set<std::pair<float, std::size_t>> held;
  std::vector<bool> dropped(notes_.size());
  for (std::size_t index = 0; index < notes_.size(); ++index) {
    const Note& note = notes_[index].note;
    for (; !ends.empty() && ends.top().first <= note.start; ends.pop())
      held.erase({notes_[ends.top().second].loudness, ends.top().second});
    ends.emplace(note.end(), index);
    held.emplace(notes_[index].loudness, index);
    cost_.peak_voices = std::max(cost_.peak_voices, static_cast<int>(ends.size()));
    if (std::ssize(held) <= voices) continue;

    // A note that has sounded for a while is cut short instead of dropped.
    const std::size_t quietest = held.extract(held.begin()).value().second;
    Note& victim = notes_[quietest].note;
    victim.length = note.start - victim.start;
    dropped[quietest] = victim.length < Seconds{0.05};
    ++cost_.over_voices;
  }
  std::erase_if(notes_, [&](const Entry& entry) { return dropped[&entry - notes_.data()]; });
}

std::vector<Chunk::Channel> Chunker::channels(std::span<const Entry> notes, int coarseness) const {
  std::set<int> numbers;
  for (const Entry& entry : notes) numbers.insert(lanes_[entry.track].heading.channel);
  for (const auto& [number, until] : sounding_until_) {
    if (until > next_start() && coarseness < flat) numbers.insert(number);
  }
  std::vector<Chunk::Channel> channels;
  for (const int number : numbers) {
    Chunk::Channel& channel = channels.emplace_back(Chunk::Channel{number});
    for (std::size_t kind = 0; kind < chunk_curves.size(); ++kind)
      channel.curves[kind] =
          thinned(*lanes_[number].controls, kind, next_start(), span_, coarseness);
  }
  return channels;
}

std::vector<Chunk::Part> Chunker::parts(std::span<const Entry> notes) const {
  const int span_ms = span_ * Chunk::span_unit_ms;
  std::map<int, Chunk::Part> by_track;
  for (const auto& [at_ms, note, track, loudness] : notes) {
    Chunk::Strike strike{
        static_cast<int>(at_ms - std::int64_t{index_} * span_ms),
        static_cast<int>(std::lround(note.length.count() * 1e3 / Chunk::length_unit_ms)), note.key,
        note.velocity};
    strike.bent_later = strike.at_ms + strike.length * Chunk::length_unit_ms >= span_ms &&
                        lanes_[track].controls->bend.next_change(note.start) < note.end();
    by_track.try_emplace(track, lanes_[track].heading).first->second.notes.push_back(strike);
  }
  std::vector<Chunk::Part> parts;
  for (auto& [track, part] : by_track) {
    std::ranges::stable_sort(part.notes, {},
                             [](const auto& each) { return std::pair{each.at_ms, each.key}; });
    parts.push_back(std::move(part));
  }
  return parts;
}

std::vector<std::uint8_t> Chunker::encoded(std::span<const Entry> notes, int coarseness) const {
  Chunk chunk{index_, span_, channels(notes, coarseness), parts(notes)};
  while (!has_room_for_points(chunk)) chunk.channels = channels(notes, coarseness *= 2);
  return encode_chunk(chunk);
}

/// Encodes the chunk within the budget, and leaves in `notes` only the notes that were kept.
std::vector<std::uint8_t> Chunker::encode_within_budget(std::vector<Entry>& notes) {
  int coarseness = 1;
  // Curves are made coarser until they take no more than half of the bytes.
  for (; coarseness < flat; coarseness *= 2) {
    const Chunk curves{index_, span_, channels(notes, coarseness)};
    if (has_room_for_points(curves) && encode_chunk(curves).size() <= most_bytes_ / 2) break;
    cost_.coarse_curves = true;
    if (auto bytes = encoded(notes, 2 * coarseness); bytes.size() <= most_bytes_) return bytes;
  }
  std::size_t fitting = 0;
  for (std::size_t too_many = notes.size(); too_many - fitting > 1;) {
    const std::size_t count = std::midpoint(fitting, too_many);
    (encoded(std::span{notes}.first(count), coarseness).size() <= most_bytes_ ? fitting
                                                                              : too_many) = count;
  }
  notes.resize(fitting);
  return encoded(notes, coarseness);
}

std::vector<std::uint8_t> Chunker::next() {
  const std::int64_t end_ms = std::int64_t{index_ + 1} * span_ * Chunk::span_unit_ms;
  std::vector<Entry> notes;
  for (; next_note_ < notes_.size() && notes_[next_note_].at_ms < end_ms; ++next_note_)
    notes.push_back(notes_[next_note_]);
  const std::size_t wanted = notes.size();
  std::ranges::stable_sort(notes, std::greater{}, &Entry::loudness);
  notes.resize(std::min(wanted, static_cast<std::size_t>(span_) * Chunk::most_notes));

  std::vector<std::uint8_t> bytes = encoded(notes, 1);
  const double share =
      notes.empty() ? 1 : static_cast<double>(wanted) / static_cast<double>(notes.size());
  cost_.peak_bytes_per_second =
      std::max(cost_.peak_bytes_per_second,
               share * static_cast<double>(bytes.size()) / Chunk::length_of(span_).count());
  if (bytes.size() > most_bytes_) bytes = encode_within_budget(notes);
  cost_.over_bytes += wanted - notes.size();

  for (const Entry& entry : notes) {
    Seconds& until = sounding_until_[lanes_[entry.track].heading.channel];
    until = std::max(until, entry.note.end() + tail);
  }
  ++index_;
  return bytes;
}

}  // namespace earshot::song

namespace earshot {

Result<PerformanceCost> performance_cost(const Song& song, const PerformanceBudget& budget) {
  if (!song::is_valid(budget))
    return fail(Errc::bad_argument,
                "a budget must be of 32 to 4,096 bytes a second and 1 to 256 voices");
  return song::check_performable(song).map([&] {
    song::Chunker chunker{song, budget};
    const Seconds first = chunker.next_start();
    double bytes = 0;
    while (!chunker.is_done()) bytes += static_cast<double>(chunker.next().size());
    PerformanceCost cost = chunker.cost();
    cost.mean_bytes_per_second = bytes / (chunker.next_start() - first).count();
    return cost;
  });
}

}  // namespace earshot
