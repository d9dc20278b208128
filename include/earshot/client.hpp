#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "earshot/bank.hpp"
#include "earshot/decoder.hpp"
#include "earshot/effects.hpp"
#include "earshot/files.hpp"
#include "earshot/geometry.hpp"
#include "earshot/packet.hpp"
#include "earshot/performer.hpp"
#include "earshot/preferences.hpp"
#include "earshot/song_player.hpp"
#include "earshot/sound.hpp"
#include "earshot/soundtrack.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// A game's rules for playing sounds.
struct PlaybackRules {
  static constexpr int most_voices = 16'384;

  int voices = 256;           ///< How many are mixed at once. The rest keep time in silence.
  int voices_per_sound = 16;  ///< The same, for each name. The player's own have as many again.
  Stealing stealing = Stealing::quietest;  ///< With `soonest_to_end`, `voices` is at most 256.
  DistanceCurve curve = DistanceCurve::inverse;
  PanLaw pan = PanLaw::equal_power;
  float doppler = 0;  ///< 1 is as in air, and 0 is off.
  std::vector<Bus> reverberant_buses{Bus::effects, Bus::performance};

  /// For the notes of all songs together. They are mixed besides `voices`, and take none of those.
  int note_voices = 4096;

  /// Between one track and the next, up to 30 s. With 0 they join without a gap.
  Time music_crossfade{0};
  /// While a sound on this bus is heard, the music is turned down to `ducked_volume`.
  std::optional<Bus> duck_music_under{};
  float ducked_volume = 0.3F;

  /// A sound whose packet or file is no later than this still plays from its first sample.
  Time patience = std::chrono::milliseconds{100};
  /// Any later, loops and sounds at least this long are joined at their true point. Shorter ones
  /// are dropped.
  Time long_sound = std::chrono::seconds{1};
};

enum class Loading : std::uint8_t {
  threads,  ///< On threads of the client's own, for play in real time.
  in_step,  ///< Inside `update`, for offline renders: nothing is late and every run is the same.
};

struct ClientOptions {
  /// Carries a packet to `Server::receive`. Required. It must not call the client.
  std::function<void(Delivery, Packet)> send{};
  Mounts mounts{};
  DecoderFactory other_formats{};  ///< Such as `open_with_ffmpeg`.
  Space space{};
  PlaybackRules rules{};

  int rate = 48'000;  ///< Of the output: from 8,000 to 384,000.
  bool limiter = true;
  /// The least delay of the jitter buffer, which grows when the link needs more. By default it
  /// follows the server's tick: 8 ms at 60 ticks a second, 40 ms at 30, and 65 ms at 20. A buffer
  /// that is set should be above the tick, to cover the gap between two entity positions.
  std::optional<Time> buffer{};

  Loading loading = Loading::threads;
  /// Clips that are not playing are dropped, least recently used first, to stay within this. Loops
  /// hold half of it at most, and further loops are streamed while they are mixed.
  std::size_t cache_bytes = std::size_t{128} << 20;
  /// Longer files are streamed, and so is any that would fill a quarter of the cache.
  Time stream_from = std::chrono::seconds{10};

  /// Told once, from `update`, of each file that is missing, unreadable or cut short, and if the
  /// precached sounds do not fit the cache.
  std::function<void(const Error&)> on_problem = print_problem;

  Bank bank{};
  /// For the sounds of notes, apart from `cache_bytes`. Those that are playing or just about to
  /// are kept even past it.
  std::size_t note_cache_bytes = std::size_t{256} << 20;
  /// For visuals. Called at the end of `update`; it may call the client, other than `update`.
  std::function<void(const NoteEvent&)> on_note{};
};

/// In the host's space. The directions need not be of length 1, and default to the space's own.
struct Listener {
  Vec3 at{};
  std::optional<Vec3> ahead{}, up{};
};

struct ClientStats {
  MixerStats mixer;
  std::size_t cache_bytes = 0;
  std::size_t open_streams = 0;
  NoteStats notes{};
};

/// Plays what a server sends. It owns no socket, clock or device: its time is the count of frames
/// that `render` has given.
///
/// `render` belongs to the audio thread, and everything else to one game thread. Steering calls
/// ignore numbers that are not finite.
class Client {
 public:
  [[nodiscard]] static Result<Client> create(const ClientOptions& options);
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  /// Takes a packet from the server. A bad one changes nothing.
  Result<void> receive(Packet packet);
  /// Starts and steers voices, and answers the server. Call it once a frame, after `receive`.
  void update();

  /// Ends the server's sounds and gets ready for a new connection. The cache is kept.
  void disconnect();

  /// Fills interleaved left and right samples, any number of frames at a time. Audio thread; it
  /// never allocates, locks or waits.
  void render(std::span<float> out) noexcept;

  void set_listener(const Listener& listener);
  /// Sounds on this entity follow this place instead of the one that the server sent.
  void place_entity(EntityId entity, Vec3 at);
  /// Forgets the place. Sounds on the entity stay where it was, and its loops follow it again if it
  /// is placed again.
  void remove_entity(EntityId entity);

  /// Plays the player's own sound in the next block, ahead of the server. Have the host send `key`
  /// with its input, and pass it in `SoundOptions::predicted`: the server then steers this voice
  /// instead of starting another. A key that was used in the last ten seconds does nothing.
  /// Only `at` places the sound, `delay` is ignored, and a loop ends if no word comes in 3 s.
  Result<void> predict(PredictionKey key, std::string_view name, const SoundOptions& options = {});
  /// Stops a predicted sound without waiting for the server.
  void cancel(PredictionKey key);

  /// Plays the sound in an entity's snapshot, once, however often that snapshot comes. `time` is
  /// the snapshot's, on the server's clock. The sound follows `place_entity`, unless `options` has
  /// `at`, or has `unplaced` for the player's own entity.
  Result<void> play_event(EntityId entity, SnapshotSound event, Time time,
                          SoundOptions options = {});

  /// Loops a list on this client alone, and does nothing if that list is playing. The game's music,
  /// and any that the server orders meanwhile, waits until `stop_menu_music`. Menu music from
  /// before a connection fades out when the server is first heard from.
  Result<void> play_menu_music(const Playlist& tracks, bool loop_points = false);
  /// Fades the menu's music out in 0.3 s. The game's music then goes on from where it was.
  void stop_menu_music();
  /// Plays a file on `Bus::movie`. All music is suspended until it ends or is stopped.
  Result<void> play_movie(std::string_view name, Time offset = Time{0});
  void stop_movie();
  /// What is being heard of it, to show the right picture by. Empty once it is over.
  [[nodiscard]] std::optional<Time> movie_position() const;

  [[nodiscard]] SongPlayer songs();
  [[nodiscard]] Performer performer();
  [[nodiscard]] LivePlayer live();
  [[nodiscard]] Registry musicians();

  void set_preferences(const Preferences& preferences);
  void set_bus_volume(Bus bus, float volume);
  /// Holds the bus's sounds where they are. Those that start meanwhile keep time in silence.
  /// `Bus::soundtrack` and `Bus::movie` hold the music and the movie, and not effects put there.
  void set_bus_paused(Bus bus, bool paused);

  /// The server's time at the next frame that `render` gives. Empty until the first packet.
  [[nodiscard]] std::optional<Time> heard_time() const;
  /// The server's time, a few milliseconds later, for which the next block is placed. Give the
  /// listener and entities their places at this time to keep them in step with replicated ones.
  [[nodiscard]] std::optional<Time> steering_time() const;
  /// How far `heard_time` is behind the server's present.
  [[nodiscard]] Time delay() const;
  [[nodiscard]] ClientStats stats() const;

 private:
  class Impl;
  explicit Client(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace earshot
