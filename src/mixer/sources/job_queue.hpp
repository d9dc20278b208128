#pragma once

#include "mixer/kernels/kernels.hpp"

namespace earshot {

/// Planning many jobs and then running them lets the processor overlap the planning, and tells each
/// job which samples come next. Jobs run in order.
class JobQueue {
 public:
  explicit JobQueue(const Kernels& kernels) : kernels_{kernels} {}

  /// A job for the caller to fill in, but for `prefetch`. Building it elsewhere would cost a copy.
  [[nodiscard]] MixJob& add() noexcept {
    if (count_ == jobs_.size()) run();
    return jobs_[count_++];
  }

  void run() noexcept {
    for (std::size_t i = 0; i < count_; ++i) {
      jobs_[i].prefetch = i + 1 < count_ ? jobs_[i + 1].samples : nullptr;
      kernels_.mix(jobs_[i]);
    }
    count_ = 0;
  }

 private:
  const Kernels& kernels_;
  std::size_t count_ = 0;
  std::array<MixJob, 64> jobs_{};
};

}  // namespace earshot
