#pragma once

#include <array>

#include "earshot/time.hpp"

namespace earshot {

/// Estimates how many bytes a second a link carries, and what share it loses at random.
///
/// The two look alike at any one rate, and a player is sent too few packets for simple rules to
/// tell them apart. So this is a Bayesian filter, with a probability for each pair of values.
class LinkModel {
 public:
  /// The packets of a fraction of a second.
  struct Observation {
    Seconds length{0};
    double bytes_per_second = 0;
    int packets = 0;
    double lost_share = 0;    ///< Of the bytes.
    double queued_share = 0;  ///< Of the time: by how much the link's queue grew.
    bool is_full = false;     ///< The link seems to be carrying all that it can.
  };

  /// So many packets have been sent before, with none lost.
  explicit LinkModel(int clean_packets);

  /// With `doubt`, from 0 to 1, what is known of the width is forgotten sooner.
  void observe(const Observation& seen, double doubt);
  /// A rate that the link is likely to carry. 0 if there is no reason to think it narrow.
  [[nodiscard]] double width() const;
  [[nodiscard]] double random_loss() const;

 private:
  static constexpr std::size_t widths = 117, losses = 12;  // The last width is unlimited.
  using Row = std::array<float, losses>;

  void forget(Seconds passed, double doubt);
  void normalise();

  std::array<Row, widths> chances_{};
};

}  // namespace earshot
