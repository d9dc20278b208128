#pragma once

#include <functional>
#include <set>
#include <string>

#include "core/mailbox.hpp"
#include "earshot/result.hpp"
#include "earshot/sound.hpp"

namespace earshot {

/// Gathers problems from any thread, and tells the host of each once, on the game thread.
class Problems {
 public:
  explicit Problems(std::function<void(const Error&)> tell) : tell_{std::move(tell)} {}

  /// Problems with the same `subject` count as one problem.
  void post(std::string subject, Error problem) {
    posted_.post({std::move(subject), std::move(problem)});
  }

  void tell_host() {
    if (told_.size() > max_sound_names) told_.clear();  // A server may name any number of files.
    for (auto& [subject, problem] : posted_.drain()) {
      if (told_.insert(std::move(subject)).second && tell_) tell_(problem);
    }
  }

 private:
  std::function<void(const Error&)> tell_;
  Mailbox<std::pair<std::string, Error>> posted_;
  std::set<std::string> told_;
};

}  // namespace earshot
