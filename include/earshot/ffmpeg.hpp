#pragma once

#include "earshot/decoder.hpp"

namespace earshot {

/// For `ClientOptions::other_formats`: the main audio track of any file that FFmpeg can read, such
/// as a movie. It reads only that file. Link `Earshot::ffmpeg`. Any thread.
[[nodiscard]] Result<DecodedFile> open_with_ffmpeg(std::unique_ptr<File> file);

}  // namespace earshot
