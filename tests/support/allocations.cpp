#include "support/allocations.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "support/system.hpp"

namespace earshot::test {
namespace {

thread_local AllocationWatch* watch = nullptr;

void* allocate(std::size_t size, std::size_t alignment) noexcept {
  if (watch != nullptr) {
    ++watch->calls;
    watch->largest = std::max(watch->largest, size);
  }
  return allocate_aligned(size, std::max(alignment, alignof(std::max_align_t)));
}

void* allocate_or_throw(std::size_t size, std::size_t alignment) {
  if (void* const block = allocate(size, alignment)) return block;
  throw std::bad_alloc{};
}

void release(void* block) noexcept {
  if (watch != nullptr && block != nullptr) ++watch->calls;
  free_aligned(block);
}

}  // namespace

AllocationWatch::AllocationWatch() : outer_{std::exchange(watch, this)} {}
AllocationWatch::~AllocationWatch() { watch = outer_; }

}  // namespace earshot::test

using earshot::test::allocate;
using earshot::test::allocate_or_throw;
using earshot::test::release;

void* operator new(std::size_t size) { return allocate_or_throw(size, 0); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(size, 0);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate_or_throw(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(block);
}
