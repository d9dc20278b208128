#pragma once

// What keeps exceptions and null pointers on their own sides of the C API.

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "earshot/earshot.h"
#include "earshot/result.hpp"

namespace earshot::c {

[[nodiscard]] constexpr earshot_status status_of(Errc code) {
  return static_cast<earshot_status>(static_cast<int>(code) + 1);
}
static_assert(status_of(Errc::bad_argument) == EARSHOT_BAD_ARGUMENT &&
              status_of(Errc::bad_table) == EARSHOT_BAD_TABLE);

/// Keeps the message for `earshot_last_error`, without allocating.
earshot_status refuse(earshot_status status, std::string_view message) noexcept;
/// Call this only inside a `catch` block.
earshot_status refuse_exception() noexcept;

/// `action` returns nothing or a `Result`.
template <class Action>
earshot_status attempt(const Action& action) noexcept try {
  if constexpr (std::is_void_v<decltype(action())>) {
    action();
  } else if (const auto result = action(); !result) {
    return refuse(status_of(result.error().code), result.error().message);
  }
  return EARSHOT_OK;
} catch (...) {
  return refuse_exception();
}

template <class T, class Query>
T answer_or(T answer, const Query& query) noexcept {
  attempt([&] { answer = query(); });
  return answer;
}

template <class T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument{std::string{name} + " is NULL"};
  return *pointer;
}

/// For an out parameter, which is empty whenever the call fails.
template <class T>
T& cleared(T* pointer, const char* name) {
  return given(pointer, name) = T{};
}

[[nodiscard]] inline std::string_view text(const char* pointer, const char* name) {
  return &given(pointer, name);
}

template <class T>
std::span<const T> items(const T* first, std::size_t count, const char* name) {
  return count == 0 ? std::span<const T>{} : std::span{&given(first, name), count};
}

/// For an enumeration that counts from 0.
template <class Enum>
Enum choice(int value, Enum last, const char* name) {
  if (value < 0 || value > static_cast<int>(last))
    throw std::invalid_argument{std::string{name} + " is not one of its constants"};
  return static_cast<Enum>(value);
}

/// Blocks calls into an object while it runs one of the host's callbacks. Copies share one state.
class ReentryGuard {
 public:
  [[nodiscard]] bool is_locked() const { return *is_locked_; }

  template <class... Arguments>
  std::function<void(Arguments...)> locked_during(
      std::function<void(Arguments...)> callback) const {
    return [is_locked = is_locked_, callback = std::move(callback)](Arguments... arguments) {
      // If it throws, the object is half changed and stays locked.
      *is_locked = true;
      callback(arguments...);
      *is_locked = false;
    };
  }

 private:
  std::shared_ptr<bool> is_locked_ = std::make_shared<bool>();
};

/// Tries `action` on the C++ object in a handle.
template <class Owner, class Action>
earshot_status with(Owner* handle, const Action& action) noexcept {
  if constexpr (requires { handle->reentry; }) {
    if (handle != nullptr && handle->reentry.is_locked())
      return refuse(EARSHOT_NOT_ALLOWED, "this callback may not call the object that called it");
  }
  return attempt([&] { return action(given(handle, "the handle").object); });
}

}  // namespace earshot::c
