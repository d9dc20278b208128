#pragma once

#include <cstddef>
#include <vector>

namespace earshot {

/// An unordered list from which an item is removed in constant time. Each item keeps its own
/// position, which `position_of(item)` returns by reference.
template <class Item>
class IndexList {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

  template <class PositionOf>
  void add(Item item, const PositionOf& position_of) {
    position_of(item) = items_.size();
    items_.push_back(item);
  }

  template <class PositionOf>
  void remove(Item item, const PositionOf& position_of) {
    const std::size_t position = position_of(item);
    items_[position] = items_.back();
    position_of(items_[position]) = position;
    items_.pop_back();
  }

 private:
  std::vector<Item> items_;
};

}  // namespace earshot
