#pragma once

#include <memory>
#include <vector>

#include "mixer/sources/oversampler.hpp"
#include "mixer/sources/source.hpp"

namespace earshot {

/// Audio held whole in memory. A clip never changes, so any number of voices share it.
class Clip {
 public:
  /// Stores the first `frames` of `reader`. `loop` lies within them.
  Clip(StoredFormat format, const FrameReader& reader, std::int64_t frames, LoopPoints loop);
  /// An empty clip, which needs `store_block` for every block and then `complete`.
  Clip(StoredFormat format, std::int64_t frames);
  Clip(const Clip&) = delete;
  Clip& operator=(const Clip&) = delete;
  ~Clip() = default;

  /// The clip played once, or looping for ever. The source keeps the clip alive.
  [[nodiscard]] static std::shared_ptr<Source> source(const std::shared_ptr<Clip>& clip, bool loop);

  [[nodiscard]] const Source& playback(bool loop) const { return loop ? looping_ : once_; }

  [[nodiscard]] const StoredFormat& format() const { return format_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::size_t bytes() const;

  /// The window around `sample` when played once, ending no later than `end`.
  [[nodiscard]] Window window(std::int64_t sample, std::int64_t end) const noexcept;

  [[nodiscard]] std::size_t block_count() const { return blocks_.size(); }
  [[nodiscard]] std::size_t block_of(std::int64_t sample) const noexcept;
  void store_block(std::size_t block, Oversampler& oversampler);
  void complete(const FrameReader& reader, LoopPoints loop);
  /// The first frame that is stored differently when the audio loops.
  [[nodiscard]] static std::int64_t seam_begin(StoredFormat format, LoopPoints loop);

 private:
  class Playback final : public Source {
   public:
    Playback(const Clip& clip, bool loop)
        : Source{clip.format_, loop ? endless : clip.frames_, Supply::stored}, clip_{clip} {}
    [[nodiscard]] Window window(std::int64_t sample) const noexcept override {
      return length() == endless ? clip_.looping_window(sample)
                                 : clip_.window(sample, length() + clip_.margin());
    }
    [[nodiscard]] float peak_left(std::int64_t sample) const noexcept override {
      return length() == endless ? 1 : clip_.peak_left(sample);
    }

   private:
    const Clip& clip_;
  };

  [[nodiscard]] int margin() const { return format_.margin() * format_.oversampling; }
  void store_seam(const FrameReader& reader, LoopPoints loop);
  [[nodiscard]] Window looping_window(std::int64_t sample) const noexcept;

  [[nodiscard]] float peak_left(std::int64_t sample) const noexcept;

  StoredFormat format_;
  std::int64_t frames_;
  std::vector<Block> blocks_;
  std::vector<float> peaks_left_;  // The peak from each block to the end.

  // Near the end of a loop the filters must see its start, not what follows in the file, so that
  // stretch is stored a second time. These are in stored samples.
  Block seam_;
  std::int64_t seam_begin_ = 0, seam_length_ = 0;
  std::int64_t cycle_begin_ = 0, cycle_length_ = 0;  // The timeline repeats from here on.
  std::int64_t loop_length_ = 0;

  Playback once_, looping_;
};

}  // namespace earshot
