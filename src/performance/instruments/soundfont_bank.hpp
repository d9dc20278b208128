#pragma once

#include "performance/instruments/bank.hpp"

namespace earshot {

[[nodiscard]] const Bank::Impl& system_soundfont();
/// Errors do not name the file.
[[nodiscard]] Result<std::shared_ptr<const Bank::Impl>> open_soundfont(
    const std::filesystem::path& path);

}  // namespace earshot
