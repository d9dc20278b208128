#pragma once

#include <array>

namespace earshot::interpolator {

// A six-tap, fifth-order polynomial interpolator for audio that is oversampled twice.
//
// With z from -0.5 to 0.5 between the middle two taps, the output is the sum over k of z^k times
// row k applied to three mirrored pairs of taps, innermost first. Even rows take each pair's sum;
// odd rows take its later tap minus its earlier one.
//
// The rows were fitted by reweighted least squares to minimise images and nothing else. Images stay
// 109 dB down up to 20 kHz of a 44.1 kHz clip. The oversampler undoes the droop that this leaves.
inline constexpr std::array<std::array<double, 3>, 6> rows{{
    {0.4044630183, 0.0931024116, 0.0024340743},
    {0.2817003090, 0.2170251213, 0.0134497920},
    {-0.1904960857, 0.1606194312, 0.0298964734},
    {-0.1652663069, -0.0007848924, 0.0335387870},
    {0.0382755800, -0.0568461838, 0.0184781434},
    {0.0543155692, -0.0255718512, 0.0042755369},
}};

/// Taps before the sample at or before the position. Three more follow that sample.
inline constexpr int taps_before = 2;

}  // namespace earshot::interpolator
