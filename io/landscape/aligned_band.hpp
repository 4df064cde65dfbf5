#pragma once

#include <functional>

#include "io/landscape/raster_frame.hpp"

namespace burnscape {

/// An AlignedBand is a raster that GDAL resamples to a grid. It is NaN in voids and beyond the raster.
class AlignedBand {
 public:
  /// A Pixels function reads a box of the raster's own pixels. Voids are NaN, and enter no mean.
  using Pixels = std::function<Raster<double>(Box)>;

  /// `method` is a resampling method of gdalwarp, such as "near" or "average".
  AlignedBand(Pixels pixels, const RasterFrame& frame, const Grid& grid, const char* method, InputFile file);
  ~AlignedBand();

  [[nodiscard]] Raster<double> read(Box box) const;

 private:
  class Source;

  InputFile file_;
  std::unique_ptr<Source> source_;
  GDALDatasetUniquePtr warped_;
};

}  // namespace burnscape
