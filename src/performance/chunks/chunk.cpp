#include "performance/chunks/chunk.hpp"

#include "performance/chunks/adaptive_model.hpp"

namespace earshot::song {
namespace {

constexpr std::size_t pan_curve = 2, bend_curve = 3;
// Volume and expression fall in steps of 0.25 dB to silence, and bends go in steps of 4 cents.
constexpr float levels_per_decade = 160, silent_level = 400;
constexpr float levels_per_side = 63, levels_per_semitone = 25;
constexpr float farthest_bend = Controls::farthest_bend * levels_per_semitone;
constexpr auto level_ranges =
    std::to_array<std::pair<float, float>>({{0, silent_level},
                                            {0, silent_level},
                                            {-levels_per_side, levels_per_side},
                                            {-farthest_bend, farthest_bend}});

constexpr int longest_ms = static_cast<int>(Song::max_length.count()) * 1000;
constexpr int last_track = PerformanceCost::most_tracks - 1;

/// Walks a chunk to encode or decode it. A number out of range makes the decoding fail.
template <class Coder>
class Layout {
 public:
  explicit Layout(Coder& coder) : coder_{coder} {}

  [[nodiscard]] bool walk(Chunk& chunk) {
    chunk.span =
        Chunk::longest_span - plain(Chunk::longest_span - chunk.span, Chunk::longest_span - 1);
    span_ms_ = chunk.span * Chunk::span_unit_ms;
    chunk.index = plain(chunk.index, longest_ms / span_ms_);
    notes_left_ = chunk.span * Chunk::most_notes;
    points_left_ = chunk.span * Chunk::most_points;

    chunk.channels.resize(plain(static_cast<int>(chunk.channels.size()), last_track + 1));
    for (int number = -1; Chunk::Channel & channel : chunk.channels) {
      number = channel.number = next_number(channel.number, number);
      for (std::size_t kind = 0; kind < channel.curves.size(); ++kind)
        walk_curve(kind, channel.curves[kind]);
    }
    if (chunk.channels.empty()) return sound_;

    walk_instants(chunk);
    if (instants_.empty()) return sound_;
    chunk.parts.resize(1 + plain(static_cast<int>(chunk.parts.size()) - 1, last_track));
    for (int track = -1; Chunk::Part & part : chunk.parts) {
      track = part.track = next_number(part.track, track);
      walk_heading(part);
      sound_ = sound_ && std::ranges::binary_search(chunk.channels, part.channel, {},
                                                    &Chunk::Channel::number);
      walk_notes(part.notes);
    }
    return sound_;
  }

 private:
  int within(int value, int least, int most) {
    sound_ = sound_ && value >= least && value <= most;
    return std::clamp(value, least, std::max(least, most));
  }
  int plain(int value, int most) {
    Magnitudes fresh;
    return within(fresh.code(coder_, value), 0, most);
  }
  int next_number(int number, int previous) {
    return within(previous + 1 + number_gaps_.code(coder_, number - previous - 1), 0, last_track);
  }
  /// The size of a list that is not empty, out of what the chunk may still hold.
  int count(Magnitudes& model, std::size_t size, int& left) {
    const int more = within(model.code(coder_, static_cast<int>(size) - 1), 0, left);
    left -= more;
    return 1 + more;
  }

  void walk_curve(std::size_t kind, std::vector<Chunk::Point>& points) {
    CurveModel& model = curves_[kind];
    const auto in_range = [&](int level) {
      return within(level, static_cast<int>(level_ranges[kind].first),
                    static_cast<int>(level_ranges[kind].second));
    };
    const bool changes = coder_.code(model.changes, points.size() > 1);
    points.resize(changes ? 1 + count(model.counts, points.size() - 1, --points_left_) : 1);
    points[0].level = in_range(model.first.code(coder_, points[0].level));
    for (std::size_t i = 1; i < points.size(); ++i) {
      const auto [at, level] = points[i - 1];
      points[i].at = within(at + model.gaps.code(coder_, points[i].at - at), at + 1,
                            (span_ms_ - 1) / Chunk::point_unit_ms);
      points[i].level = in_range(level + model.steps.code(coder_, points[i].level - level));
    }
  }

  /// Tracks mostly start notes together, so the start times are listed once for all tracks.
  void walk_instants(const Chunk& chunk) {
    for (const Chunk::Part& part : chunk.parts) {
      for (const Chunk::Strike& note : part.notes) instants_.push_back(note.at_ms);
    }
    std::ranges::sort(instants_);
    instants_.erase(std::unique(instants_.begin(), instants_.end()), instants_.end());
    instants_.resize(plain(static_cast<int>(instants_.size()), notes_left_));
    // A steady beat is seldom a whole number of milliseconds.
    AdaptiveModel gaps{0, 1};
    for (int previous = -1; int& at : instants_)
      previous = at =
          within(previous + gaps.code(coder_, at - previous), previous + 1, span_ms_ - 1);
  }

  void walk_heading(Chunk::Part& part) {
    part.instrument = within(instruments_.code(coder_, part.instrument), 0, last_instrument);
    if (!coder_.code(is_unusual_,
                     part.channel != part.track || part.variation != 0 || part.accent)) {
      part.channel = part.track;
      return;
    }
    part.channel =
        part.track - within(oddities_[0].code(coder_, part.track - part.channel), 0, part.track);
    part.variation = within(oddities_[1].code(coder_, part.variation), 0, 127);
    part.accent = coder_.code(is_accented_, part.accent);
  }

  void walk_notes(std::vector<Chunk::Strike>& notes) {
    for (AdaptiveModel* series : {&skips_, &keys_, &lengths_, &velocities_}) series->restart();
    notes.resize(count(note_counts_, notes.size(), --notes_left_));
    for (int instant = 0; Chunk::Strike & note : notes) {
      const auto own =
          static_cast<int>(std::ranges::lower_bound(instants_, note.at_ms) - instants_.begin());
      instant = within(instant + skips_.code(coder_, Coder::reading ? 0 : own - instant), instant,
                       static_cast<int>(instants_.size()) - 1);
      note.at_ms = instants_[instant];
      note.key = within(keys_.code(coder_, note.key), 0, 127);
      note.length =
          within(lengths_.code(coder_, note.length), 0, longest_ms / Chunk::length_unit_ms);
      note.velocity = within(velocities_.code(coder_, note.velocity), 1, 127);
      note.bent_later = note.at_ms + note.length * Chunk::length_unit_ms >= span_ms_ &&
                        coder_.code(is_bent_later_, note.bent_later);
    }
  }

  struct CurveModel {
    BitModel changes;
    Magnitudes counts;
    AdaptiveModel first{0}, gaps{0}, steps{0};
  };

  Coder& coder_;
  bool sound_ = true;
  int span_ms_ = 0, notes_left_ = 0, points_left_ = 0;
  std::vector<int> instants_;
  Magnitudes number_gaps_, note_counts_;
  std::array<Magnitudes, 2> oddities_;
  BitModel is_unusual_, is_accented_, is_bent_later_;
  std::array<CurveModel, chunk_curves.size()> curves_;
  AdaptiveModel instruments_{32}, skips_{0}, keys_{60}, lengths_{32}, velocities_{100};
};

}  // namespace

float exact_level(std::size_t curve, float value) {
  if (curve == pan_curve) return value * levels_per_side;
  if (curve == bend_curve) return value * levels_per_semitone;
  return value > 0 ? std::min(-levels_per_decade * std::log10(value), silent_level) : silent_level;
}

float value_of_level(std::size_t curve, int level) {
  const auto steps = static_cast<float>(level);
  if (curve == pan_curve) return steps / levels_per_side;
  if (curve == bend_curve) return steps / levels_per_semitone;
  return steps < silent_level ? std::pow(10.0F, -steps / levels_per_decade) : 0;
}

Seconds Chunk::notes_end() const {
  Seconds last = end();
  for (const Part& part : parts) {
    for (const Strike& strike : part.notes) last = std::max(last, note_of(strike).end());
  }
  return last;
}

std::vector<std::uint8_t> encode_chunk(const Chunk& chunk) {
  RangeEncoder encoder;
  Chunk walked = chunk;
  (void)Layout{encoder}.walk(walked);
  return std::move(encoder).finish();
}

Result<Chunk> decode_chunk(Bytes bytes) {
  if (bytes.size() > Chunk::most_bytes)
    return fail(Errc::bad_packet, "a chunk of notes holds over 1024 bytes");
  RangeDecoder decoder{bytes};
  if (Chunk chunk; Layout{decoder}.walk(chunk) && decoder.at_end()) return chunk;
  return fail(Errc::bad_packet, "a chunk of notes is cut short or damaged");
}

}  // namespace earshot::song
