#pragma once

#include <functional>
#include <utility>

#include "earshot/result.hpp"

namespace earshot {

/// Refuses calls that come back into the server from its callbacks, when they would change what it
/// is in the middle of.
class CallGuard {
 public:
  /// Counts a call for as long as it lives.
  class Scope {
   public:
    explicit Scope(int& depth) : depth_{depth} { ++depth_; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { --depth_; }

   private:
    int& depth_;
  };

  /// The same callback, during which `refuses` is true.
  template <class Answer, class... Arguments>
  [[nodiscard]] std::function<Answer(Arguments...)> shut_during(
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
  [[nodiscard]] bool take_first_refusal() { return has_refused_ && !std::exchange(told_, true); }

 private:
  bool note(bool refused) {
    has_refused_ = has_refused_ || refused;
    return refused;
  }

  int callbacks_ = 0, steps_ = 0;
  bool has_refused_ = false, told_ = false;
};

}  // namespace earshot
