#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/space.hpp"
#include "earshot/hearing.hpp"

namespace earshot {

/// Gathers queries for the host's occlusion test, and asks them in one call.
class OcclusionBatch {
 public:
  OcclusionBatch(OcclusionTest test, SpaceConverter space)
      : test_{std::move(test)}, space_{space} {}

  [[nodiscard]] bool has_test() const { return test_ != nullptr; }

  /// There must be a test. The query's positions are in metres.
  void add(HearingQuery query) {
    query.listener = space_.host_position(query.listener);
    query.at = space_.host_position(query.at);
    queries_.push_back(query);
  }

  /// Calls `take(answer)` for each query in the order of adding, and empties the batch. An
  /// answer is in range, or is empty if the host's is not a number.
  template <class Take>
  void ask(const Take& take) {
    // The batch is emptied first, in case the test throws.
    asked_.swap(queries_);
    queries_.clear();
    if (!asked_.empty()) test_(asked_);
    for (const HearingQuery& query : asked_) take(checked(query.answer));
  }

 private:
  [[nodiscard]] static std::optional<Hearing> checked(Hearing answer) {
    constexpr float lowest_hertz = 40;
    if (!answer.audible) return Hearing{.audible = false, .volume = 0};
    if (std::isnan(answer.volume) || std::isnan(answer.cutoff)) return std::nullopt;
    return Hearing{.volume = std::clamp(answer.volume, 0.0F, 1.0F),
                   .cutoff = std::clamp(answer.cutoff, lowest_hertz, Hearing{}.cutoff)};
  }

  OcclusionTest test_;
  SpaceConverter space_;
  std::vector<HearingQuery> queries_, asked_;
};

}  // namespace earshot
