#pragma once

#include <deque>

#include "client/part.hpp"
#include "client/sampler.hpp"

namespace earshot {

/// Plays one song's notes on the mixer's voices. It is given each note a little ahead of its time,
/// loads its sound, and starts it on its very sample. Its times are the song's own.
class Ensemble {
 public:
  struct Setup {
    NoteEvent source;  ///< What its events have in common.
    int voices = 0;
    Seconds from{0};   ///< Where it will begin.
    Seconds grace{0};  ///< A note that is no later than this is moved, and played whole.
  };
  /// How the whole ensemble reaches the listener.
  struct Placement {
    float gain = 1;
    float side = 0;    ///< From -1 on the left to 1.
    float spread = 1;  ///< How much of its notes' own pans is heard.
    float cutoff = unfiltered;
    bool operator==(const Placement&) const = default;
  };

  Ensemble(Sampler& sampler, const Setup& setup);
  Ensemble(const Ensemble&) = delete;
  Ensemble& operator=(const Ensemble&) = delete;
  ~Ensemble();

  void set_part(std::size_t track, Part part);
  /// For the track's next notes.
  void set_instrument(std::size_t track, Instrument instrument);
  /// Call it when the parts' controls have changed.
  void reread_controls();
  void set_placement(Placement placement);
  /// Sounds are first loaded at least this long, so that they need not be made twice.
  void foresee(std::span<const NoteLibrary::Need> needs);
  /// A note that is already under way is joined in mid-flight, unless it is plucked.
  void add(std::size_t track, const Note& note, bool bent, std::uint32_t tag = 0);
  [[nodiscard]] bool would_load(std::size_t track, const Note& note, bool bent) const;
  /// Shortens the note with this tag. If it has sounded for longer already, it ends now.
  void end_note(std::uint32_t tag, Seconds length);
  /// Fades the track's notes and drops those to come. With no track, all of them.
  void silence(std::optional<std::size_t> track, Seconds fade);

  /// Whether every note that starts before `time` has its sound.
  [[nodiscard]] bool is_ready(Seconds time) const;
  /// Sets `Setup::from` at this frame of output. Calling it again moves the notes that have no
  /// voice yet.
  void begin(std::int64_t frame) { origin_ = frame - frames_in(from_); }
  void update();

  [[nodiscard]] bool has_begun() const { return origin_.has_value(); }
  /// The first moment that has not been mixed.
  [[nodiscard]] Seconds now() const;
  /// The next moment that `render` gives.
  [[nodiscard]] Seconds heard() const;
  [[nodiscard]] bool is_idle() const { return coming_.empty() && voices_.empty(); }
  /// Of the sounds that its notes hold.
  [[nodiscard]] std::size_t bytes_in_use() const;
  /// With no track, of them all.
  [[nodiscard]] float level(std::optional<std::size_t> track = {}) const;

 private:
  struct Setting {
    float gain = 0, pan = 0, pitch = 1;
  };
  struct Lane {
    Part part;
    Seconds next_change = Seconds::min();
    std::optional<Setting> changed{};      // During an update, if its voices are to be steered.
    std::map<int, std::uint32_t> turns{};  // Of the keys whose samples rotate.
  };
  struct Coming {
    std::size_t track;
    Note note;
    Patch patch;
    bool bent;
    Seconds held;
    NoteLibrary::Use use;
    std::uint32_t tag;
    Seconds written_length;  // Which `held` is for.
  };
  struct NoteVoice {
    VoiceId id;
    std::size_t track;
    Note note;  // Its length is what is played.
    float gain;
    bool bent;
    std::shared_ptr<const NoteSound> sound;
    NoteLibrary::Use use;
    Seconds silent_at;
    std::uint32_t tag;
    std::optional<Seconds> cut_at{};  // A cut that waits, as a voice holds one release at a time.
    bool told_on = false, told_off = false;
  };

  [[nodiscard]] std::int64_t frames_in(Seconds time) const {
    return std::llround(time.count() * sampler_.mixer.rate());
  }
  [[nodiscard]] std::int64_t frame_of(Seconds time) const {
    return origin_.value_or(0) + frames_in(time);
  }
  [[nodiscard]] Seconds time_of(std::int64_t timeline_frame) const;
  [[nodiscard]] Setting setting_of(std::size_t track, Seconds time) const;
  [[nodiscard]] StereoGain gains_of(const NoteVoice& voice, const Setting& setting) const;
  [[nodiscard]] float level_of(const NoteVoice& voice, Seconds time) const;

  /// Whether a note is past being played or joined.
  [[nodiscard]] bool has_passed(const Note& note, const Patch& patch, Seconds present) const;
  /// False if the note has to wait for its sound.
  [[nodiscard]] bool try_start(Coming& coming, Seconds present);
  [[nodiscard]] bool make_room(const NoteVoice& newcomer, Seconds time);
  void choke_by(const NoteVoice& newcomer);
  void cut(NoteVoice& voice, Seconds at, Seconds fade);
  void steer(Seconds present);
  void hold_swell(const NoteVoice& voice, Seconds present);
  void tell(NoteVoice& voice, Seconds until);

  Sampler& sampler_;
  NoteEvent source_;
  int voice_cap_;
  Seconds from_, grace_;
  std::optional<std::int64_t> origin_;  // The frame of the song's time 0.
  Placement placement_;
  bool moved_ = false;
  bool is_silenced_ = false;  // Every voice is fading already.
  std::vector<Lane> lanes_;
  std::unordered_map<SoundKey, Seconds> foreseen_;
  std::deque<Coming> coming_;  // In order of start.
  std::vector<NoteVoice> voices_;
};

}  // namespace earshot
