#pragma once

#include "assets/codecs/decoder.hpp"

namespace earshot {

/// For a file whose loop alternates or runs backward: the layout of audio that sounds the same with
/// a forward loop. It is the file up to the loop's end, and then the loop reversed.
[[nodiscard]] Layout with_unrolled_loop(Layout layout);

/// Gives the audio of such a layout, from a decoder of the file.
[[nodiscard]] std::unique_ptr<Decoder> unroll_loop(std::unique_ptr<Decoder> decoder,
                                                   const Layout& layout);

}  // namespace earshot
