#pragma once

#include <string>

#include "io/report/canvas.hpp"
#include "io/report/display_units.hpp"
#include "model/hillshade.hpp"

namespace burnscape {

inline constexpr int full_picture_px = 1100;

/// The text on a map picture.
struct Legend {
  std::string title;
  std::string caption;
  DisplayUnit unit;
};

/// A MapClass is one entry of a legend of classes.
struct MapClass {
  std::string label;
  Colour colour;
};

/// An Overlay is a set of features that are drawn over a map, in map coordinates. A line of one point is a
/// dot.
struct Overlay {
  std::string label;
  Colour colour;
  std::vector<std::vector<Vec2>> lines;
};

/// MapFurniture is what every map of a case carries beside its values.
struct MapFurniture {
  DisplayUnits units;
  Vec2 north{0, 1};  ///< Geographic north, on the grid's axes.
  std::vector<Overlay> overlays;
};

/// Draws a field in classes over hillshade, with a title, a legend, a scale bar and a north arrow. The
/// hillshade and the furniture must outlive this object.
class MapPicture {
 public:
  /// A small landscape is enlarged by a whole factor, up to `longest_side_px`.
  MapPicture(Grid grid, const Hillshade& hillshade, const MapFurniture& furniture,
             int longest_side_px = full_picture_px);

  /// `values` has one value for each pixel of the hillshade, and 0 leaves the ground uncoloured. `classes`
  /// are in the legend's unit. By default they are chosen for these values.
  [[nodiscard]] Canvas draw(const Raster<float>& values, const Legend& legend,
                            std::vector<ValueClass> classes = {}) const;
  /// The same for named classes, which `numbers` counts from 1.
  [[nodiscard]] Canvas draw(const Raster<std::uint8_t>& numbers, const Legend& legend,
                            const std::vector<MapClass>& classes) const;

  /// Converts a position in cells from the grid's north-west corner to pixels on the canvas of `draw`.
  [[nodiscard]] Vec2 place_of(Vec2 cells) const;
  [[nodiscard]] int cells_per_pixel() const { return sampling_.side; }
  [[nodiscard]] DisplayUnits units() const { return furniture_.units; }

 private:
  void draw_overlays(Canvas& canvas) const;
  void draw_legend(Canvas& canvas, const std::vector<MapClass>& classes) const;
  void draw_scale_bar(Canvas& canvas) const;
  void draw_north_arrow(Canvas& canvas, Vec2 middle) const;

  Grid grid_;
  Tiling sampling_;
  const Raster<Shade>& shades_;
  const MapFurniture& furniture_;
  int zoom_;   ///< The side of a hillshade pixel, in canvas pixels.
  Box frame_;  ///< The map's place on the canvas.
};

/// Returns the hillshade alone, at its own resolution and with no margin.
Canvas draw_ground(const Hillshade& hillshade);

}  // namespace burnscape
