#pragma once

#include "assets/loading/clip_loader.hpp"
#include "core/frames.hpp"
#include "core/problems.hpp"
#include "core/worker.hpp"
#include "mixer/sources/partial_clip.hpp"

namespace earshot {

/// Decodes a packed file into a clip that can be played meanwhile.
class Unpacking : public std::enable_shared_from_this<Unpacking> {
 public:
  /// `loaded` has a packed file.
  Unpacking(AssetName name, const LoadedClip& loaded, Problems& problems);

  [[nodiscard]] const std::shared_ptr<PartialClip>& clip() const { return clip_; }
  /// Has the worker decode the whole clip, starting at `first`. Each block is a job of its own, so
  /// in a burst of plays every sound gets its first block before any gets its second.
  void run_on(Worker& worker, FileFrame first, float pace);
  /// The worker decodes no more.
  void abandon() { is_abandoned_ = true; }
  /// Whether a voice from `first` has the samples to play for `length`.
  [[nodiscard]] bool holds(FileFrame first, float pace, Time length) const;
  /// Decodes one block for a voice from `first`, and returns whether any is left. Any thread.
  bool step(FileFrame first);

 private:
  AssetName name_;
  std::shared_ptr<const PackedFile> packed_;
  Problems& problems_;
  std::shared_ptr<PartialClip> clip_;
  std::atomic<bool> is_abandoned_{false};

  std::mutex mutex_;
  std::optional<Result<AudioReader>> reader_;
  std::optional<Oversampler> oversampler_;
};

}  // namespace earshot
