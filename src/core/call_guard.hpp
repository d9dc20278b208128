#pragma once

#include <functional>
#include <utility>

#include "earshot/result.hpp"

namespace earshot {

/// Refuses re-entrant calls from the server's callbacks that would change state which the server is
/// still working on.
class CallGuard {
 public:
  /// Counts a call as in progress for the lifetime of this object.
  class Scope {
   public:
    explicit Scope(int& depth) : depth_{depth} { ++depth_; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { --depth_; }

   private:
    int& depth_;
  };

  /// Wraps a callback so that `refuses` is true while the callback runs.
  template <class Answer, class... Arguments>
  [[nodiscard]] std::function<Answer(Arguments...)> refusing_calls(
      std::function<Answer(Arguments...)> callback) {
    if (!callback) return callback;
    return [this, callback = std::move(callback)](Arguments... arguments) {
      const Scope scope{callbacks_};
      return callback(arguments...);
    };
  }
  /// For `update`, `receive`, `save` and `restore`, which do not nest.
  [[nodiscard]] Scope begin_step() { return Scope{steps_}; }

  /// Whether a call that changes the server must do nothing.
  [[nodiscard]] bool refuses() { return note(callbacks_ > 0); }
  [[nodiscard]] bool refuses_step() { return note(callbacks_ > 0 || steps_ > 0); }
  [[nodiscard]] static tl::unexpected<Error> refusal() {
    return fail(Errc::not_allowed,
                "a callback called the server in the middle of its work, and was refused; make the "
                "call after the server has returned");
  }
  /// True once, after the first refusal.
  [[nodiscard]] bool is_first_refusal() { return has_refused_ && !std::exchange(told_, true); }

 private:
  bool note(bool refused) {
    has_refused_ = has_refused_ || refused;
    return refused;
  }

  int callbacks_ = 0, steps_ = 0;
  bool has_refused_ = false, told_ = false;
};

}  // namespace earshot
