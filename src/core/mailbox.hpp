#pragma once

#include <mutex>
#include <utility>
#include <vector>

namespace earshot {

/// Passes values between threads under a lock, so the audio thread must not use it.
template <class T>
class Mailbox {
 public:
  void post(T value) {
    const std::scoped_lock lock{mutex_};
    values_.push_back(std::move(value));
  }
  [[nodiscard]] std::vector<T> drain() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(values_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<T> values_;
};

}  // namespace earshot
