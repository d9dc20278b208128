// Keeps precached files compressed, and decodes them when they play.

#include "assets/loading/sound_library.hpp"

namespace earshot {

void SoundLibrary::pack(Asset& asset) {
  if (asset.precached_bytes_ && asset.loads() == 0 &&
      std::exchange(asset.loaded_.is_packable, false))
    cache_.request(asset, Cache::not_due, request_for(asset));
}

void SoundLibrary::unpack(Asset& asset) {
  list_spare(asset);
  if (asset.users() == 0 || asset.loaded_.clip || asset.unpacking_) return;
  asset.unpacking_ = std::make_shared<Unpacking>(asset.name(), asset.loaded_, problems_);
  unpacking_.push_back(&asset);
  weigh(asset);
}

void SoundLibrary::release_packed(Asset& asset) {
  // Decoding for a sound that has ended would only hold up those that have not.
  if (asset.users() == 0 && asset.unpacking_ && !asset.unpacking_->clip()->whole()) {
    std::exchange(asset.unpacking_, nullptr)->abandon();
    weigh(asset);
  }
  list_spare(asset);
}

std::shared_ptr<Source> SoundLibrary::open_partial(Unpacking& unpacking, bool loop,
                                                   FileFrame first_frame, float pace) {
  // The head may not cover this offset or pitch, and the worker may be busy with a burst.
  constexpr std::chrono::milliseconds lead{30};
  while (waited_ < longest_wait && !unpacking.holds(first_frame, pace, lead)) {
    const auto began = std::chrono::steady_clock::now();
    unpacking.step(first_frame);
    waited_ += std::chrono::steady_clock::now() - began;
  }
  unpacking.run_on(unpacker_, first_frame, pace);
  return PartialClip::source(unpacking.clip(), loop);
}

void SoundLibrary::collect_unpacked() {
  std::erase_if(unpacking_, [this](Asset* asset) {
    if (!asset->unpacking_) return true;
    asset->loaded_.clip = asset->unpacking_->clip()->whole();
    if (!asset->loaded_.clip) return false;
    asset->unpacking_.reset();
    weigh(*asset);
    recount(*asset);
    return true;
  });
}

void SoundLibrary::weigh(Asset& asset) {
  const LoadedClip& loaded = asset.loaded_;
  const std::size_t packed = loaded.packed ? loaded.packed->bytes : 0;
  // A server may precache any number of files, so some of the cache is kept for other sounds.
  pinned_bytes_ -= asset.pinned_bytes_;
  const bool is_pinned =
      asset.precached_bytes_ && pinned_bytes_ + packed <= cache_.budget() / 4 * 3;
  asset.pinned_bytes_ = is_pinned ? packed : 0;
  pinned_bytes_ += asset.pinned_bytes_;

  const std::size_t clip = loaded.clip || asset.unpacking_ ? loaded.clip_bytes() : 0;
  cache_.set_bytes(asset, clip + packed - asset.pinned_bytes_);
  list_spare(asset);
}

void SoundLibrary::list_spare(Asset& asset) {
  if (const auto position = std::exchange(asset.spare_position_, std::nullopt))
    spares_.erase(*position);
  spare_bytes_ -= std::exchange(asset.spare_bytes_, 0);
  if (asset.users() > 0 || asset.pinned_bytes_ == 0 || !asset.loaded_.clip) return;
  asset.spare_position_ = spares_.insert(spares_.end(), &asset);
  asset.spare_bytes_ = asset.loaded_.clip->bytes();
  spare_bytes_ += asset.spare_bytes_;
}

/// Packed files and their spare clips share half of the cache. However many files there are, the
/// latest clips are kept, so that a sound that repeats is not decoded each time.
void SoundLibrary::trim_spares() {
  const std::size_t share = cache_.budget() / 2;
  const std::size_t allowance =
      std::max(share - std::min(share, pinned_bytes_), cache_.budget() / 32);
  while (spare_bytes_ > allowance) {
    Asset& oldest = *spares_.front();
    cache_.clear_bytes(oldest);
    evict(oldest);
  }
  room_for_spares_ = pinned_bytes_ + spare_bytes_ < share
                         ? static_cast<std::int64_t>(share - pinned_bytes_ - spare_bytes_)
                         : 0;
}

}  // namespace earshot
