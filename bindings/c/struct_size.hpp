#pragma once

// Copies structs between the program's layout and the library's. See `earshot_struct_size`.
//
// A new field goes at the end of its struct. The last field must have 64 bits or be a pointer,
// because a later field could otherwise lie in the padding of an older program's struct.

#include <vector>

#include "boundary.hpp"

namespace earshot::c {

/// Where a struct's `struct_size` is, and how large the library's struct is.
struct Layout {
  std::size_t size_offset, size;
};
template <class T>
inline constexpr Layout layout_of{offsetof(T, struct_size), sizeof(T)};

/// Returns the size of the program's struct. These three throw if it cannot be right.
std::size_t checked_size(const void* theirs, Layout layout, const char* name);
void copy_in(const void* theirs, void* ours, Layout layout, const char* name);
void copy_out(const void* ours, void* theirs, Layout layout, const char* name);

/// Returns the program's struct. The fields that it lacks are from `init`, or else zero.
template <class T, class... Arguments>
T load(const T* theirs, const char* name, earshot_status (*init)(T*, Arguments...) = nullptr) {
  T ours{};
  ours.struct_size = sizeof ours;
  if (checked_size(&given(theirs, name), layout_of<T>, name) < sizeof ours && init != nullptr)
    init(&ours, Arguments{}...);
  copy_in(theirs, &ours, layout_of<T>, name);
  return ours;
}

/// Does the same for an array, whose items are as far apart as the first one's size.
template <class T, class... Arguments>
std::vector<T> load_all(const T* first, std::size_t count, const char* name,
                        earshot_status (*init)(T*, Arguments...) = nullptr) {
  std::vector<T> all;
  for (const T* each = first; all.size() < count;) {
    if (given(each, name).struct_size == 0 || each->struct_size != first->struct_size)
      throw std::invalid_argument{std::string{name} +
                                  ": every item needs the same struct_size, above 0"};
    all.push_back(load(each, name, init));
    each = reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(each) + each->struct_size);
  }
  return all;
}

/// Fills the program's struct, which keeps its own `struct_size`.
template <class T>
void store(T* theirs, const char* name, const std::type_identity_t<T>& ours) {
  copy_out(&ours, &given(theirs, name), layout_of<T>, name);
}

template <class T, class Make>
earshot_status store_result(T* theirs, const char* name, const Make& make) noexcept {
  return attempt([&] { store(theirs, name, make()); });
}

/// For a struct that is passed to a callback.
template <class T>
T with_size(T ours) {
  ours.struct_size = sizeof ours;
  return ours;
}

}  // namespace earshot::c
