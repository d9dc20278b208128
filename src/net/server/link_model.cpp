#include "net/server/link_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earshot {
namespace {

constexpr double narrowest = 394, width_step = 1.06;
constexpr std::array loss_values{0.004F, 0.02F, 0.05F, 0.1F, 0.15F, 0.2F,
                                 0.27F,  0.35F, 0.45F, 0.6F, 0.75F, 0.97F};
constexpr std::array usual_losses{0.35F, 0.15F, 0.1F,  0.1F,  0.05F, 0.05F,
                                  0.05F, 0.03F, 0.03F, 0.03F, 0.02F, 0.04F};
constexpr float usually_unlimited = 0.75F;

// How often in a second the width and the loss become anything else, and the width its neighbour.
constexpr double width_changes = 0.15, loss_changes = 0.06, width_drifts = 0.3;
constexpr double doubted_width_changes = 3;
// The chance that the link is narrower than the width that is given for it.
constexpr float risk = 0.3F;
// A longer path looks like a queue.
constexpr float path_change = 0.03F;
constexpr double queue_error = 0.12;

double width_at(std::size_t index) {
  return narrowest * std::pow(width_step, static_cast<double>(index));
}

float power(float base, int exponent) {
  float result = 1;
  for (; exponent > 0; exponent >>= 1, base *= base) result *= (exponent & 1) != 0 ? base : 1;
  return result;
}

template <class Values>
float sum(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 0.0F);
}

}  // namespace

LinkModel::LinkModel(int clean_packets) {
  for (std::size_t width = 0; width < widths; ++width) {
    for (std::size_t loss = 0; loss < losses; ++loss) {
      chances_[width][loss] =
          (width + 1 < widths ? (1 - usually_unlimited) / widths : usually_unlimited) *
          usual_losses[loss] * power(1 - loss_values[loss], std::min(clean_packets, 100));
    }
  }
  normalise();
}

void LinkModel::observe(const Observation& seen, double doubt) {
  forget(seen.length, doubt);
  // Packets are not lost quite independently, so a great many count for no more than these.
  const int packets = std::min(seen.packets, 16);
  const auto lost = static_cast<int>(std::lround(packets * seen.lost_share));
  const double arrived_rate =
      seen.bytes_per_second * (1 - seen.lost_share) / (1 + seen.queued_share);
  double width = narrowest;
  for (Row& row : chances_) {
    const bool is_unlimited = &row == &chances_.back();
    // What goes into the queue is not lost yet.
    const double room = is_unlimited ? 1 : width * (1 + seen.queued_share) / seen.bytes_per_second;
    for (std::size_t loss = 0; loss < losses; ++loss) {
      const float arrives = (1 - loss_values[loss]) * static_cast<float>(std::min(room, 1.0));
      row[loss] *= power(1 - arrives, lost) * power(arrives, packets - lost);
      if (!seen.is_full) continue;
      const double error = (arrived_rate / (1 - loss_values[loss]) / width - 1) / queue_error;
      row[loss] *=
          path_change + (is_unlimited ? 0 : static_cast<float>(std::exp(-error * error / 2)));
    }
    width *= width_step;
  }
  normalise();
}

void LinkModel::forget(Seconds passed, double doubt) {
  const auto share = [&](double per_second) {
    return static_cast<float>(-std::expm1(-per_second * passed.count()));
  };
  const float drift = share(width_drifts) / 2;
  const float new_width = share(width_changes + doubt * doubted_width_changes);
  const float new_loss = share(loss_changes);
  Row by_loss{};
  for (const Row& row : chances_)
    std::ranges::transform(by_loss, row, by_loss.begin(), std::plus{});

  Row below = chances_[0];
  for (std::size_t width = 0; width < widths; ++width) {
    const Row row = chances_[width];
    const bool is_unlimited = width + 1 == widths;
    const Row& above = width + 2 < widths ? chances_[width + 1] : row;
    const float usual_width = is_unlimited ? usually_unlimited : (1 - usually_unlimited) / widths;
    const float by_width = sum(row);
    for (std::size_t loss = 0; loss < losses; ++loss) {
      const float drifted = is_unlimited ? 0 : drift * (below[loss] + above[loss] - 2 * row[loss]);
      // The least chance keeps every pair possible, and clear of the slow subnormal numbers.
      chances_[width][loss] = (row[loss] + drifted) * (1 - new_width) * (1 - new_loss) +
                              new_width * usual_width * by_loss[loss] +
                              new_loss * by_width * usual_losses[loss] + 1e-9F;
    }
    below = row;
  }
}

void LinkModel::normalise() {
  float total = 0;
  for (const Row& row : chances_) total += sum(row);
  for (Row& row : chances_) {
    for (float& chance : row) chance /= total;
  }
}

double LinkModel::width() const {
  float narrower = 0;
  for (std::size_t width = 0; width + 1 < widths; ++width) {
    narrower += sum(chances_[width]);
    if (narrower > risk) return width_at(width);
  }
  return 0;
}

double LinkModel::random_loss() const {
  double mean = 0;
  for (const Row& row : chances_)
    mean += std::inner_product(row.begin(), row.end(), loss_values.begin(), 0.0F);
  return mean;
}

}  // namespace earshot
