#pragma once

#include <ogrsf_frmts.h>

#include "base/observer.hpp"
#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// A LayerOnGrid reads one layer of a vector file in a grid's CRS. A layer that states no CRS is taken to be
/// in that of the landscape's file.
class LayerOnGrid {
 public:
  LayerOnGrid(std::shared_ptr<GDALDataset> dataset, OGRLayer& layer, InputFile file, const Grid& grid);

  /// Restarts the reading, and limits it to the features near a part of the grid.
  void restrict_to(const Grid& part);
  /// Limits the reading to the features that pass an OGR attribute filter.
  void keep_only(const std::string& where);
  /// Returns the next feature, or null at the end. One that the projection cannot reach has no geometry.
  OGRFeatureUniquePtr next();

 private:
  std::shared_ptr<GDALDataset> dataset_;
  OGRLayer* layer_;
  InputFile file_;
  Transformation to_grid_;
  Transformation from_grid_;
  std::shared_ptr<OGRFeatureQuery> filter_;
  bool passes_180_ = false;  ///< The layer is in degrees, and counts some longitudes beyond 180.
};

/// Opens the layer that the case names, or else all layers with geometry, and warns if there are several.
std::vector<LayerOnGrid> layers_on_grid(const InputFile& file, const Grid& grid, Observer& observer);

/// Returns whether a file holds vector layers, and so is no raster.
bool holds_features(const InputFile& file);
/// Returns whether a file's name is that of a CSV table.
bool is_point_table(const InputFile& file);

/// Returns a feature's `name`, or else its `id`, or "".
std::string name_of(const OGRFeature& feature);

/// Returns the cell under a point or, for a point off the grid, a cell just beyond the edge.
Cell cell_under(const Grid& grid, Vec2 point);
/// Returns the cells under a shape's bounding box, as far as one cell beyond the grid.
Box cells_around(const OGRGeometry& shape, const Grid& grid);

/// Coverage says which cells a shape covers: all that it touches, or those whose centres it holds.
enum class Coverage { touched, centres };

/// Returns 1 in the cells of a box that the shapes cover, and 0 elsewhere.
Raster<std::uint8_t> rasterise(std::span<OGRGeometry* const> shapes, const Grid& grid, Box box,
                               Coverage coverage = Coverage::touched);

}  // namespace burnscape
