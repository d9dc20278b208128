#include "mixer/spatial/rows.hpp"

#include "mixer/dsp/filters.hpp"

namespace earshot {
namespace {

constexpr std::size_t row_size(int tier) { return (block_frames << tier) + kernel_overrun; }

}  // namespace

void Envelope::apply(float* samples, int tier) const noexcept {
  const float per_sample = 1 / static_cast<float>(1 << tier);
  for (const Span span : spans) {
    float* const part = samples + (span.begin << tier);
    for (int i = 0; i < (span.end - span.begin) << tier; ++i) {
      const float at = static_cast<float>(i) * per_sample;
      const float gate = std::min(std::max(span.gate + span.gate_step * at, 0.0F), 1.0F);
      part[i] *= gate * gate * (3 - 2 * gate) *
                 std::min(std::max(span.fade + span.fade_step * at, 0.0F), 1.0F);
    }
  }
}

RowMixer::RowMixer(const Kernels& kernels)
    : kernels_{kernels},
      jobs_{kernels},
      samples_{(row_size(0) + row_size(1) + row_size(2)) * 2 * wide} {
  float* next = samples_.data();
  for (int tier = 0; tier < Submix::tiers; ++tier) {
    batches_[tier][1].is_filtered = true;
    for (Batch& batch : batches_[tier]) {
      for (int i = 0; i < wide; ++i, next += row_size(tier))
        batch.rows[i].weighted.samples = batch.filters[i].samples = batch.rows[i].samples = next;
    }
  }
}

void RowMixer::finish() noexcept {
  jobs_.run();
  for (int tier = 0; tier < Submix::tiers; ++tier) {
    for (Batch& batch : batches_[tier]) {
      if (batch.count > 0) finish(batch, tier);
    }
  }
}

void RowMixer::finish(Batch& batch, int tier) noexcept {
  jobs_.run();
  const int frames = block_frames << tier;
  const std::span rows = std::span{batch.rows}.first(batch.count);
  if (batch.is_filtered) {
    const std::span jobs = std::span{batch.filters}.first(batch.count);
    std::ranges::for_each(jobs, filters::warm_up);
    kernels_.filter(jobs, frames);
    for (std::size_t i = 0; i < batch.count; ++i) {
      if (batch.states[i] != nullptr) *batch.states[i] = batch.filters[i].state;
    }
  }
  for (const Row& row : rows) {
    if (row.envelope != nullptr) row.envelope->apply(row.samples, tier);
    if (row.destination_count > 0)
      kernels_.add_scaled(row.samples, std::span{row.destinations}.first(row.destination_count),
                          frames);
  }
  add_weighted(rows, frames);
  batch.count = 0;
}

void RowMixer::add_weighted(std::span<Row> rows, int frames) const noexcept {
  for (auto first = rows.begin(); first != rows.end(); ++first) {
    float* const out = first->wide_out;
    if (out == nullptr) continue;
    std::array<const WeightedSignal*, wide> signals;
    std::size_t count = 0;
    for (Row& row : std::span{first, rows.end()}) {
      if (row.wide_out != out) continue;
      signals[count++] = &row.weighted;
      row.wide_out = nullptr;
    }
    kernels_.add_weighted({signals.data(), count}, out, frames);
  }
}

}  // namespace earshot
