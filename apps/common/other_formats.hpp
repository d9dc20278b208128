#pragma once

#include "earshot/audio_info.hpp"
#include "earshot/decoder.hpp"

namespace earshot::apps {

/// A factory for `ClientOptions::other_formats` that tries every adapter in this build. Songs go to
/// `songs`, if that is set.
[[nodiscard]] DecoderFactory every_adapter(DecoderFactory songs = {});

/// Like `read_sound_info`, but asks the adapters about a format that is not built in.
[[nodiscard]] Result<AudioInfo> read_any_info(File& file, std::string_view name);

/// Mounts for a server, which reads only the headers of built-in formats. Each file that needs an
/// adapter appears as a silent WAV of the same length.
[[nodiscard]] Mounts with_readable_lengths(const Mounts& mounts);

}  // namespace earshot::apps
