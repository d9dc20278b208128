#include "performance/song/loudness.hpp"

namespace earshot::song {

int levelling_decibels(const Song& /*song*/) { return 0; }
int safe_decibels(const Song& /*song*/) { return most_levelling; }

}  // namespace earshot::song
