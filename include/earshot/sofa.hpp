#pragma once

#include <filesystem>

#include "earshot/hrtf.hpp"
#include "earshot/result.hpp"

namespace earshot {

/// Fits a head for `ClientOptions::hrtf` to the impulse responses in a SOFA file. This takes a
/// second or a few, so keep the result. Link `Earshot::sofa`. Any thread may call it.
///
/// Fails with `Errc::not_found` or `Errc::unreadable`, with `Errc::bad_table` for a file that is
/// damaged or holds something else, or with `Errc::over_limit`. Some damage crashes the SOFA
/// reader, so where the system has `fork`, a short-lived child process tries the file first.
[[nodiscard]] Result<Hrtf> fit_hrtf(const std::filesystem::path& file);

}  // namespace earshot
