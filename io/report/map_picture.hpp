#pragma once

#include <array>
#include "io/report/canvas.hpp"
#include "model/hillshade.hpp"

namespace burnscape {

inline constexpr int full_picture_px = 1100;

struct Legend {
  std::string title;
  std::string caption;
  std::string unit;   ///< Follows each number.
  double factor = 1;  ///< From the values to that unit.
};

/// A field in a colour ramp over hillshade.
class MapPicture {
 public:
  /// A small landscape is enlarged toward `longest_side_px`.
  MapPicture(const Grid& grid, const Hillshade& hillshade, int longest_side_px = full_picture_px);

  /// The map with its title, legend and scale bar, from a value for each pixel of the backdrop. A value of 0
  /// or less leaves the ground uncoloured.
  [[nodiscard]] Canvas draw(const Raster<float>& values, const Legend& legend) const;

  /// Where a position, in cells from the grid's corner, lies on that canvas.
  [[nodiscard]] Vec2 place_of(Vec2 cells) const;

 private:
  void draw_map(Canvas& canvas, const Raster<float>& values, double top_value) const;
  void draw_scale_bar(Canvas& canvas) const;

  double cell_m_;
  Tiling sampling_;
  const Raster<Shade>& shades_;
  int zoom_;
  Box frame_;
};

/// The hillshade alone, a pixel for each of the backdrop's.
Canvas draw_ground(const Hillshade& hillshade);

}  // namespace burnscape
