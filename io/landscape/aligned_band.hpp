#pragma once

#include "io/landscape/raster_frame.hpp"

namespace burnscape {

/// One band of a raster, as GDAL resamples it to a grid: in doubles, with NaN where it has no data or does
/// not reach.
class AlignedBand {
 public:
  /// The raster must outlive this. `method` is one of gdalwarp's.
  AlignedBand(GDALDataset& raster, const RasterFrame& frame, int band, const Grid& grid, const char* method,
              const InputFile& file);

  [[nodiscard]] GDALRasterBand& band() const { return *warped_->GetRasterBand(1); }

 private:
  GDALDatasetUniquePtr single_;
  GDALDatasetUniquePtr warped_;
};

}  // namespace burnscape
