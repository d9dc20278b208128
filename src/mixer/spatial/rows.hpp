#pragma once

#include "mixer/buses/submix.hpp"
#include "mixer/sources/job_queue.hpp"

namespace earshot {

/// A gain for every frame of a block, for the blocks in which a voice starts, stops or is cut.
struct Envelope {
  /// Two levels that each move in a straight line and stop at 0 and 1. The gate is then eased.
  struct Span {
    int begin = 0, end = 0;
    float gate = 0, gate_step = 0, fade = 0, fade_step = 0;
  };
  std::array<Span, 2> spans;  ///< Before and after the release.

  void apply(float* samples, int tier) const noexcept;
};

/// One block of one signal on its way to a bus: a voice, or one channel or ear of it.
struct Row {
  float* samples = nullptr;  ///< `block_frames << tier`, for the caller or its jobs to fill.
  const Envelope* envelope = nullptr;
  int destination_count = 0;
  std::array<Destination, channels::count> destinations;
  float* wide_out = nullptr;  ///< Where `weighted` is added, if anywhere.
  WeightedSignal weighted;

  void send(Submix& to, int tier, Sweep gain) noexcept {
    if (!gain.is_zero()) destinations[destination_count++] = {to.tier(tier), gain.from, gain.to};
  }
  void send(float* to, Sweep gain) noexcept {
    if (!gain.is_zero()) destinations[destination_count++] = {to, gain.from, gain.to};
  }
  void shape(const Envelope& with) noexcept { envelope = &(own_envelope_ = with); }

 private:
  Envelope own_envelope_;
};

/// Gathers rows into batches, because filtering a vector's worth of rows costs what one does, and
/// rows for one ear share their loads and stores.
class RowMixer {
 public:
  explicit RowMixer(const Kernels& kernels);

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] JobQueue& jobs() { return jobs_; }

  /// A new row, to be set up before the next is asked for.
  [[nodiscard]] Row& add(int tier) noexcept { return add(batches_[tier][0], tier); }
  /// The same, through a filter that `describe` sets up. Unless `state` is null, the filter's last
  /// state is stored there.
  template <class Describe>
  [[nodiscard]] Row& add(int tier, FilterState* state, const Describe& describe) noexcept {
    Batch& batch = batches_[tier][1];
    Row& row = add(batch, tier);
    batch.states[batch.count - 1] = state;
    describe(batch.filters[batch.count - 1]);
    return row;
  }
  /// Runs every job, and adds every row to its destinations.
  void finish() noexcept;

 private:
  struct Batch {
    std::size_t count = 0;
    bool is_filtered = false;
    std::array<Row, wide> rows;
    std::array<FilterJob, wide> filters;
    std::array<FilterState*, wide> states;
  };

  [[nodiscard]] Row& add(Batch& batch, int tier) noexcept {
    if (batch.count == wide) finish(batch, tier);
    Row& row = batch.rows[batch.count++];
    row.envelope = nullptr;
    row.destination_count = 0;
    row.wide_out = nullptr;
    return row;
  }
  void finish(Batch& batch, int tier) noexcept;
  void add_weighted(std::span<Row> rows, int frames) const noexcept;

  const Kernels& kernels_;
  JobQueue jobs_;
  AlignedFloats samples_;
  std::array<std::array<Batch, 2>, Submix::tiers> batches_{};
};

}  // namespace earshot
