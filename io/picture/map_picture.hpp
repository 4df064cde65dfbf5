#pragma once

#include "core/landscape.hpp"
#include "io/picture/canvas.hpp"

namespace burnscape {

struct Legend {
  std::string title;
  std::string caption;
  std::string unit;   ///< Follows each number.
  double factor = 1;  ///< From the values to that unit.
};

/// A field in a colour ramp over hillshade. Cells are added in any order and averaged into about a
/// megapixel, so its memory does not grow with the landscape.
class MapPicture {
 public:
  explicit MapPicture(const Grid& grid);

  /// A value of 0 leaves the ground uncoloured.
  void add(Cell cell, const LandCell& land, float value);

  /// The map with its title, legend and scale bar.
  [[nodiscard]] Canvas draw(const Legend& legend) const;

  /// Where a position, in cells from the grid's corner, lies on that canvas.
  [[nodiscard]] Vec2 place_of(Vec2 cells) const;

 private:
  struct Sample {
    float cells = 0;
    float value = 0;
    float light = 0;
    float water = 0;
  };

  void draw_map(Canvas& canvas, double top_value) const;
  void draw_scale_bar(Canvas& canvas) const;

  double cell_m_;
  Tiling sampling_;
  Raster<Sample> samples_;
  int zoom_;
  Box frame_;
};

}  // namespace burnscape
