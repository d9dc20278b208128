#pragma once

#include <array>

#include "mixer/kernels/kernels.hpp"

namespace earshot {

/// The mixer always works in blocks of this many frames, whatever the host asks for.
inline constexpr int block_frames = 256;

/// Two channels that kernels can run over the end of, aligned for the widest vector.
template <int Frames>
struct StereoBuffer {
  alignas(64) std::array<float, Frames + kernel_overrun> left{};
  alignas(64) std::array<float, Frames + kernel_overrun> right{};

  [[nodiscard]] StereoSpan span() { return {left.data(), right.data()}; }
};

}  // namespace earshot
