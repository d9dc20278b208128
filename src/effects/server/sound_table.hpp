#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "core/token_bucket.hpp"
#include "earshot/server.hpp"
#include "effects/sound_request.hpp"

namespace earshot {

/// The names that the server has been asked to play, and what it knows of each.
class SoundTable {
 public:
  struct Entry {
    AssetName name;
    std::optional<Time> length{};
    /// An unreadable file may arrive later, but retrying on every play would be slow.
    TokenBucket tries{1, 4};
    bool complained = false, waited_for_place = false;

    std::optional<protocol::Traits> usual{};  ///< The traits of the first play.
  };

  explicit SoundTable(const ServerOptions& options)
      : mounts_{options.mounts},
        on_problem_{options.on_problem},
        unknown_length_{protocol::to_duration(options.unknown_length)} {}

  void set_time(Time now) { now_ = now; }
  [[nodiscard]] Time unknown_length() const { return unknown_length_; }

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
    protocol::Name name{.text = named.name.text()};
    if (named.usual) name.usual.note_changes({}, *named.usual);
    if (!named.length) name.assumed_length = unknown_length_;
    return name;
  }
  /// Returns whether the setting changed.
  bool set_precached(SoundIndex index, bool precached);
  [[nodiscard]] const std::set<SoundIndex>& precached() const { return precached_; }
  void note_play(SoundIndex index, const protocol::Traits& traits);
  /// Reports a sound whose entity has no position to the host, once for each name.
  void note_no_position(SoundIndex index, EntityId entity);

 private:
  [[nodiscard]] Entry& entry(SoundIndex index) { return entries_[static_cast<std::size_t>(index)]; }
  void measure(Entry& entry);

  Mounts mounts_;
  std::function<void(const Error&)> on_problem_;
  Time unknown_length_, now_{0};
  std::vector<Entry> entries_;
  // Keyed by case-folded name, and also by first spelling so that most plays skip the folding.
  std::unordered_map<std::string, SoundIndex> indices_;
  std::set<SoundIndex> precached_;
};

}  // namespace earshot
