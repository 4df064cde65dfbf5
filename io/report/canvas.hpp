#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/raster.hpp"
#include "model/map_classes.hpp"

namespace burnscape {

/// The near-black of text and outlines.
inline constexpr Colour ink{40, 40, 45};

/// Returns the width in pixels of UTF-8 text in the embedded font, DejaVu Sans.
double text_width(const std::string& words, double size_px);

/// A surface for lines and text: a PNG or an SVG. Positions are in pixels, with y downward.
class Drawing {
 public:
  virtual ~Drawing() = default;
  /// Draws a polyline with round ends and joins. A single point gives a dot.
  virtual void line(const std::vector<Vec2>& points, double thickness, Colour colour) = 0;
  /// Writes UTF-8 text in `ink`. `at` is the left end of the baseline.
  virtual void text(Vec2 at, const std::string& words, double size_px) = 0;
};

/// An RGB image, which starts white. Cairo draws its lines and text.
class Canvas final : public Drawing {
 public:
  Canvas(int width, int height) : pixels_({0, 0, width, height}, 0xffffff) {}

  void fill(Box box, Colour colour);
  /// Halves the brightness of the pixels in a box.
  void darken(Box box);
  void line(const std::vector<Vec2>& points, double thickness, Colour colour) override {
    lines({points}, thickness, colour, pixels_.box());
  }
  /// Draws the parts of some lines that lie within a box.
  void lines(const std::vector<std::vector<Vec2>>& all, double thickness, Colour colour, Box within);
  void text(Vec2 at, const std::string& words, double size_px) override;

  void save_png(const std::filesystem::path& path) const;
  /// Returns the bytes of the image as a PNG file. It is not thread-safe.
  [[nodiscard]] std::string png() const;

 private:
  Raster<std::uint32_t> pixels_;  ///< Each is 0xRRGGBB, which is Cairo's RGB24.
};

}  // namespace burnscape
