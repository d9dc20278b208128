#pragma once

#include <string>
#include <vector>

#include "earshot/files.hpp"

namespace earshot::apps {

/// A number that only someone who has the song's file can know.
[[nodiscard]] Result<std::uint64_t> song_fingerprint(const Mounts& mounts, const std::string& name);

/// Performing a song sends its notes to the server. So a server may order only a song that the
/// player has offered, or one of which the server shows that it has the same file.
[[nodiscard]] Result<void> check_offered(const Mounts& mounts, const std::string& song,
                                         const std::vector<std::string>& offered,
                                         std::uint64_t servers_fingerprint);

}  // namespace earshot::apps
