#include "core/worker.hpp"

namespace earshot {

Worker::~Worker() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  posted_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Worker::post(Job job) {
  if (loading_ == Loading::in_step) {
    job();
    return;
  }
  const std::scoped_lock lock{mutex_};
  jobs_.push_back(std::move(job));
  if (!thread_.joinable()) thread_ = std::thread{[this] { run(); }};
  posted_.notify_one();
}

void Worker::run() {
  for (;;) {
    std::unique_lock lock{mutex_};
    posted_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace earshot
