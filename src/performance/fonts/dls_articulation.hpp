#pragma once

#include "core/bytes.hpp"
#include "performance/fonts/font.hpp"
#include "performance/fonts/modulator_set.hpp"

namespace earshot::font {

/// The connections of a DLS instrument or region, as generators and modulators.
class DlsArticulation {
 public:
  /// Starts with the connections that DLS has by default.
  DlsArticulation();

  /// Applies an `art1` or `art2` chunk. A connection replaces any with the same sources and
  /// destination, and one that the model cannot express is ignored.
  void read(Bytes chunk, bool is_level_1);

  [[nodiscard]] Generators generators() const;
  [[nodiscard]] const ModulatorSet& modulators() const { return modulators_; }

 private:
  struct Connection {
    std::uint32_t source = 0, control = 0, destination = 0, transform = 0;
    float scale = 0;
  };
  void connect(Connection connection);
  void modulate(const Connection& connection, Generator destination, float amount);

  Generators generators_;
  ModulatorSet modulators_;
};

}  // namespace earshot::font
