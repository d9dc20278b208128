#pragma once

#include <readerwriterqueue/readerwriterqueue.h>

#include "core/lazy_array.hpp"
#include "core/slot_map.hpp"
#include "mixer/notes/note_voice.hpp"

namespace earshot {

using NoteVoiceId = Handle<struct NoteVoiceTag>;

/// The mixer's voices for notes. They count against none of the caps on other sounds. `mix` belongs
/// to the audio thread, and everything else to the game thread.
class NoteMixer {
 public:
  NoteMixer(int rate, std::size_t most_voices);

  [[nodiscard]] std::size_t room() const { return voices_.size() - resources_.size(); }
  /// There must be room.
  NoteVoiceId start(NoteSpec spec);
  /// Moves the release, unless it has begun.
  void release(NoteVoiceId voice, OutputFrame at);
  /// Fades the voice out from `at`, over `frames` or as fast as it can without a click.
  void cut(NoteVoiceId voice, OutputFrame at, std::int64_t frames);
  /// The voice glides to the setting.
  void steer(NoteVoiceId voice, const NoteSetting& setting);
  /// Frees the voices that have ended.
  void collect();

  void mix(const BlockContext& context, MixTarget& target) noexcept;
  /// Of the last block. The others were too quiet to hear.
  [[nodiscard]] int mixed_count() const { return mixed_count_; }
  [[nodiscard]] int silent_count() const { return silent_count_; }

 private:
  /// Keeps alive what a voice borrows.
  struct Resources {
    std::shared_ptr<Clip> clip;
    std::shared_ptr<NoteSum> sum;
  };
  struct Waiting {
    std::int64_t due;
    NoteVoice* voice;
  };

  [[nodiscard]] NoteControls* controls_of(NoteVoiceId voice);
  void start_due(const BlockContext& context) noexcept;

  int rate_;
  SlotMap<NoteVoiceId, Resources> resources_;

  // A slot's voice belongs to the thread that last took the slot's number from a queue.
  LazyArray<NoteVoice> voices_;
  moodycamel::ReaderWriterQueue<std::uint32_t> starts_, ended_;

  // Only the audio thread uses these. Each list has room for every voice.
  std::vector<Waiting> waiting_;
  std::vector<NoteVoice*> playing_;
  std::vector<NoteSum*> sums_;
  float masked_ = 0;
  int mixed_count_ = 0, silent_count_ = 0;
};

}  // namespace earshot
