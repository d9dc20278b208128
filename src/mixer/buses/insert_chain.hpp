#pragma once

#include "mixer/dsp/dynamics.hpp"
#include "mixer/dsp/filters.hpp"

namespace earshot {

/// Runs a bus's inserts.
class InsertChain {
 public:
  /// The inserts must have been checked.
  InsertChain(std::span<const BusInsert> inserts, int rate);

  [[nodiscard]] bool empty() const { return stages_.empty(); }
  /// The host's processors are given so many `speakers`, and the reverb if there is one.
  void process(const Kernels& kernels, Signal& signal, int speakers, bool has_reverb) noexcept;

 private:
  struct FilterStage {
    FilterSetting setting;
    SignalFilter filter{};
  };
  struct CompressorStage {
    Compressor compressor;
    Sweep gain;
  };

  void run(const Kernels& kernels, const inserts::Processor& processor, Signal& signal,
           int speakers, bool has_reverb) const noexcept;

  int rate_;
  std::vector<std::variant<FilterStage, CompressorStage, inserts::Processor>> stages_;
};

}  // namespace earshot
