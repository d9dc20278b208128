#pragma once

#include "earshot/decoder.hpp"

namespace earshot::apps {

/// A decoder factory for AIFF, Sun AU, Apple CAF and Wave64, through libsndfile.
[[nodiscard]] Result<DecodedFile> open_with_sndfile(std::unique_ptr<File> file);

}  // namespace earshot::apps
