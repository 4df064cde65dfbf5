#pragma once

#include <string>

#include "io/report/canvas.hpp"
#include "model/hillshade.hpp"

namespace burnscape {

inline constexpr int full_picture_px = 1100;

/// The text on a map picture.
struct Legend {
  std::string title;
  std::string caption;
  std::string unit;   ///< The suffix of each number on the colour bar.
  double factor = 1;  ///< Converts the field's values to that unit.
};

/// A MapClass is one entry of a legend of classes.
struct MapClass {
  std::string label;
  Colour colour;
};

/// Draws a field in a colour ramp over hillshade. The hillshade must outlive this object.
class MapPicture {
 public:
  /// A small landscape is enlarged by a whole factor, up to `longest_side_px`.
  MapPicture(const Grid& grid, const Hillshade& hillshade, int longest_side_px = full_picture_px);

  /// Returns the map with its title, colour bar and scale bar. `values` has one value for each pixel of the
  /// hillshade. A value of 0 or less leaves the ground uncoloured.
  [[nodiscard]] Canvas draw(const Raster<float>& values, const Legend& legend) const;
  /// The same for classes, which `numbers` counts from 1.
  [[nodiscard]] Canvas draw(const Raster<std::uint8_t>& numbers, const Legend& legend,
                            const std::vector<MapClass>& classes) const;

  /// Converts a position in cells from the grid's north-west corner to pixels on the canvas of `draw`.
  [[nodiscard]] Vec2 place_of(Vec2 cells) const;

 private:
  /// Returns all but the legend, for which it leaves `legend_width_px`. `paint(pixel, ground)` gives a
  /// colour.
  template <class Paint>
  [[nodiscard]] Canvas draw_map(const Legend& legend, int legend_width_px, Paint paint) const;
  void draw_scale_bar(Canvas& canvas) const;

  double cell_m_;
  Tiling sampling_;
  const Raster<Shade>& shades_;
  int zoom_;   ///< The side of a hillshade pixel, in canvas pixels.
  Box frame_;  ///< The map's place on the canvas.
};

/// Returns the hillshade alone, at its own resolution and with no margin.
Canvas draw_ground(const Hillshade& hillshade);

}  // namespace burnscape
