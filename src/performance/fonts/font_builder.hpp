#pragma once

#include <map>
#include <optional>
#include <vector>

#include "earshot/result.hpp"
#include "performance/fonts/font.hpp"
#include "performance/fonts/modulator_set.hpp"

namespace earshot::font {

/// The SoundFont specification's values for an instrument zone that sets nothing.
[[nodiscard]] Generators default_generators();

/// Gathers a font from any format. It shares what is identical, and enforces the limits.
class FontBuilder {
 public:
  /// Each returns the index that a zone uses.
  [[nodiscard]] std::uint32_t add_sample(Sample sample);
  [[nodiscard]] std::uint32_t add_modulators(const ModulatorSet& modulators);
  std::uint32_t add_instrument(std::vector<Zone> zones);
  /// Appends the zone to a list, unless no note can reach it.
  void add_zone(std::vector<Zone>& zones, Zone zone);
  /// The first preset with a bank and program is the one that is kept.
  void add_preset(int bank, int program, std::vector<Zone> zones);

  /// Makes `finish` fail, with the first error given.
  void refuse(Error error);
  [[nodiscard]] bool refused() const { return error_.has_value(); }
  [[nodiscard]] Result<Font> finish() &&;

 private:
  struct ListOrder {
    bool operator()(const std::vector<Modulator>& a, const std::vector<Modulator>& b) const;
  };

  Font font_;
  std::map<Sample, std::uint32_t> sample_indexes_;
  std::map<std::vector<Modulator>, std::uint32_t, ListOrder> list_indexes_;
  std::size_t zones_ = 0, modulators_ = 0;
  bool playable_ = false;
  std::optional<Error> error_;
};

}  // namespace earshot::font
