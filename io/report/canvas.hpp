#pragma once

#include <filesystem>
#include <string_view>

#include "base/raster.hpp"
#include "io/results/colour_ramp.hpp"

namespace burnscape {

inline constexpr Colour ink{40, 40, 45};

Colour mix(Colour from, Colour to, double share);

/// Something to draw on. Positions are in pixels, with y downward.
class Drawing {
 public:
  virtual ~Drawing() = default;
  /// With round ends.
  virtual void line(Vec2 from, Vec2 to, double thickness, Colour colour) = 0;
  /// `at` is the left end of the baseline, and `height` that of a capital.
  virtual void text(Vec2 at, std::string_view words, double height, Colour colour) = 0;
};

/// A picture of pixels.
class Canvas final : public Drawing {
 public:
  Canvas(int width, int height) : pixels_({0, 0, width, height}) {}

  void fill(Box box, Colour colour);
  void line(Vec2 from, Vec2 to, double thickness, Colour colour) override;
  void text(Vec2 at, std::string_view words, double height, Colour colour) override;
  static double text_width(std::string_view words, double height);

  void save_png(const std::filesystem::path& path) const;
  /// That file's bytes.
  [[nodiscard]] std::string png() const;

 private:
  Raster<Colour> pixels_;
};

}  // namespace burnscape
