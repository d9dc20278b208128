#pragma once

#include "earshot/decoder.hpp"

namespace earshot {

/// A decoder factory for `ClientOptions::other_formats`. It opens the main audio track of any file
/// that FFmpeg can read, such as a movie, and never reads any other file. Fails if FFmpeg finds no
/// audio. A file that does not state its length is read through to find it. Link `Earshot::ffmpeg`.
/// Any thread may call it.
[[nodiscard]] Result<DecodedFile> open_with_ffmpeg(std::unique_ptr<File> file);

}  // namespace earshot
