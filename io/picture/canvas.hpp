#pragma once

#include <filesystem>
#include <string_view>

#include "core/raster.hpp"

namespace burnscape {

struct Colour {
  float red = 255;
  float green = 255;
  float blue = 255;
};

inline constexpr Colour ink{40, 40, 45};

Colour mix(Colour from, Colour to, double share);

/// A picture. Positions are in pixels, with y downward.
class Canvas {
 public:
  Canvas(int width, int height) : pixels_({0, 0, width, height}) {}

  void fill(Box box, Colour colour);
  /// Anti-aliased, with round ends.
  void line(Vec2 from, Vec2 to, double thickness, Colour colour);
  /// `at` is the left end of the baseline, and `height` that of a capital.
  void text(Vec2 at, std::string_view words, double height, Colour colour);
  static double text_width(std::string_view words, double height);

  void save_png(const std::filesystem::path& path) const;

 private:
  Raster<Colour> pixels_;
};

}  // namespace burnscape
