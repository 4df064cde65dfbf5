#pragma once

#include <ogrsf_frmts.h>

#include "base/observer.hpp"
#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// One layer of a vector file, read in a grid's CRS. One that states no CRS is taken to be in that of the
/// landscape's file.
class LayerOnGrid {
 public:
  LayerOnGrid(std::shared_ptr<GDALDataset> dataset, OGRLayer& layer, InputFile file, const Grid& grid);

  /// From now on reads only the features near some ground, from the first.
  void restrict_to(const Grid& part);
  /// Null at the end. A feature that the grid's projection cannot reach has no geometry.
  OGRFeatureUniquePtr next();

 private:
  std::shared_ptr<GDALDataset> dataset_;
  OGRLayer* layer_;
  InputFile file_;
  Transformation to_grid_;
  Transformation from_grid_;
  bool passes_180_ = false;  ///< The layer is in degrees, and counts some longitudes beyond 180.
};

/// Opens the layer that the case names or, with a warning if they are several, all that have geometry.
std::vector<LayerOnGrid> layers_on_grid(const InputFile& file, const Grid& grid, Observer& observer);

/// 1 in the cells of a box that the shapes touch.
Raster<std::uint8_t> rasterise(std::span<OGRGeometry* const> shapes, const Grid& grid, Box box);

}  // namespace burnscape
