#pragma once

#include "earshot/decoder.hpp"

namespace earshot {

/// A decoder factory for `ClientOptions::other_formats`. It opens a tracker module, such as a MOD,
/// S3M, XM or IT file, as stereo at 48 kHz. As a loop, the module goes back to its own restart
/// position. Fails with `Errc::bad_audio` if libopenmpt cannot read the file, and with
/// `Errc::over_limit` if it is over 256 MB. Link `Earshot::openmpt`. Any thread may call it.
[[nodiscard]] Result<DecodedFile> open_with_openmpt(std::unique_ptr<File> file);

}  // namespace earshot
