#include <algorithm>

#include "client.hpp"

using namespace earshot;
using namespace earshot::c;

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name.
struct earshot_stream {
  PushedStream object;
  std::size_t channels;
};

earshot_status earshot_client_add_clip(earshot_client* client, const char* name,
                                       const float* samples, size_t frames,
                                       const earshot_clip_format* format) {
  return with(client, [&](Client& it) {
    const earshot_clip_format from = load(format, "format");
    ClipFormat clip{.rate = from.rate, .channels = from.channels};
    if (from.loop_start != 0 || from.loop_end != 0)
      clip.loop = LoopPoints{from.loop_start, from.loop_end};
    // A count that is out of range must reach `add_clip` to be refused, and must not overflow.
    const std::size_t count = std::min(frames, ClipFormat::max_samples + 1) *
                              std::clamp(from.channels, 1, AudioInfo::max_channels);
    return it.add_clip(text(name, "name"), items(samples, count, "samples"), clip);
  });
}

earshot_status earshot_client_remove_clip(earshot_client* client, const char* name) {
  return with(client, [&](Client& it) { it.remove_clip(text(name, "name")); });
}

earshot_status earshot_stream_init(earshot_stream_format* format) {
  return store_result(format, "format", [] {
    const StreamFormat usual;
    return earshot_stream_format{usual.rate, usual.channels, usual.capacity.count(),
                                 usual.prebuffer.count()};
  });
}

earshot_status earshot_client_play_stream(earshot_client* client,
                                          const earshot_stream_format* format,
                                          const earshot_sound_options* options,
                                          earshot_stream** stream) {
  if (stream != nullptr) *stream = nullptr;
  return with(client, [&](Client& it) {
    earshot_stream*& made = given(stream, "stream");
    const earshot_stream_format from = load(format, "format", earshot_stream_init);
    return it
        .play_stream({from.rate, from.channels, Time{from.capacity}, Time{from.prebuffer}},
                     from_c(options))
        .map([&](PushedStream started) {
          made = new earshot_stream{std::move(started), static_cast<std::size_t>(from.channels)};
        });
  });
}

size_t earshot_stream_push(earshot_stream* stream, const float* samples, size_t frames) {
  if (stream == nullptr || samples == nullptr) return 0;
  PushedStream& it = stream->object;
  return it.push({samples, std::min(frames, it.room()) * stream->channels});
}

earshot_status earshot_stream_finish(earshot_stream* stream) {
  return with(stream, [](PushedStream& it) { it.finish(); });
}

earshot_status earshot_stream_get_state(const earshot_stream* stream, earshot_stream_state* state) {
  return with(stream, [&](const PushedStream& it) {
    store(state, "state",
          {.sound = to_c(it.sound()),
           .is_open = it.is_open(),
           .room = it.room(),
           .frames_queued = it.frames_queued(),
           .frames_heard = it.frames_heard(),
           .underruns = it.underruns()});
  });
}

void earshot_stream_destroy(earshot_stream* stream) { delete stream; }
