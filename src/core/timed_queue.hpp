#pragma once

#include <map>
#include <vector>

#include "earshot/time.hpp"

namespace earshot {

/// Values that fall due in order of time, and of adding. Values that are added in that order cost
/// no allocation and no search.
template <class T>
class TimedQueue {
 public:
  [[nodiscard]] std::size_t size() const { return in_order_.size() - first_ + others_.size(); }

  /// Adds a default value, and returns it to be filled in.
  [[nodiscard]] T& add(Time due) {
    if (!in_order_.empty() && due < in_order_.back().first)
      return others_.emplace(due, T{})->second;
    auto& added = in_order_.emplace_back();
    added.first = due;
    return added.second;
  }

  /// Removes each value that is due by `now`, and calls `take(due, value)`, which must not add.
  template <class Take>
  void take_due(Time now, const Take& take) {
    const auto take_others_before = [&](Time time) {
      for (; !others_.empty() && others_.begin()->first < time; others_.erase(others_.begin()))
        take(others_.begin()->first, others_.begin()->second);
    };
    for (; first_ < in_order_.size() && in_order_[first_].first <= now; ++first_) {
      take_others_before(in_order_[first_].first);
      take(in_order_[first_].first, in_order_[first_].second);
    }
    take_others_before(now + Time{1});
    if (2 * first_ < in_order_.size()) return;
    in_order_.erase(in_order_.begin(), in_order_.begin() + static_cast<std::ptrdiff_t>(first_));
    first_ = 0;
  }

 private:
  std::vector<std::pair<Time, T>> in_order_;
  std::size_t first_ = 0;
  std::multimap<Time, T> others_;
};

}  // namespace earshot
