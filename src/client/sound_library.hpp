#pragma once

#include <atomic>
#include <list>
#include <map>

#include "client/clip_loader.hpp"
#include "client/stream_feeder.hpp"
#include "mixer/voice_spec.hpp"

namespace earshot {

/// The client's files: loaded when first needed, off the game thread, into a cache with a budget.
class SoundLibrary {
 public:
  class Asset {
   public:
    Asset(AssetName name, Usage usage, int voice_cap)
        : name_{std::move(name)},
          usage_{usage},
          group_{std::make_shared<VoiceGroup>(VoiceGroup{voice_cap})} {}

    [[nodiscard]] const AssetName& name() const { return name_; }
    [[nodiscard]] bool is_loaded() const { return loaded_.clip != nullptr && !outdated_; }
    [[nodiscard]] bool has_failed() const { return !is_loaded() && loaded_.problem.has_value(); }
    /// Once it is loaded.
    [[nodiscard]] const AudioInfo& info() const { return loaded_.info; }
    [[nodiscard]] std::int64_t padding() const { return loaded_.padding; }
    [[nodiscard]] const std::shared_ptr<VoiceGroup>& group() const { return group_; }

   private:
    friend SoundLibrary;
    AssetName name_;
    Usage usage_;
    std::shared_ptr<VoiceGroup> group_;
    LoadedClip loaded_;
    int users_ = 0;
    bool unwanted_ = false;
    // The file must be read again. The old clip stays meanwhile, for the sounds that have begun.
    bool outdated_ = false;
    std::future<bool> is_current_;  // The answer of a check that has not been taken yet.
    std::uint64_t checked_in_update_ = 0;
    // Set while a load is posted. A load is posted again when it turns urgent, and runs once.
    std::shared_ptr<std::atomic_flag> load_claimed_;
    std::optional<std::list<Asset*>::iterator> unused_position_;
  };

  SoundLibrary(const ClientOptions& options, Problems& problems);

  /// Registers the name and loads nothing. An effect lasts as long as the library; acquire music at
  /// once.
  [[nodiscard]] Asset& find(const AssetName& name, Usage usage = Usage::effect);
  void preload(Asset& asset) { load(asset, Worker::Urgency::later); }
  /// Frees the asset as soon as it has no users.
  void unload(Asset& asset);
  /// Loads the asset, and keeps it in memory until it has been released as often. A streamed
  /// file that has been replaced is loaded again.
  void acquire(Asset& asset);
  void release(Asset& asset);
  /// Something for one voice to play, from no earlier than `first_frame`. The asset is loaded.
  [[nodiscard]] std::shared_ptr<Source> open(const Asset& asset, bool loop,
                                             std::int64_t first_frame);

  /// Takes in finished loads, and trims the cache.
  void take_loads();
  /// The same, and refills streams if loading is in step.
  void update();

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t open_streams() const { return feeder_.open_count(); }

 private:
  void load(Asset& asset, Worker::Urgency urgency);
  /// Whether the asset's clip is not what its file would give now.
  [[nodiscard]] bool is_outdated(Asset& asset);
  void mark_unused(Asset& asset);
  void trim();

  ClipLoader loader_;
  std::size_t budget_;
  int voice_cap_;
  Problems& problems_;
  std::multimap<std::pair<std::string, Usage>, Asset> assets_;
  std::list<Asset*> unused_;  // Loaded, with no users; the least recently used first.
  std::size_t bytes_ = 0, music_lookups_ = 0;
  std::uint64_t updates_ = 1;
  std::chrono::steady_clock::duration waited_{0};  // For checks, since the last update.
  Mailbox<std::pair<Asset*, LoadedClip>> loads_;
  StreamFeeder feeder_;
  Worker worker_;
};

}  // namespace earshot
