#pragma once

#include <filesystem>
#include <future>

#include "earshot/chunks.hpp"

namespace earshot::studio {

/// All that the studio changes of a song.
struct Arrangement {
  std::vector<TrackSettings> tracks;
  std::optional<Crop> crop;
  bool operator==(const Arrangement&) const = default;
};

/// An open song, with its edits and their history.
class Document {
 public:
  /// One with no file, such as a take, counts as unsaved.
  Document(Song song, std::filesystem::path file);

  /// Edit it freely, and call `settle` when a gesture is over.
  Arrangement arrangement;

  /// Makes one step of undo of what has changed. True if the song is now another.
  bool settle();
  [[nodiscard]] bool can_undo() const { return step_ > 0; }
  [[nodiscard]] bool can_redo() const { return step_ + 1 < history_.size(); }
  void undo();
  void redo();

  /// As of the last `settle`. Its notes never change.
  [[nodiscard]] const std::shared_ptr<const Song>& song() const { return song_; }
  [[nodiscard]] Seconds length() const { return length_; }
  [[nodiscard]] std::string title() const;
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool is_saved() const { return saved_ == arrangement; }
  void note_saved(std::filesystem::path file);

  /// Worked out on another thread, so it may be of an earlier edit, or empty.
  [[nodiscard]] const std::optional<Result<PerformanceCost>>& cost(const PerformanceBudget& budget);
  [[nodiscard]] bool is_costing() const { return costing_.valid(); }

 private:
  std::shared_ptr<const Song> song_;
  Seconds length_;
  std::filesystem::path file_;
  std::vector<Arrangement> history_;
  std::size_t step_ = 0;
  std::optional<Arrangement> saved_;

  std::pair<std::shared_ptr<const Song>, PerformanceBudget> costed_;
  std::future<Result<PerformanceCost>> costing_;
  std::optional<Result<PerformanceCost>> cost_;
};

}  // namespace earshot::studio
