#include "struct_size.hpp"

#include <algorithm>
#include <cstring>

namespace earshot::c {
namespace {

// No struct will grow this large, so a larger size is one that was never set.
constexpr earshot_struct_size largest = 4096;

earshot_struct_size stated_size(const void* theirs, Layout layout) {
  earshot_struct_size size = 0;
  std::memcpy(&size, static_cast<const std::byte*>(theirs) + layout.size_offset, sizeof size);
  return size;
}

}  // namespace

std::size_t checked_size(const void* theirs, Layout layout, const char* name) {
  const earshot_struct_size size = stated_size(theirs, layout);
  const std::size_t smallest = layout.size_offset + sizeof size;
  if (size == 0) return smallest;
  if (size < smallest || size > largest || size % alignof(void*) != 0) {
    throw std::invalid_argument{std::string{name} + " has a struct_size of " +
                                std::to_string(size) + "; set that field to the struct's sizeof"};
  }
  return static_cast<std::size_t>(size);
}

void copy_in(const void* theirs, void* ours, Layout layout, const char* name) {
  const std::span bytes{static_cast<const std::byte*>(theirs), checked_size(theirs, layout, name)};
  const std::size_t shared = std::min(bytes.size(), layout.size);
  if (std::ranges::any_of(bytes.subspan(shared),
                          [](std::byte each) { return each != std::byte{}; })) {
    throw std::invalid_argument{std::string{name} +
                                " sets a field that Earshot " EARSHOT_VERSION
                                " lacks; use a library as new as the program's header"};
  }
  std::memcpy(ours, theirs, shared);
}

void copy_out(const void* ours, void* theirs, Layout layout, const char* name) {
  const earshot_struct_size stated = stated_size(theirs, layout);
  const std::size_t size = checked_size(theirs, layout, name);
  std::memset(theirs, 0, size);
  std::memcpy(theirs, ours, std::min(size, layout.size));
  std::memcpy(static_cast<std::byte*>(theirs) + layout.size_offset, &stated, sizeof stated);
}

}  // namespace earshot::c
