#pragma once

#include "core/token_bucket.hpp"
#include "performance/client/song_streamer.hpp"
#include "performance/sampler/note_scheduler.hpp"

namespace earshot {

/// The implementation of `LivePlayer`. Its times are output times.
class LiveInstrument {
 public:
  LiveInstrument(Sampler& sampler, SongStreamer& streamer);

  void set_instrument(int layer, Instrument instrument);
  void note_on(int layer, int key, int velocity);
  void note_off(int layer, int key);
  void set_sustain(int layer, bool down);
  void release_layer(int layer);

  void start_take();
  [[nodiscard]] Song finish_take();

  void update();
  /// Resets the state of the connection. Held notes go on sounding, for this player only.
  void reset();

 private:
  struct Layer {
    Instrument instrument = 0;
    bool sustained = false;
  };
  struct Held {
    protocol::LiveNote note;
    Time start;
    bool is_sent = false, key_is_down = true;
  };
  struct Take {
    std::optional<Time> began;
    std::map<std::pair<int, Instrument>, std::vector<Note>> tracks;
    std::size_t notes = 0;
  };
  using Place = std::pair<int, int>;  // A layer and a key.

  [[nodiscard]] Time now() const;
  [[nodiscard]] bool has_audience() const;
  /// Whether a new note fits the budget. May end a quieter note to make room.
  [[nodiscard]] bool make_room(int velocity);
  [[nodiscard]] Time stamp(Time start);
  void record(const Held& held, Time end);
  void end(Place place);
  template <class Chosen>
  void end_all(const Chosen& chosen);

  Sampler& sampler_;
  SongStreamer& streamer_;
  PerformanceLink& link_;
  std::optional<NoteScheduler> scheduler_;
  std::array<Layer, LivePlayer::layers> layers_{};
  std::map<Place, Held> held_;
  std::uint32_t serial_ = 0;
  std::optional<Take> take_;

  PerformanceBudget budget_;
  TokenBucket bytes_;
  float loudest_lately_ = 0;
  std::optional<Time> clock_offset_;  // The server's time less the output's.
  Time last_note_{0}, next_sign_of_life_{0};
};

}  // namespace earshot
