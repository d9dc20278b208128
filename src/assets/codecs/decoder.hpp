#pragma once

#include <memory>

#include "assets/codecs/file_cursor.hpp"
#include "earshot/decoder.hpp"

namespace earshot {

using OpenedDecoder = Result<std::unique_ptr<Decoder>>;

// The cursor must outlive the decoder. Errors do not name the file.
[[nodiscard]] OpenedDecoder open_wav_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_adpcm_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_mpeg_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_vorbis_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_opus_decoder(FileCursor& cursor, const Layout& layout);
[[nodiscard]] OpenedDecoder open_flac_decoder(FileCursor& cursor, const Layout& layout);

}  // namespace earshot
