#ifndef EARSHOT_C_HOST_AUDIO_H
#define EARSHOT_C_HOST_AUDIO_H

// The part of the C API that plays samples from the host. See docs/host-audio.md.
//
//     earshot_stream_format format = earshot_stream_defaults();
//     format.rate = 22050;
//     earshot_stream* radio;
//     if (earshot_client_play_stream(client, &format, NULL, &radio) != EARSHOT_OK) return;
//     earshot_stream_push(radio, samples, frames);
//     earshot_stream_destroy(radio);

#include "client_sounds.h"

// NOLINTBEGIN(readability-identifier-naming): C has no namespaces.

// ---- Clips

/// Describes the samples of a clip. See `ClipFormat`.
typedef struct earshot_clip_format {
  int32_t rate, channels;
  int64_t loop_start, loop_end;  ///< In frames. If both are 0, a loop plays the whole clip.
  earshot_struct_size struct_size;
} earshot_clip_format;

/// Copies `frames` frames of interleaved samples into a clip, which `name` then means on this
/// client. See `Client::add_clip`.
EARSHOT_API earshot_status earshot_client_add_clip(earshot_client* client, const char* name,
                                                   const float* samples, size_t frames,
                                                   const earshot_clip_format* format);
/// Removes a clip. The sounds that are playing it go on.
EARSHOT_API earshot_status earshot_client_remove_clip(earshot_client* client, const char* name);

// ---- Pushed streams

/// Feeds a sound while it plays. It may outlive its client. See `PushedStream`.
typedef struct earshot_stream earshot_stream;

/// The audio that the host will push. See `StreamFormat`.
typedef struct earshot_stream_format {
  int32_t rate, channels;
  earshot_time capacity, prebuffer;
  earshot_struct_size struct_size;
} earshot_stream_format;

/// A stream's state, from `earshot_stream_get_state`.
typedef struct earshot_stream_state {
  earshot_client_sound sound;  ///< The handle with which the client steers and stops the sound.
  bool is_open;                ///< False once it has been finished, or its sound has ended.
  size_t room;                 ///< How many frames a push would take now.
  uint64_t frames_queued, frames_heard, underruns;
  earshot_struct_size struct_size;
} earshot_stream_state;

/// Stores the format of a mono stream at 48 kHz that can queue one second.
EARSHOT_API earshot_status earshot_stream_init(earshot_stream_format* format);
/// Starts a sound that plays what is pushed to `*stream`. `options` may be NULL.
EARSHOT_API earshot_status earshot_client_play_stream(earshot_client* client,
                                                      const earshot_stream_format* format,
                                                      const earshot_sound_options* options,
                                                      earshot_stream** stream);
/// Queues up to `frames` frames of interleaved samples, and returns how many it took, or 0 if a
/// pointer is NULL. It never allocates, locks or waits.
EARSHOT_API size_t earshot_stream_push(earshot_stream* stream, const float* samples, size_t frames);
/// Ends the sound after the frames that are queued.
EARSHOT_API earshot_status earshot_stream_finish(earshot_stream* stream);
/// Stores the stream's handle and counts in `*state`.
EARSHOT_API earshot_status earshot_stream_get_state(const earshot_stream* stream,
                                                    earshot_stream_state* state);
/// Finishes the stream and frees it. What is queued still plays. NULL is ignored.
EARSHOT_API void earshot_stream_destroy(earshot_stream* stream);

// NOLINTEND(readability-identifier-naming)

#endif
