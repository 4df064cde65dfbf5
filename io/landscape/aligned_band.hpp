#pragma once

#include <functional>

#include "io/landscape/raster_frame.hpp"

namespace burnscape {

/// A raster's values as GDAL resamples them to a grid, with NaN where they have a void or do not reach.
class AlignedBand {
 public:
  /// Reads a box of the raster's own pixels, with NaN in the voids, which then take no part in any mean.
  using Pixels = std::function<Raster<double>(Box)>;

  /// `method` is one of gdalwarp's.
  AlignedBand(Pixels pixels, const RasterFrame& frame, const Grid& grid, const char* method, InputFile file);
  ~AlignedBand();
  AlignedBand(const AlignedBand&) = delete;
  AlignedBand& operator=(const AlignedBand&) = delete;

  [[nodiscard]] Raster<double> read(Box box) const;

 private:
  class Source;

  InputFile file_;
  std::unique_ptr<Source> source_;
  GDALDatasetUniquePtr warped_;
};

}  // namespace burnscape
