#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "earshot/files.hpp"
#include "protocol/effects.hpp"

namespace earshot {

/// The names that the server has been asked to play, and what it knows of each.
class SoundTable {
 public:
  struct Entry {
    AssetName name;
    std::optional<Time> length{};
    bool measured = false, complained = false;

    std::optional<protocol::Traits> usual{};  ///< Those of its first play.
  };

  SoundTable(Mounts mounts, std::function<void(const Error&)> on_problem)
      : mounts_{std::move(mounts)}, on_problem_{std::move(on_problem)} {}

  [[nodiscard]] Result<SoundIndex> index(std::string_view name);
  [[nodiscard]] bool holds(SoundIndex index) const {
    return static_cast<std::size_t>(index) < entries_.size();
  }
  [[nodiscard]] const Entry& operator[](SoundIndex index) const {
    return entries_[static_cast<std::size_t>(index)];
  }

  void set_length(SoundIndex index, Time length);
  [[nodiscard]] protocol::Name wire_name(SoundIndex index) const {
    const Entry& named = (*this)[index];
    return {named.name.text(),
            protocol::TraitChanges::between({}, named.usual.value_or(protocol::Traits{}))};
  }
  /// Returns whether that is a change.
  bool set_precached(SoundIndex index, bool precached);
  [[nodiscard]] const std::set<SoundIndex>& precached() const { return precached_; }
  void note_play(SoundIndex index, const protocol::Traits& traits);

 private:
  [[nodiscard]] Entry& entry(SoundIndex index) { return entries_[static_cast<std::size_t>(index)]; }
  void measure(Entry& entry);

  Mounts mounts_;
  std::function<void(const Error&)> on_problem_;
  std::vector<Entry> entries_;
  // By folded name, and by each first spelling, which spares most plays the folding.
  std::unordered_map<std::string, SoundIndex> indices_;
  std::set<SoundIndex> precached_;
};

}  // namespace earshot
