#pragma once

#include <cstddef>

namespace earshot::test {

/// Watches this thread's use of `new` and `delete` while it lives.
class AllocationWatch {
 public:
  AllocationWatch();
  AllocationWatch(const AllocationWatch&) = delete;
  AllocationWatch& operator=(const AllocationWatch&) = delete;
  ~AllocationWatch();

  std::size_t calls = 0;    ///< To either.
  std::size_t largest = 0;  ///< In bytes.

 private:
  AllocationWatch* outer_;
};

/// Bytes, for the whole process.
[[nodiscard]] std::size_t heap_in_use();

}  // namespace earshot::test
