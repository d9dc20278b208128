#pragma once

namespace earshot::apps {

/// Hides standard error while it lives. ALSA explains a missing card there, at length.
class QuietStandardError {
 public:
  QuietStandardError();
  QuietStandardError(const QuietStandardError&) = delete;
  QuietStandardError& operator=(const QuietStandardError&) = delete;
  ~QuietStandardError();

 private:
  int saved_;
};

}  // namespace earshot::apps
