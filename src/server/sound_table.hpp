#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "core/token_bucket.hpp"
#include "earshot/server.hpp"
#include "protocol/sound_request.hpp"

namespace earshot {

/// The names that the server has been asked to play, and what it knows of each.
class SoundTable {
 public:
  struct Entry {
    AssetName name;
    std::optional<Time> length{};
    /// A file that could not be read may arrive later, but a miss for every shot would be slow.
    TokenBucket tries{1, 4};
    bool complained = false, waited_for_place = false;

    std::optional<protocol::Traits> usual{};  ///< Those of its first play.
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
    return {named.name.text(),
            protocol::TraitChanges::between({}, named.usual.value_or(protocol::Traits{})),
            named.length ? std::nullopt : std::optional{unknown_length_}};
  }
  /// Returns whether that is a change.
  bool set_precached(SoundIndex index, bool precached);
  [[nodiscard]] const std::set<SoundIndex>& precached() const { return precached_; }
  void note_play(SoundIndex index, const protocol::Traits& traits);
  /// Tells the host, once for each name.
  void note_no_place(SoundIndex index, EntityId entity);

 private:
  [[nodiscard]] Entry& entry(SoundIndex index) { return entries_[static_cast<std::size_t>(index)]; }
  void measure(Entry& entry);

  Mounts mounts_;
  std::function<void(const Error&)> on_problem_;
  Time unknown_length_, now_{0};
  std::vector<Entry> entries_;
  // By folded name, and by each first spelling, which spares most plays the folding.
  std::unordered_map<std::string, SoundIndex> indices_;
  std::set<SoundIndex> precached_;
};

}  // namespace earshot
