#include "mixer/buses/insert_chain.hpp"

#include "core/overloaded.hpp"

namespace earshot {

InsertChain::InsertChain(std::span<const BusInsert> inserts, int rate) : rate_{rate} {
  const auto cycles = [rate](float hertz) { return hertz / static_cast<float>(rate); };
  const auto add_filter = [this](FilterSetting setting) {
    stages_.emplace_back(FilterStage{setting});
  };
  const Overloaded add{
      [&](const inserts::LowPass& filter) { add_filter(filters::low_pass(cycles(filter.hertz))); },
      [&](const inserts::HighPass& filter) {
        add_filter(filters::high_pass(cycles(filter.hertz)));
      },
      [&](const inserts::Equaliser& bands) {
        if (bands.low_db != 0)
          add_filter(filters::low_shelf(cycles(bands.low_hertz), from_decibels(bands.low_db)));
        if (bands.middle_db != 0) {
          add_filter(filters::bell(cycles(bands.middle_hertz), from_decibels(bands.middle_db),
                                   bands.middle_q));
        }
        if (bands.high_db != 0)
          add_filter(filters::high_shelf(cycles(bands.high_hertz), from_decibels(bands.high_db)));
      },
      [&](const inserts::Compressor& setup) {
        const float makeup = from_decibels(setup.makeup_db);
        stages_.emplace_back(CompressorStage{{setup, rate}, {makeup, makeup}});
      },
      [&](const inserts::Processor& processor) { stages_.emplace_back(processor); }};
  for (const BusInsert& insert : inserts) std::visit(add, insert);
}

void InsertChain::process(const Kernels& kernels, Signal& signal, int speakers,
                          bool has_reverb) noexcept {
  for (auto& stage : stages_) {
    if (auto* const filter = std::get_if<FilterStage>(&stage)) {
      filter->filter.process(kernels, signal, {nullptr, filter->setting, filter->setting, {}});
    } else if (auto* const dynamics = std::get_if<CompressorStage>(&stage)) {
      dynamics->gain.move_to(
          from_decibels(dynamics->compressor.follow(signal.measure(kernels).peak)));
      signal.scale(dynamics->gain);
    } else if (const auto* const processor = std::get_if<inserts::Processor>(&stage)) {
      run(kernels, *processor, signal, speakers, has_reverb);
    }
  }
}

void InsertChain::run(const Kernels& kernels, const inserts::Processor& processor, Signal& signal,
                      int speakers, bool has_reverb) const noexcept {
  std::array<float*, max_output_channels> samples{};
  for (int channel = 0; channel < speakers; ++channel) samples[channel] = signal.write(channel);
  processor.process({.channels = std::span{samples}.first(speakers),
                     .reverb = has_reverb ? signal.write(channels::reverb) : nullptr,
                     .frames = block_frames,
                     .rate = rate_});
  // One bad sample would stay in every filter and limiter after this for ever.
  constexpr float most_energy = 1e20F;
  if (!(signal.measure(kernels, signal.active()).energy < most_energy)) signal.clear();
}

}  // namespace earshot
