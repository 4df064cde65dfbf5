#pragma once

#include <array>
#include <cmath>

namespace burnscape {

/// An sRGB colour, with channels from 0 to 255.
struct Colour {
  float red = 255;
  float green = 255;
  float blue = 255;

  /// Returns the colour as 0xRRGGBB.
  [[nodiscard]] long packed() const {
    return std::lrint(red) << 16 | std::lrint(green) << 8 | std::lrint(blue);
  }
};

/// The maps' colours, from low to high. Lightness falls steadily, for greyscale and colour-blind readers.
inline constexpr std::array<Colour, 6> ramp_colours{
    {{255, 244, 170}, {253, 196, 78}, {244, 125, 40}, {208, 52, 48}, {134, 22, 84}, {52, 12, 74}}};

}  // namespace burnscape
