#pragma once

// The client's side of players' music. Get each class from `Client`, and use it on the game thread
// while the client lives.

#include <span>

#include "earshot/chunks.hpp"
#include "earshot/musician.hpp"

namespace earshot {

class PerformanceLink;
class SongStreamer;
class LiveInstrument;
class ShowPlayer;

enum class PerformerState : std::uint8_t {
  idle,
  ready,     ///< Waiting for the band to start.
  starting,  ///< Waiting for the server, or for the first note.
  playing,
};

/// Plays songs for whoever is near. The player hears them as the audience does. A server that does
/// not allow it says so through `ClientOptions::on_problem`.
class Performer {
 public:
  explicit Performer(SongStreamer& streamer) : streamer_{&streamer} {}

  /// Plays the song with its settings, in place of any other. Fails as `performance_cost` does.
  Result<void> play(std::shared_ptr<const Song> song, Seconds from = Seconds{0});
  /// Waits to play it with the band. Mute the tracks that others play. Fails as `play` and
  /// `musician_checksum` do.
  Result<void> get_ready(std::shared_ptr<const Song> song);
  /// Starts this player and all of the band who are ready on the same song. If the band is playing
  /// that song, this player comes in.
  void start_band();
  /// Stops all who are playing the song that this player started.
  void stop_band();
  /// Stops playing, or being ready. The rest of the band plays on.
  void stop();

  [[nodiscard]] PerformerState state() const;
  /// What is being heard, in the song's own time, while playing.
  [[nodiscard]] std::optional<Seconds> position() const;
  /// For `performance_cost`. Empty until the server has answered a hello.
  [[nodiscard]] std::optional<PerformanceBudget> budget() const;

 private:
  SongStreamer* streamer_;
};

/// Plays notes as keys are pressed. The player hears each in the next block, and whoever is near
/// soon after. With no server, or during the player's own song, only the player hears them.
/// Calls with numbers out of range do nothing.
class LivePlayer {
 public:
  static constexpr int layers = 16;

  explicit LivePlayer(LiveInstrument& instrument) : instrument_{&instrument} {}

  /// For the layer's next notes. It starts loading the instrument, from middle C outward.
  /// Layers start with a piano, but layer 9 with drums, as MIDI's channels do.
  void set_instrument(int layer, Instrument instrument);
  /// A key that is sounding on that layer is ended first.
  void note_on(int layer, int key, int velocity = Note{}.velocity);
  void note_off(int layer, int key);
  /// While it is down, the layer's notes outlast their keys.
  void set_sustain(int layer, bool down);
  /// Ends every note and lifts every pedal, as when the window loses focus.
  void release_all();
  /// Takes one whole MIDI message: notes, the pedal, programs, all notes off. Channels are layers.
  void receive_midi(std::span<const std::uint8_t> message);

  /// Records from the next note on, in place of any take so far, up to a song's limits.
  void start_take();
  /// The take, with a track for each layer and instrument. Notes that are held end here.
  [[nodiscard]] Song finish_take();

 private:
  LiveInstrument* instrument_;
};

/// Who can perform, and who is playing what and where.
class Registry {
 public:
  Registry(PerformanceLink& link, ShowPlayer& shows) : link_{&link}, shows_{&shows} {}

  /// Lists this player as a musician, on this connection and later ones. Performing says hello too.
  /// Fails if the text is too long.
  Result<void> say_hello(const MusicianVersion& version = {});
  /// Asks for one player's version, for a server that keeps presence to itself. If they are a
  /// musician, `find` soon has them, as they were when asked; `list` does not.
  void query(PlayerId player);

  /// In order of player.
  [[nodiscard]] std::vector<Musician> list() const;
  [[nodiscard]] std::optional<Musician> find(PlayerId player) const;
  [[nodiscard]] std::size_t count() const { return list().size(); }

  /// For this listener alone, until it is undone. A muted performer's notes are not even loaded.
  void set_muted(PlayerId player, bool muted);
  [[nodiscard]] bool is_muted(PlayerId player) const;
  /// For a nameplate's meter: the RMS amplitude of their notes, before distance.
  [[nodiscard]] float level(PlayerId player) const;

 private:
  PerformanceLink* link_;
  ShowPlayer* shows_;
};

}  // namespace earshot
