#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "earshot/handle.hpp"

namespace earshot {

/// Owns values behind handles. Slots are reused, and a stale handle finds nothing.
/// Inserting may move the values.
template <class Id, class T>
class SlotMap {
 public:
  [[nodiscard]] std::size_t size() const { return slots_.size() - free_.size(); }

  Id insert(T&& value) {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(slots_.size()));
      slots_.emplace_back();
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    Slot& slot = slots_[index];
    slot.value = std::move(value);
    slot.live = true;
    if (++issued_ == 0) issued_ = 1;
    slot.generation = last_generation_ = issued_;
    return {index, slot.generation};
  }

  // For restoring saves. An empty map can continue another map's generations and be given saved
  // values in order of slot. It then issues no handle that the other map or the save has.
  [[nodiscard]] std::uint32_t last_generation() const { return last_generation_; }
  void count_on_from(const SlotMap& other, std::uint32_t saved_generation) {
    last_generation_ = saved_generation;
    issued_ = std::max(other.issued_, saved_generation);
  }
  void append_as(Id id, T value) {
    assert(id.slot >= slots_.size());
    for (; slots_.size() < id.slot; slots_.emplace_back())
      free_.push_back(static_cast<std::uint32_t>(slots_.size()));
    slots_.push_back({id.generation, true, std::move(value)});
  }

  void erase(Id id) {
    if (!find(id)) return;
    // Assigning a large value would build it first, and then copy it.
    std::destroy_at(&slots_[id.slot].value);
    std::construct_at(&slots_[id.slot].value);
    slots_[id.slot].live = false;
    free_.push_back(id.slot);
  }

  [[nodiscard]] T* find(Id id) { return holds(id) ? &slots_[id.slot].value : nullptr; }
  [[nodiscard]] const T* find(Id id) const { return holds(id) ? &slots_[id.slot].value : nullptr; }

  /// The handle of a slot that is in use.
  [[nodiscard]] Id id_at(std::uint32_t slot) const { return {slot, slots_[slot].generation}; }
  [[nodiscard]] T& at(std::uint32_t slot) { return slots_[slot].value; }
  [[nodiscard]] const T& at(std::uint32_t slot) const { return slots_[slot].value; }

  /// `visit(id, value)` may erase, but not insert.
  template <class Visit>
  void for_each(const Visit& visit) {
    for (std::uint32_t index = 0; index < slots_.size(); ++index) {
      if (slots_[index].live) visit(id_at(index), slots_[index].value);
    }
  }

 private:
  struct Slot {
    std::uint32_t generation = 0;
    bool live = false;
    T value{};
  };

  [[nodiscard]] bool holds(Id id) const {
    return id.slot < slots_.size() && slots_[id.slot].live &&
           slots_[id.slot].generation == id.generation;
  }

  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_;
  std::uint32_t issued_ = 0, last_generation_ = 0;
};

}  // namespace earshot
