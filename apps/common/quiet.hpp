#pragma once

namespace earshot::apps {

/// FluidSynth logs an error for every DLS bank, even a valid one. Earshot reports real faults.
void silence_synthesizer_log();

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
