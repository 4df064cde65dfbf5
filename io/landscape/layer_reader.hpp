#pragma once

#include "core/raster.hpp"
#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// One layer of a landscape: a raster band, or a constant.
class LayerReader {
 public:
  /// `band` is null for a constant.
  LayerReader(Layer layer, LayerSettings settings, GDALRasterBand* band);

  [[nodiscard]] const InputFile& file() const { return settings_.file; }

  /// The stored numbers over a box within the grid. GDAL lets only one thread at a time do this.
  [[nodiscard]] Raster<double> read_stored(Box box) const;

  /// Whether the file is known to store nothing over a box, as a mosaic does between its pieces. One thread
  /// at a time.
  [[nodiscard]] bool is_void(Box box) const;
  /// The blocks that GDAL must cache to read a row of storage tiles without decoding any twice.
  [[nodiscard]] std::size_t strip_bytes() const;

  /// Turns stored numbers into metres, percent, kg/m3, rise over run or degrees clockwise, and missing ones
  /// into NaN. Refuses a value that the layer cannot have.
  void decode(Raster<double>& values) const;

 private:
  [[nodiscard]] bool is_missing(double stored) const;
  [[nodiscard]] double in_standard_unit(double stored) const;
  [[noreturn]] void reject(double stored, Cell cell) const;

  Layer layer_;
  LayerSettings settings_;
  GDALRasterBand* band_;
  std::optional<double> no_data_;
  double band_scale_ = 1;
  double band_offset_ = 0;
};

/// The unit of a band of a stacked landscape: by its code in an LCP, and otherwise LANDFIRE's.
LayerUnit stacked_unit(Layer layer, GDALRasterBand& band, const InputFile& file);

}  // namespace burnscape
