#include "assets/loading/unpacking.hpp"

namespace earshot {

Unpacking::Unpacking(AssetName name, const LoadedClip& loaded, Problems& problems)
    : name_{std::move(name)},
      packed_{loaded.packed},
      problems_{problems},
      clip_{std::make_shared<PartialClip>(packed_->head, loaded.frames(), loaded.loop())} {}

void Unpacking::run_on(Worker& worker, FileFrame first, float pace) {
  worker.post([self = shared_from_this(), &worker, first, pace] {
    // A sound's first turn gives it enough to last while the others have theirs.
    constexpr std::chrono::milliseconds lead{120};
    do {
      if (self->is_abandoned_ || !self->step(first)) return;
    } while (!self->holds(first, pace, lead));
    self->run_on(worker, first, pace);
  });
}

bool Unpacking::holds(FileFrame first, float pace, Time length) const {
  const StoredFormat& format = clip_->format();
  const std::int64_t frames = std::llround(Seconds{length}.count() * pace * format.rate);
  return clip_->holds(first.index * format.oversampling,
                      (first.index + frames) * format.oversampling);
}

bool Unpacking::step(FileFrame first) {
  const std::scoped_lock lock{mutex_};
  if (clip_->whole()) return false;
  if (!reader_) reader_ = packed_->audio.open(name_);
  const FrameReader frames = frames_of(*reader_);
  if (!oversampler_) oversampler_.emplace(clip_->format(), frames);
  if (clip_->store_next(first.index * clip_->format().oversampling, *oversampler_, frames))
    return true;

  if (const std::optional<Error> problem = problem_of(*reader_))
    problems_.post(name_.key(), *problem);
  oversampler_.reset();
  reader_.reset();
  return false;
}

}  // namespace earshot
