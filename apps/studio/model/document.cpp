#include "studio/model/document.hpp"

namespace earshot::apps::studio {
namespace {

Arrangement arrangement_of(const Song& song) {
  Arrangement found{.crop = song.crop};
  for (const Track& track : song.tracks) found.tracks.push_back(track.settings);
  return found;
}

}  // namespace

Document::Document(Song song, std::filesystem::path file)
    : arrangement{arrangement_of(song)},
      song_{std::make_shared<Song>(std::move(song))},
      length_{std::max({song_->length, song_->notes_end(), song_->span().to, Seconds{1}})},
      file_{std::move(file)},
      history_{arrangement} {
  if (!file_.empty()) saved_ = arrangement;
}

bool Document::commit_edit() {
  if (arrangement != history_[step_]) {
    history_.resize(++step_);
    history_.push_back(arrangement);
  }
  if (arrangement == arrangement_of(*song_)) return false;
  Song edited = *song_;
  edited.crop = arrangement.crop;
  for (std::size_t track = 0; track < edited.tracks.size(); ++track)
    edited.tracks[track].settings = arrangement.tracks[track];
  song_ = std::make_shared<Song>(std::move(edited));
  return true;
}

void Document::undo() {
  if (can_undo()) arrangement = history_[--step_];
}

void Document::redo() {
  if (can_redo()) arrangement = history_[++step_];
}

std::string Document::title() const {
  return song_->title.empty() ? "Untitled" : printable(song_->title);
}

void Document::note_saved(std::filesystem::path file) {
  file_ = std::move(file);
  saved_ = arrangement;
}

const std::optional<Result<PerformanceCost>>& Document::cost(const PerformanceBudget& budget) {
  if (costing_.valid() && costing_.wait_for(Time{0}) == std::future_status::ready)
    cost_ = costing_.get();
  if (!costing_.valid() && costed_ != std::pair{song_, budget}) {
    costed_ = {song_, budget};
    costing_ = std::async(std::launch::async,
                          [song = song_, budget] { return performance_cost(*song, budget); });
  }
  return cost_;
}

}  // namespace earshot::apps::studio
