#pragma once

#include "performance/instruments/bank.hpp"

namespace earshot {

/// The first call reads the font's zones. If there is no such font, the bank has a `problem`.
[[nodiscard]] const Bank::Impl& system_font();
/// `name` is for later errors. The errors of this call do not name the file.
[[nodiscard]] Result<std::shared_ptr<const Bank::Impl>> open_font(std::unique_ptr<File> file,
                                                                  std::string name);

}  // namespace earshot
