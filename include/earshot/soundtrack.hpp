#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "earshot/effects.hpp"
#include "earshot/result.hpp"

namespace earshot {

inline constexpr std::size_t max_tracks = 256;

/// Names of files, in order. An entry that cannot be played is skipped.
using Playlist = std::vector<std::string>;

struct MusicOptions {
  Audience to{};  ///< Not `Audience::owner`.
  /// Begin with a random track; the rest follow in order. Unset, `SoundtrackRules` decides.
  std::optional<bool> random{};
  int first_track = 0;  ///< From 0, when not random. It is clamped to the list.
  Time offset{0};       ///< Into the first track. Past its end, the next one plays.
  Time fade_in{0};
  /// A track with loop points plays its intro, and then its loop until other music takes over.
  bool loop_points = false;
};

/// The server's rules, which games differ on.
struct SoundtrackRules {
  Time stop_fade = std::chrono::seconds{2};
  bool random_backgrounds = true;
  bool random_lists = false;
  bool lists_repeat = false;  ///< A list then plays until it is replaced, instead of once.
  /// After a theme, the track that it interrupted starts over instead of resuming.
  bool themes_restart_tracks = false;
  std::uint64_t seed = 1;
};

class Soundtracks;

/// Each player's music. The server keeps it while they are away, and before they first come.
/// Commands take effect at the next update. It belongs to the server's thread.
class Soundtrack {
 public:
  /// Loops whenever nothing else is playing. A track of the old background is played to its end.
  Result<void> set_background(const Playlist& tracks, const MusicOptions& options = {});
  void clear_background(const Audience& to = {});
  /// Plays each track once, and then the background again.
  Result<void> play(const Playlist& tracks, const MusicOptions& options = {});
  /// Plays one of the tracks, and then goes back to where the music was. Other commands meanwhile
  /// change that music, and are heard once the theme is over.
  Result<void> play_theme(const Playlist& tracks, const MusicOptions& options = {});
  void end_theme(const Audience& to = {});

  /// Holds the music, and any theme, where they are.
  void stop(bool fade = false, const Audience& to = {});
  void resume(const Audience& to = {});

  /// Volumes are clamped from 0 to 1, and positions from 0.
  void set_volume(float volume, const Audience& to = {});
  void set_theme_volume(float volume, const Audience& to = {});
  void seek(Time position, const Audience& to = {});
  void seek_theme(Time position, const Audience& to = {});

  struct Status {
    std::string track;
    Time position{0};
    bool is_theme = false, stopped = false;
  };
  /// As of the last update, as far as the server knows. Empty if there is no music.
  [[nodiscard]] std::optional<Status> status(PlayerId player) const;
  /// Frees what is kept for a player, who then comes back as a new one. For one who is connected it
  /// happens as they leave, unless a later command names them.
  void forget(PlayerId player);

 private:
  friend class Server;
  explicit Soundtrack(Soundtracks& all) : all_{&all} {}
  Soundtracks* all_;
};

}  // namespace earshot
