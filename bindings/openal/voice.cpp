#include "voice.hpp"

#include <array>
#include <cmath>

namespace earshot::openal {
namespace {

using namespace std::chrono_literals;

// A stream outlasts a stall of its feeder for half of this lead, at pitches up to 5.
constexpr Seconds stream_lead = 200ms;
constexpr Time stream_capacity = 1s;
constexpr Time mid_wave_fade = 5ms;  // A start in mid-wave would click.

}  // namespace

void Voice::start(Client& client, const BufferQueue& queue, const Start& start) {
  stop(client);
  Buffer& model = *queue.model();
  const double offset = start.position - static_cast<double>(queue.begin());
  const Placement& placement = start.placement;
  SoundOptions options{.volume = placement.volume,
                       .pitch = placement.pitch,
                       .loop = start.loops,
                       .offset = std::chrono::round<Time>(Seconds{offset / model.rate()}),
                       .delay = start.delay,
                       .reverb = 0};
  if (model.format().channels == 1) options.at = placement.at;
  // The options round the pitch and narrow the ranges, so `steer` sets those again.
  placement_ = {placement.at, placement.volume};
  offset_ = options.offset;

  if (const std::string* const clip = start.is_static ? model.clip(client) : nullptr) {
    sound_ = client.play(*clip, options).value_or(ClientSoundId{});
  } else {
    if (offset > 0) options.fade_in = mid_wave_fade;
    auto pushed =
        client.play_stream({model.rate(), model.format().channels, stream_capacity}, options);
    if (!pushed) return;
    sound_ = pushed->sound();
    stream_ = std::make_unique<Stream>(Stream{std::move(*pushed), model.rate(), start.is_static,
                                              static_cast<std::int64_t>(start.position)});
    stream_->lead = std::floor(start.position) - start.position;
  }
  steer(client, placement);
  (void)feed(queue, start.loops, 0);
}

void Voice::stop(Client& client) {
  client.stop(std::exchange(sound_, {}));
  stream_.reset();
}

void Voice::let_end(Client& client) {
  // The fade is too slow to be heard. It keeps the sound from taking up its buffer's next samples.
  client.stop(std::exchange(sound_, {}), 10s);
  stream_.reset();
}

void Voice::steer(Client& client, const Placement& next) {
  if (next.at != placement_.at) client.set_position(sound_, next.at);
  if (next.volume != placement_.volume) client.set_volume(sound_, next.volume);
  if (next.pitch != placement_.pitch) client.set_pitch(sound_, next.pitch);
  if (next.cutoff != placement_.cutoff) client.set_cutoff(sound_, next.cutoff);
  if (next.reverb != placement_.reverb) client.set_reverb(sound_, next.reverb);
  placement_ = next;
}

std::optional<Seconds> Voice::clip_position(const Client& client) const {
  return stream_ ? std::nullopt : std::optional<Seconds>{client.position_of(sound_)};
}

std::optional<double> Voice::frames_played(const Client& client, double rate) const {
  if (stream_) return static_cast<double>(stream_->pushed.frames_heard());
  const std::optional<Seconds> position = clip_position(client);
  return position ? std::optional{Seconds{*position - offset_}.count() * rate} : std::nullopt;
}

bool Voice::feed_stream(Stream& stream, const BufferQueue& queue, bool loops, double passed) const {
  stream.lead -= passed;
  const double wanted = stream_lead.count() * stream.rate * std::max(placement_.pitch, 1.0F);
  std::array<float, 4096> samples;
  while (stream.lead < wanted && stream.next >= queue.begin() && stream.pushed.room() > 0) {
    if (stream.next == queue.end()) {
      // More may yet be queued, but nothing can follow a single buffer.
      if (stream.is_static && !loops) stream.pushed.finish();
      if (!loops) break;
      stream.next = queue.begin();
    }
    const auto [buffer, end] = queue[queue.count_before(stream.next)];
    const int channels = buffer->format().channels;
    const auto frames = std::min<std::size_t>({static_cast<std::size_t>(end - stream.next),
                                               samples.size() / channels, stream.pushed.room()});
    const std::span part{samples.data(), frames * channels};
    buffer->read(buffer->frames() - (end - stream.next), part);
    stream.pushed.push(part);
    stream.next += static_cast<std::int64_t>(frames);
    stream.lead += static_cast<double>(frames);
  }
  return stream.lead > -1 && stream.next >= queue.begin();
}

}  // namespace earshot::openal
