#pragma once

#include <filesystem>
#include <future>

#include "earshot/chunks.hpp"

namespace earshot::apps::studio {

/// All that the studio changes of a song.
struct Arrangement {
  std::vector<TrackSettings> tracks;
  std::optional<Crop> crop;
  bool operator==(const Arrangement&) const = default;
};

/// An open song, with its edits and their history.
class Document {
 public:
  /// A document with no file, such as a recorded take, counts as unsaved.
  Document(Song song, std::filesystem::path file);

  /// Edit this freely, and call `commit_edit` when a drag or other edit is complete.
  Arrangement arrangement;

  /// Records the changes as one undo step. Returns true if the song has changed.
  bool commit_edit();
  [[nodiscard]] bool can_undo() const { return step_ > 0; }
  [[nodiscard]] bool can_redo() const { return step_ + 1 < history_.size(); }
  void undo();
  void redo();

  /// The song as of the last `commit_edit`. Its notes never change.
  [[nodiscard]] const std::shared_ptr<const Song>& song() const { return song_; }
  [[nodiscard]] Seconds length() const { return length_; }
  [[nodiscard]] std::string title() const;
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool is_saved() const { return saved_ == arrangement; }
  void note_saved(std::filesystem::path file);

  /// The cost is computed on another thread, so it may be empty or belong to an earlier edit.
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

}  // namespace earshot::apps::studio
