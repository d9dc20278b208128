// Audio that comes from the host instead of a file: clips and pushed streams.

#include <fmt/format.h>

#include <bit>

#include "api/client/client_impl.hpp"
#include "mixer/sources/live_source.hpp"

namespace earshot {
namespace {

/// Checks the rate and the channels. The length is left to the caller.
Result<Layout> float_layout(int rate, int channels) {
  return check_layout({.info = {.rate = rate, .channels = channels, .frames = 1},
                       .encoding = Encoding::float32,
                       .big_endian = std::endian::native == std::endian::big})
      .map_error([](const Error& cause) { return Error{Errc::bad_argument, cause.message}; });
}

Result<MemoryAudio> copy_clip(std::span<const float> samples, const ClipFormat& format) {
  if (samples.size() > ClipFormat::max_samples) {
    return fail(Errc::over_limit, fmt::format("it has {} samples, and a clip may have {}",
                                              samples.size(), ClipFormat::max_samples));
  }
  if (samples.empty()) return fail(Errc::bad_argument, "it has no samples");
  auto layout = float_layout(format.rate, format.channels);
  if (!layout) return fail(layout.error());
  if (samples.size() % format.channels != 0) {
    return fail(Errc::bad_argument,
                fmt::format("its {} samples are not a whole number of frames of {} channels",
                            samples.size(), format.channels));
  }
  const std::int64_t frames = std::ssize(samples) / format.channels;
  if (const auto loop = format.loop;
      loop && (loop->start < 0 || loop->start >= loop->end || loop->end > frames)) {
    return fail(Errc::bad_argument,
                fmt::format("its loop from frame {} to {} is empty, or is not within its {} frames",
                            loop->start, loop->end, frames));
  }
  layout->info.frames = frames;
  layout->info.loop = format.loop;
  layout->data = {0, samples.size_bytes()};
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(samples.data());
  return MemoryAudio{
      std::make_shared<const std::vector<std::uint8_t>>(bytes, bytes + samples.size_bytes()),
      std::move(*layout)};
}

Result<Layout> check_stream(const StreamFormat& format) {
  if (format.capacity <= Time{0} || format.capacity > StreamFormat::longest_capacity) {
    return fail(Errc::bad_argument, fmt::format("its capacity must be above 0 and at most {} s",
                                                Seconds{StreamFormat::longest_capacity}.count()));
  }
  if (format.prebuffer < Time{0} || format.prebuffer > format.capacity)
    return fail(Errc::bad_argument, "its prebuffer must be from 0 to its capacity");
  return float_layout(format.rate, format.channels);
}

}  // namespace

struct PushedStream::State {
  State(const StreamFormat& format, const Layout& layout, int output_rate)
      : source{format.rate, output_rate,
               static_cast<std::size_t>(
                   std::max<std::int64_t>(to_frames(format.capacity, format.rate), 1)),
               static_cast<std::size_t>(to_frames(format.prebuffer, format.rate))},
        gains{downmix_gains(layout)} {}

  LiveSource source;
  std::vector<ChannelGains> gains;
  ClientSoundId sound;
};

PushedStream::PushedStream(std::shared_ptr<State> state) : state_{std::move(state)} {}
PushedStream::PushedStream(PushedStream&& other) noexcept = default;

PushedStream& PushedStream::operator=(PushedStream&& other) noexcept {
  const PushedStream replaced{std::exchange(state_, std::move(other.state_))};
  return *this;
}

PushedStream::~PushedStream() {
  if (state_) finish();
}

ClientSoundId PushedStream::sound() const { return state_->sound; }

std::size_t PushedStream::push(std::span<const float> interleaved) noexcept {
  if (!is_open()) return 0;
  const std::vector<ChannelGains>& gains = state_->gains;
  FrameQueue& queue = state_->source.queue();
  const std::size_t frames = std::min(interleaved.size() / gains.size(), queue.room());
  constexpr std::size_t longest_part = 256;
  for (std::size_t done = 0; done < frames; done += longest_part) {
    const std::size_t count = std::min(frames - done, longest_part);
    std::array<float, longest_part> mid{}, side{};
    add_downmix(gains, &interleaved[done * gains.size()], std::span{mid}.first(count), side);
    queue.push(count, [&](std::size_t i) { return FrameQueue::Frame{mid[i], side[i]}; });
  }
  return frames;
}

std::size_t PushedStream::room() const noexcept {
  return is_open() ? state_->source.queue().room() : 0;
}

void PushedStream::finish() noexcept { state_->source.finish(); }

bool PushedStream::is_open() const noexcept { return !state_->source.is_finished(); }

std::uint64_t PushedStream::frames_queued() const noexcept {
  const std::uint64_t heard = frames_heard();  // Read first, so that it cannot be the greater.
  return state_->source.queue().pushed() - heard;
}

std::uint64_t PushedStream::frames_heard() const noexcept { return state_->source.frames_heard(); }

std::uint64_t PushedStream::underruns() const noexcept { return state_->source.underruns(); }

Result<PushedStream> Client::play_stream(const StreamFormat& format, const SoundOptions& options) {
  const auto about = [](const Error& cause) {
    return fail(cause.code, "a pushed stream: " + cause.message);
  };
  const Result<Layout> layout = check_stream(format);
  if (!layout) return about(layout.error());
  auto state = std::make_shared<PushedStream::State>(format, *layout, impl_->mixer.rate());
  // The voice's own fade would run while the stream still waits for its first frame.
  SoundOptions unfaded = impl_->aligned(options);
  state->source.fade_in_over(Seconds{std::exchange(unfaded.fade_in, Time{0})}.count() *
                             format.rate * std::clamp(options.pitch, min_pitch, max_pitch));
  // The stream closes when the client lets go of it, because nothing would drain it after that.
  const auto close = [state](Source*) { state->source.finish(); };
  const auto sound = impl_->effects.play(std::shared_ptr<Source>{&state->source, close}, unfaded);
  if (!sound) return about(sound.error());
  state->sound = *sound;
  return PushedStream{std::move(state)};
}

Result<void> Client::add_clip(std::string_view name, std::span<const float> interleaved,
                              const ClipFormat& format) {
  const Result<AssetName> parsed = AssetName::parse(name);
  if (!parsed) return fail(parsed.error());
  const Result<MemoryAudio> audio = copy_clip(interleaved, format);
  if (!audio)
    return fail(audio.error().code, fmt::format("{}: {}", parsed->text(), audio.error().message));
  impl_->library.add_clip(*parsed, *audio);
  return {};
}

void Client::remove_clip(std::string_view name) {
  if (const Result<AssetName> parsed = AssetName::parse(name)) impl_->library.remove_clip(*parsed);
}

}  // namespace earshot
