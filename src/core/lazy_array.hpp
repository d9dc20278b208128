#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace earshot {

/// Room for a fixed number of values, of which only those in use take up real memory.
template <class T>
class LazyArray {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  explicit LazyArray(std::size_t size) : size_{size}, values_{std::allocator<T>{}.allocate(size)} {}
  LazyArray(const LazyArray&) = delete;
  LazyArray& operator=(const LazyArray&) = delete;
  ~LazyArray() { std::allocator<T>{}.deallocate(values_, size_); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const T* data() const { return values_; }

  template <class... Arguments>
  T& emplace(std::size_t index, Arguments&&... arguments) {
    return *std::construct_at(values_ + index, std::forward<Arguments>(arguments)...);
  }
  /// The value at `index` must have been emplaced.
  [[nodiscard]] T& operator[](std::size_t index) const { return values_[index]; }

 private:
  std::size_t size_;
  T* values_;
};

}  // namespace earshot
