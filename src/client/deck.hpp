#pragma once

#include "client/sound_library.hpp"
#include "mixer/mixer.hpp"
#include "protocol/music_state.hpp"

namespace earshot {

/// One track from one position: its file, and then its voice. Times are frames of output.
/// Destroying a deck leaves its voice to finish.
class Deck {
 public:
  Deck(Mixer& mixer, SoundLibrary& library, const std::string& track);
  Deck(const Deck&) = delete;
  Deck& operator=(const Deck&) = delete;
  ~Deck();

  [[nodiscard]] bool has_failed() const { return asset_.has_failed(); }
  [[nodiscard]] bool is_loaded() const { return asset_.is_loaded(); }
  // The rest need it to be loaded.
  [[nodiscard]] Time length() const { return asset_.info().duration(); }
  [[nodiscard]] bool loops(const protocol::MusicSession& session) const {
    return session.loop_points && asset_.info().loop;
  }

  /// Starts decoding at the session's position, and says whether enough is there to play.
  [[nodiscard]] bool prime(const protocol::MusicSession& session);
  /// Has the session's position heard at `frame`, or as soon after as it can be. It is primed.
  void launch(const protocol::MusicSession& session, double frame, Bus bus, float gain);
  [[nodiscard]] bool is_launched() const { return launched_; }

  [[nodiscard]] double start() const { return start_; }
  /// When the track ends. For one that loops: when the loop next comes round after `frame`.
  [[nodiscard]] double end(std::int64_t frame) const;
  [[nodiscard]] bool is_looping() const { return looping_; }

  void set_gain(float gain) { mixer_.set_gain(voice_, gain * level_); }
  void release(std::int64_t frame, Time fade = Time{0}) {
    mixer_.release(voice_, frame, to_frames(fade, mixer_.rate()));
  }

 private:
  [[nodiscard]] double output_per_file_frame() const {
    return static_cast<double>(mixer_.rate()) / asset_.info().rate;
  }

  Mixer& mixer_;
  SoundLibrary& library_;
  SoundLibrary::Asset& asset_;
  std::shared_ptr<Source> source_;
  std::int64_t first_frame_ = 0;  // Of the file.
  bool looping_ = false, launched_ = false;
  double start_ = 0;
  float level_ = 1;
  VoiceId voice_;
};

}  // namespace earshot
