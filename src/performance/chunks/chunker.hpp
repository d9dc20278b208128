#pragma once

#include <map>

#include "performance/chunks/chunk.hpp"

namespace earshot::song {

/// Fails if the song cannot be performed at all.
[[nodiscard]] Result<void> check_performable(const Song& song);

/// Cuts a song, as it is heard, into one chunk after another that keep to a budget.
class Chunker {
 public:
  /// The song must have passed `check_performable`. Chunks start at `from`, or at the crop's start.
  Chunker(const Song& song, const PerformanceBudget& budget, Seconds from = Seconds{0});

  [[nodiscard]] bool is_done() const { return index_ > last_index_; }
  /// In the song's own time.
  [[nodiscard]] Seconds next_start() const { return index_ * Chunk::length_of(span_); }
  [[nodiscard]] std::vector<std::uint8_t> next();
  /// The cost of the chunks so far. The mean is not filled in.
  [[nodiscard]] const PerformanceCost& cost() const { return cost_; }

 private:
  struct Entry {
    std::int64_t at_ms;
    Note note;
    int track;
    float loudness;
  };
  struct Lane {
    Chunk::Part heading;
    std::shared_ptr<const Controls> controls;
  };

  void add_track(const Track& track, Crop span, bool is_cropped);
  void keep_to_voices(int voices);
  /// `coarseness` is 1 unless the curves do not fit.
  [[nodiscard]] std::vector<Chunk::Channel> channels(std::span<const Entry> notes,
                                                     int coarseness) const;
  [[nodiscard]] std::vector<Chunk::Part> parts(std::span<const Entry> notes) const;
  [[nodiscard]] std::vector<std::uint8_t> encoded(std::span<const Entry> notes,
                                                  int coarseness) const;
  [[nodiscard]] std::vector<std::uint8_t> encode_within_budget(std::vector<Entry>& notes);

  int span_;
  std::size_t most_bytes_;
  int index_ = 0, last_index_ = 0;
  std::vector<Lane> lanes_;
  std::vector<Entry> notes_;  // In order of start.
  std::size_t next_note_ = 0;
  std::map<int, Seconds> sounding_until_;  // For each channel, by the notes that were sent.
  PerformanceCost cost_;
};

}  // namespace earshot::song
