#pragma once

// Song files as audio. A client plays them wherever it plays a recorded file, with no need of this
// header. Any thread may call these functions.

#include "earshot/audio_info.hpp"
#include "earshot/bank.hpp"
#include "earshot/decoder.hpp"
#include "earshot/song.hpp"

namespace earshot {

/// How long a song's last notes and their reverb may ring after its end.
inline constexpr Time song_tail = std::chrono::seconds{3};

/// Does what `read_audio_info` does, and takes song files too, which it reads whole. A song is
/// described as stereo at 48 kHz, and its length includes `song_tail`. It needs no bank, and is in
/// `Earshot::song`.
[[nodiscard]] Result<AudioInfo> read_sound_info(File& file, std::string_view name);

/// How `open_song_decoder` plays a song.
struct SongDecoding {
  Bank bank{};
  /// If false, the song is not levelled, whatever `PlaybackRules::level_songs` says.
  bool levelled = true;
};

/// Opens a song file for a `DecoderFactory` that chooses each song's bank. A client that is given
/// the result plays it as it plays any song file, at its own rate. Read directly, it is stereo at
/// 48 kHz. Fails with `Errc::bad_audio` if the file is not a song, as `read_song` does if it is
/// damaged, and with `Errc::bad_bank` if the bank cannot be read. It is in `Earshot::client`.
[[nodiscard]] Result<DecodedFile> open_song_decoder(File& file, const SongDecoding& decoding);

}  // namespace earshot
