#include "performance/music/client/song_renderer.hpp"

#include "earshot/song_audio.hpp"
#include "performance/song/loudness.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

/// A seek renders this much first, so that recent notes and their reverb are heard. It is longer
/// than a stream's head, so the stream goes on with the very samples that the head would have had.
constexpr Seconds shortest_run_up = 2s;
/// A plucked note cannot be joined part-way, so a seek goes back this far for one that is held.
constexpr Seconds longest_run_up = 8s;
/// Loads block the caller, so they are spread out instead of being done far ahead.
constexpr Seconds horizon = 400ms;
/// A round starts this early, so that its first notes are scheduled as any others are.
constexpr Time round_lead = 400ms;

}  // namespace

SongRenderer::SongRenderer(const SongTrack& track, const ClientOptions& options)
    : track_{track},
      rate_{options.rate},
      levelling_{song::levelling_decibels(track.song)},
      tail_{to_frames(song_tail, rate_)},
      problems_{[this](const Error& problem) { problem_ = problem_.value_or(problem); }},
      mixer_{{.rate = rate_,
              .most_mixed = 1,
              .most_voices = 1,
              .limiter = false,
              .most_note_voices = Sampler::mixer_voices(options.rules.note_voices)},
             BusTree::from({}, {}).value()},
      sampler_{mixer_, options, problems_},
      opening_{std::shared_ptr<const Song>{}, &track.song} {}

Result<void> SongRenderer::try_bank() {
  const std::vector<bool> heard = track_.song.heard_tracks();
  Seconds first = track_.span.to;
  for (std::size_t index = 0; index < heard.size(); ++index) {
    const std::vector<Note>& notes = track_.song.tracks[index].notes;
    const auto note = std::ranges::lower_bound(notes, track_.span.from, {}, &Note::start);
    if (heard[index] && note != notes.end()) first = std::min(first, note->start);
  }
  (void)play(opening_, track_.frame_of(first, rate_), mixer_.next_output_frame() + block_frames)
      ->update();
  problems_.tell_host();
  if (problem_ && sampler_.stats.played == 0) return fail(Errc::bad_bank, problem_->message);
  return {};
}

void SongRenderer::repeat(LoopPoints loop) {
  loop_ = loop;
  opening_ = notes_within({0, loop.end});
  repeated_ = notes_within(loop);
  must_restart_ = true;
}

std::shared_ptr<const Song> SongRenderer::notes_within(LoopPoints frames) const {
  auto song = std::make_shared<Song>(track_.song);
  song->length = track_.span.to;
  const Seconds last_release = time_of(frames.end + tail_);
  for (Track& track : song->tracks) {
    std::erase_if(track.notes, [&](const Note& note) {
      const std::int64_t frame = track_.frame_of(note.start, rate_);
      return frame < frames.start || frame >= frames.end;
    });
    for (Note& note : track.notes) note.length = std::min(note.length, last_release - note.start);
  }
  return song;
}

std::unique_ptr<LocalSong> SongRenderer::play(std::shared_ptr<const Song> song, std::int64_t from,
                                              OutputFrame at) {
  // A note whose start was rounded up to `from` must not count as under way.
  const std::int64_t early = std::min<std::int64_t>(from, 1);
  auto played =
      std::make_unique<LocalSong>(sampler_, SongId{}, std::move(song),
                                  SongOptions{.from = time_of(from - early)}, Loading::in_step);
  played->set_horizon(horizon);
  // A round has only some of the notes, but it is as loud as the whole song.
  played->scheduler().set_levelling(levelling_);
  played->scheduler().begin(at - early);
  return played;
}

void SongRenderer::seek(std::int64_t frame) {
  if (!must_restart_ && position_ == frame) return;
  const std::int64_t from = std::max<std::int64_t>(frame - run_up_to(frame), 0);
  if (must_restart_ || position_ > frame || position_ < from) restart(from);
  skip(frame - position_);
}

std::int64_t SongRenderer::run_up_to(std::int64_t frame) const {
  if (loop_ && frame >= loop_->end)
    frame = loop_->start + (frame - loop_->end) % (loop_->end - loop_->start);
  const Seconds time = time_of(frame);
  Seconds needed = shortest_run_up;
  for (const Track& track : track_.song.tracks) {
    auto note = std::ranges::lower_bound(track.notes, time - longest_run_up, {}, &Note::start);
    for (; note != track.notes.end() && note->start < time - needed; ++note) {
      if (note->end() > time) needed = time - note->start;
    }
  }
  return std::llround(needed.count() * rate_) + 1;
}

Seconds SongRenderer::time_of(std::int64_t frame) const {
  return track_.span.from + Seconds{static_cast<double>(frame) / rate_};
}

void SongRenderer::restart(std::int64_t frame) {
  // The mixer works ahead of its output, and what it has already mixed is skipped.
  const std::int64_t ahead = mixer_.next_output_frame() - mixer_.output_frame();
  const std::int64_t gap = ahead + (rounds_.empty() ? block_frames : tail_);
  rounds_.clear();
  origin_ = mixer_.output_frame() + (gap - frame);
  // The round before the present one may still hold notes.
  next_round_ =
      loop_ ? std::max<std::int64_t>(frame - tail_ - loop_->start, 0) / (loop_->end - loop_->start)
            : 0;
  must_restart_ = false;
  first_frame_ = frame;
  position_ = frame - gap;
  next_update_ = mixer_.output_frame();
}

void SongRenderer::start_due_rounds() {
  const std::int64_t song_end = track_.frame_of(track_.span.to, rate_);
  const LoopPoints loop = loop_.value_or(LoopPoints{});
  for (; loop_ || next_round_ == 0; ++next_round_) {
    const std::int64_t shift = next_round_ * (loop.end - loop.start);
    const std::int64_t from = std::max(next_round_ > 0 ? loop.start : 0, first_frame_ - shift);
    if (from + shift > position_ + to_frames(round_lead, rate_)) return;
    if (from >= song_end) continue;
    rounds_.push_back({play(next_round_ > 0 ? repeated_ : opening_, from, origin_ + (from + shift)),
                       loop_ ? loop.end + shift + 2 * tail_ : INT64_MAX});
  }
}

void SongRenderer::update() {
  (void)mixer_.collect();
  while (!rounds_.empty() && rounds_.front().silent_at < position_) rounds_.pop_front();
  start_due_rounds();
  sampler_.library.update();
  for (const Round& round : rounds_) (void)round.song->update();
  mixer_.publish_positions({}, /*jumped=*/false);
  sampler_.events.clear();
  problems_.tell_host();
}

void SongRenderer::render(std::span<float> out) {
  assert(!must_restart_ && "there has been a seek");
  while (!out.empty()) {
    // Updates keep their own pace, so the samples do not depend on how much is asked for.
    if (mixer_.output_frame() == next_update_) {
      update();
      next_update_ = next_update_ + block_frames;
    }
    const std::int64_t frames =
        std::min<std::int64_t>(std::ssize(out) / 2, next_update_ - mixer_.output_frame());
    mixer_.render(out.first(2 * frames), 2);
    out = out.subspan(2 * frames);
    position_ += frames;
  }
}

void SongRenderer::skip(std::int64_t frames) {
  std::array<float, std::size_t{2} * block_frames> unheard{};
  for (; frames > 0; frames -= block_frames)
    render(std::span{unheard}.first(2 * std::min<std::int64_t>(frames, block_frames)));
}

}  // namespace earshot
