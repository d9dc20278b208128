#include "assets/loading/unpacking.hpp"

namespace earshot {

Unpacking::Unpacking(AssetName name, const LoadedClip& loaded, Problems& problems)
    : name_{std::move(name)},
      packed_{loaded.packed},
      problems_{problems},
      clip_{std::make_shared<PartialClip>(packed_->head, loaded.frames(), loaded.loop())} {}

void Unpacking::run_on(Worker& worker, FileFrame first) {
  worker.post([self = shared_from_this(), &worker, first] {
    if (self->step(first)) self->run_on(worker, first);
  });
}

bool Unpacking::can_start_at(FileFrame first, float pace) const {
  const int oversampling = clip_->format().oversampling;
  constexpr double lead_seconds = 0.03;
  const std::int64_t enough = std::llround(lead_seconds * pace * clip_->format().rate);
  return clip_->holds(first.index * oversampling, (first.index + enough) * oversampling);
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
