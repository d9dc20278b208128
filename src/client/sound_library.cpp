#include "client/sound_library.hpp"

namespace earshot {

SoundLibrary::SoundLibrary(const ClientOptions& options, Problems& problems)
    : loader_{options.mounts, options.other_formats, options.rate, options.stream_from,
              options.cache_bytes / 4},
      budget_{options.cache_bytes},
      voice_cap_{options.rules.voices_per_sound},
      problems_{problems},
      feeder_{options.loading, problems},
      worker_{options.loading} {}

SoundLibrary::Asset& SoundLibrary::find(const AssetName& name, Usage usage) {
  // A server may name tracks without end, and only a deck refers to one.
  constexpr int sweep_interval = 1024;
  if (usage == Usage::music && ++music_lookups_ % sweep_interval == 0) {
    std::erase_if(assets_, [](const auto& each) {
      const Asset& asset = each.second;
      return asset.usage_ == Usage::music && asset.users_ == 0 && !asset.is_loaded() &&
             !asset.load_claimed_;
    });
  }
  return assets_.try_emplace({name.key(), usage}, name, usage, voice_cap_).first->second;
}

void SoundLibrary::unload(Asset& asset) {
  asset.unwanted_ = true;
  if (const auto position = asset.unused_position_)
    unused_.splice(unused_.begin(), unused_, *position);
  trim();
}

void SoundLibrary::acquire(Asset& asset) {
  if (asset.users_++ > 0) return;
  if (asset.unused_position_) unused_.erase(*asset.unused_position_);
  asset.unused_position_.reset();
  load(asset, Worker::Urgency::now);
}

void SoundLibrary::release(Asset& asset) {
  --asset.users_;
  mark_unused(asset);
}

void SoundLibrary::mark_unused(Asset& asset) {
  if (asset.users_ == 0 && asset.is_loaded())
    asset.unused_position_ =
        unused_.insert(asset.unwanted_ ? unused_.begin() : unused_.end(), &asset);
}

void SoundLibrary::load(Asset& asset, Worker::Urgency urgency) {
  asset.unwanted_ = false;
  // A file that was not there may have been downloaded since. One that is not audio stays so.
  const std::optional<Error>& problem = asset.loaded_.problem;
  if (asset.is_loaded() ||
      (problem && problem->code == Errc::bad_audio && urgency == Worker::Urgency::now))
    return;
  asset.loaded_ = {};
  if (asset.load_claimed_ && urgency == Worker::Urgency::later) return;
  if (!asset.load_claimed_) asset.load_claimed_ = std::make_shared<std::atomic_flag>();
  worker_.post(
      [this, &asset, claimed = asset.load_claimed_] {
        if (!claimed->test_and_set())
          loads_.post({&asset, loader_.load(asset.name(), asset.usage_)});
      },
      urgency);
  take_loads();
}

std::shared_ptr<Source> SoundLibrary::open(const Asset& asset, bool loop,
                                           std::int64_t first_frame) {
  const LoadedClip& loaded = asset.loaded_;
  if (!loaded.is_head()) return Clip::source(loaded.clip, loop);
  const auto points = loop ? std::optional{loaded.loop()} : std::nullopt;
  auto stream = std::make_shared<Stream>(loaded.clip, loaded.frames(), points);
  // One that starts within the head has time to be opened when its voice is first mixed.
  if (const std::int64_t first = first_frame * stream->format().oversampling;
      first_frame > loaded.clip->frames() / 2) {
    (void)stream->request(first, first);
  }
  feeder_.add(stream, {asset.name().key(), loaded.reopen, loaded.padding, points});
  return stream;
}

void SoundLibrary::update() {
  take_loads();
  feeder_.update();
}

void SoundLibrary::take_loads() {
  for (auto& [asset, loaded] : loads_.take_all()) {
    if (loaded.problem) problems_.post(asset->name().key(), *loaded.problem);
    if (loaded.clip) bytes_ += loaded.clip->bytes();
    asset->loaded_ = std::move(loaded);
    asset->load_claimed_.reset();
    mark_unused(*asset);
  }
  trim();
}

void SoundLibrary::trim() {
  for (; !unused_.empty() && (bytes_ > budget_ || unused_.front()->unwanted_);
       unused_.pop_front()) {
    Asset& asset = *unused_.front();
    bytes_ -= asset.loaded_.clip->bytes();
    asset.loaded_ = {};
    asset.unused_position_.reset();
  }
}

}  // namespace earshot
