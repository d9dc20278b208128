#pragma once

// The soundtrack's rules. A client runs them to play, and the server to remember.

#include <bitset>
#include <memory>

#include "earshot/soundtrack.hpp"

namespace earshot::protocol {

/// Counts from 1 to 0x7fffffff, and starts again.
using SessionId = std::uint32_t;

/// A session's playback position, which is what a client reports.
struct MusicCursor {
  std::uint8_t index = 0;
  Time position{0};
  /// The tracks finished in this pass. In a list that repeats, the tracks that have just failed.
  std::bitset<max_tracks> played{};
  float level = 1;   ///< The current level of the fade.
  Time fade_out{0};  ///< What is left of the fade-out, once the session is stopped.
};

/// One playback of a playlist.
struct MusicSession {
  enum class Kind : std::uint8_t { background, list, repeating_list, theme };

  Kind kind = Kind::background;
  SessionId id = 0;
  std::shared_ptr<const Playlist> tracks{};  ///< Never empty.
  bool loop_points = false;
  bool random = false;
  std::uint32_t seed = 0;
  Time fade_in{0};

  MusicCursor at{};
  bool begun = false;  ///< A playable track has been found.
  bool stopped = false;

  [[nodiscard]] const std::string& track() const { return (*tracks)[at.index]; }
  [[nodiscard]] bool is_audible() const { return !stopped || at.fade_out > Time{0}; }
  void advance(Time passed);
};

struct MusicCommand;

struct MusicState {
  std::optional<MusicSession> background;  ///< The state from which the background always starts.
  std::optional<MusicSession> music, theme;
  float volume = 1, theme_volume = 1;

  [[nodiscard]] MusicSession* current() { return theme ? &*theme : music ? &*music : nullptr; }
  [[nodiscard]] const MusicSession* current() const {
    return theme ? &*theme : music ? &*music : nullptr;
  }
  /// Whether the current track is the last of a background that has been replaced or cleared.
  [[nodiscard]] bool is_winding_down() const;

  void apply(const MusicCommand& command);
  /// The current track has ended, or could not be played. Returns its session if that ends too.
  std::optional<SessionId> next_track(bool failed);
  /// Does nothing unless the music or the theme has this id.
  void finish(SessionId id);
  void start_background_if_idle();
  void set_background(const std::optional<MusicSession>& session);
};

struct MusicCommand {
  enum class Kind : std::uint8_t {
    set_background = 1,
    clear_background,
    play,
    stop,
    resume,
    play_theme,
    end_theme,
    set_volume,
    seek,
    set_theme_volume,
    seek_theme,
    restore,  ///< All of the state, for a client that connects, or after a save is loaded.
  };

  Kind kind = Kind::stop;
  Time time{0};
  std::optional<MusicSession> session{};
  Time amount{0};  ///< A position, or the length of a fade.
  float volume = 1;
  bool rewinds = false;  ///< A theme after which the interrupted track starts over.
  std::optional<MusicState> state{};
};

struct MusicAck {
  enum class Kind : std::uint8_t { selected = 1, snapshot, finished, progress };

  Kind kind = Kind::progress;
  SessionId session = 0;
  SessionId theme = 0;  ///< In a snapshot: the theme that has interrupted `session`.
  MusicCursor at{};
  Time time{0};                ///< The server time at which this report holds.
  bool paused = false;         ///< Paused by the player, by a movie or by a slow file.
  std::uint32_t commands = 0;  ///< How many the client had carried out.
};

/// A session with no id, which begins at its first track.
[[nodiscard]] Result<MusicSession> make_session(MusicSession::Kind kind, const Playlist& tracks,
                                                const MusicOptions& options);

}  // namespace earshot::protocol
