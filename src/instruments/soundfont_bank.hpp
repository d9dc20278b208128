#pragma once

#include "instruments/bank.hpp"

namespace earshot {

[[nodiscard]] const Bank::Impl& system_soundfont();
/// Errors give only the cause.
[[nodiscard]] Result<std::shared_ptr<const Bank::Impl>> open_soundfont(
    const std::filesystem::path& path);

}  // namespace earshot
