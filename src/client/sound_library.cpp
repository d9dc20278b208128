#include "client/sound_library.hpp"

#include <fmt/format.h>

namespace earshot {
namespace {

// A stream starts at once from its head, so the game thread waits for the check of its file. The
// limit is for all the checks between two updates, so that a slow reader cannot stall the game.
constexpr std::chrono::milliseconds longest_wait{2};

}  // namespace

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
      return asset.usage_ == Usage::music && asset.users_ == 0 && !asset.loaded_.clip &&
             !asset.load_claimed_;
    });
  }
  const std::pair key{name.key(), usage};
  for (auto [found, end] = assets_.equal_range(key); found != end; ++found) {
    // A deck times its track by the asset's header, which must not change under it. So the next
    // deck of a streamed track reads the file for itself.
    Asset& asset = found->second;
    if (usage != Usage::music || asset.users_ == 0 || !asset.loaded_.reopen) return asset;
  }
  return assets_.emplace(key, Asset{name, usage, voice_cap_})->second;
}

void SoundLibrary::precache(Asset& asset) {
  if (!asset.precached_bytes_) asset.precached_bytes_ = 0;
  load(asset, Worker::Urgency::later);
  recount(asset);
}

void SoundLibrary::end_precache(Asset& asset) {
  precached_bytes_ -= std::exchange(asset.precached_bytes_, std::nullopt).value_or(0);
}

void SoundLibrary::recount(Asset& asset) {
  const std::size_t bytes = asset.loaded_.clip ? asset.loaded_.clip->bytes() : 0;
  const bool is_cached = asset.usage_ == Usage::effect || asset.usage_ == Usage::merged_loop;
  const bool is_looped = asset.loops_ > 0 && is_cached;
  const bool is_loading = is_looped && asset.load_claimed_;
  const std::size_t held = is_loading ? loader_.largest_clip() : is_looped ? bytes : 0;
  loop_bytes_ += held - std::exchange(asset.loop_bytes_, held);
  if (std::exchange(asset.loads_for_loop_, is_loading) != is_loading)
    loop_loads_ += is_loading ? 1 : -1;

  if (!asset.precached_bytes_ || bytes == 0) return;
  precached_bytes_ += bytes - std::exchange(*asset.precached_bytes_, bytes);
  if (precached_bytes_ <= budget_) return;
  problems_.post(
      "/precache",
      fail(Errc::over_limit,
           fmt::format(
               "{}: with it, the precached sounds do not fit the cache of {:.4g} MB, so some "
               "will be loaded again when they play; precache fewer, or raise cache_bytes",
               asset.name().text(), static_cast<double>(budget_) / (1 << 20)))
          .value());
}

SoundLibrary::Asset* SoundLibrary::acquire_loop(const AssetName& name, bool merged) {
  Asset* asset = &find(name, merged ? Usage::merged_loop : Usage::effect);
  const std::size_t bytes =
      asset->is_loaded() ? asset->loaded_.clip->bytes() : loader_.largest_clip();
  if (asset->loops_ == 0 && loop_bytes_ + bytes > budget_ / 2) {
    if (loop_loads_ > 0) return nullptr;
    asset = &find(name, merged ? Usage::uncached_merged_loop : Usage::uncached_loop);
  }
  ++asset->loops_;
  acquire(*asset);
  recount(*asset);
  return asset;
}

void SoundLibrary::release_loop(Asset& asset) {
  --asset.loops_;
  recount(asset);
  release(asset);
}

void SoundLibrary::unload(Asset& asset) {
  end_precache(asset);
  asset.unwanted_ = true;
  if (const auto position = asset.unused_position_)
    unused_.splice(unused_.begin(), unused_, *position);
  trim();
}

void SoundLibrary::acquire(Asset& asset) {
  if (asset.is_loaded() && is_outdated(asset)) {
    asset.outdated_ = true;
    asset.loaded_.problem.reset();
  }
  if (asset.users_++ > 0 && !asset.outdated_) return;
  if (asset.unused_position_) unused_.erase(*asset.unused_position_);
  asset.unused_position_.reset();
  load(asset, Worker::Urgency::now);
}

bool SoundLibrary::is_outdated(Asset& asset) {
  if (!asset.loaded_.is_current) return false;
  std::future<bool>& answer = asset.is_current_;
  const auto is_ready = [&](std::chrono::steady_clock::duration patience) {
    return answer.valid() && answer.wait_for(patience) == std::future_status::ready;
  };
  if (is_ready({}) && !answer.get()) return true;  // It came too late for the previous play.
  if (answer.valid() || std::exchange(asset.checked_in_update_, updates_) == updates_) return false;

  answer = feeder_.run_check(asset.loaded_.is_current);
  const auto began = std::chrono::steady_clock::now();
  const bool answered = is_ready(longest_wait - waited_);
  waited_ += std::chrono::steady_clock::now() - began;
  return answered && !answer.get();
}

void SoundLibrary::release(Asset& asset) {
  --asset.users_;
  mark_unused(asset);
}

void SoundLibrary::mark_unused(Asset& asset) {
  if (asset.users_ == 0 && asset.loaded_.clip && !asset.unused_position_)
    asset.unused_position_ =
        unused_.insert(asset.unwanted_ ? unused_.begin() : unused_.end(), &asset);
}

void SoundLibrary::load(Asset& asset, Worker::Urgency urgency) {
  asset.unwanted_ = false;
  // A file that was not there may have been downloaded since. One that is not audio stays so.
  const std::optional<Error>& problem = asset.loaded_.problem;
  if (asset.is_loaded() || (problem && problem->code == Errc::bad_audio &&
                            urgency == Worker::Urgency::now && !asset.outdated_))
    return;
  asset.loaded_.problem.reset();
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

std::shared_ptr<Source> SoundLibrary::open(const Asset& asset, bool loop, std::int64_t first_frame,
                                           bool reads_ahead) {
  const LoadedClip& loaded = asset.loaded_;
  if (!loaded.is_head()) return Clip::source(loaded.clip, loop);
  const auto points = loop ? std::optional{loaded.loop()} : std::nullopt;
  auto stream = std::make_shared<Stream>(loaded.clip, loaded.frames(), points);
  // One that starts within the head has time to be opened when its voice is first mixed.
  if (const std::int64_t first = first_frame * stream->format().oversampling;
      reads_ahead && first_frame + loaded.info.rate / 2 > loaded.clip->frames()) {
    (void)stream->request(first, first);
  }
  feeder_.add(stream, {asset.name().key(), loaded.reopen, loaded.padding, points});
  return stream;
}

void SoundLibrary::update() {
  ++updates_;
  waited_ = {};
  take_loads();
  feeder_.update();
}

void SoundLibrary::take_loads() {
  for (auto& [asset, loaded] : loads_.take_all()) {
    if (loaded.problem) problems_.post(asset->name().key(), *loaded.problem);
    if (loaded.clip) {
      if (asset->loaded_.clip) bytes_ -= asset->loaded_.clip->bytes();
      bytes_ += loaded.clip->bytes();
      asset->loaded_ = std::move(loaded);
      asset->outdated_ = false;
      asset->is_current_ = {};
      asset->checked_in_update_ = 0;
    } else {
      asset->loaded_.problem = std::move(loaded.problem);
    }
    asset->load_claimed_.reset();
    recount(*asset);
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
    asset.outdated_ = false;
    asset.unused_position_.reset();
  }
}

}  // namespace earshot
