#pragma once

#include "io/landscape/aligned_band.hpp"
#include "io/landscape/band_units.hpp"

namespace burnscape {

/// A LayerReader reads one layer of a landscape on a grid. The layer is a band, resampled if need be, or a
/// constant.
class LayerReader {
 public:
  LayerReader(Layer layer, const LayerSettings& constant);
  /// The band must lie on the working grid.
  LayerReader(Layer layer, InputBand band, BandUnit unit);
  LayerReader(Layer layer, InputBand band, BandUnit unit, const RasterFrame& frame, const Grid& grid);
  LayerReader(const LayerReader&) = delete;
  LayerReader& operator=(const LayerReader&) = delete;

  [[nodiscard]] const InputFile& file() const { return file_; }
  /// Returns the layer's band, or null for a constant.
  [[nodiscard]] const InputBand* band() const { return band_ ? &*band_ : nullptr; }
  [[nodiscard]] const BandUnit& unit() const { return unit_; }
  /// Returns the name of the gdalwarp method that resamples the band, or null if it is not resampled.
  [[nodiscard]] const char* resampling() const { return resampling_; }
  /// Returns where the layer comes from: "elevation: land.tif, band 1 (US_ELEV2020), in m".
  [[nodiscard]] std::string description() const;

  /// Returns the stored numbers over a box within the grid, with NaN in the voids. It is not thread-safe.
  [[nodiscard]] Raster<double> read_stored(Box box) const;

  /// Returns whether the file is known to store nothing over a box. It is not thread-safe.
  [[nodiscard]] bool is_void(Box box) const { return band_ && !aligned_ && band_->is_void(box); }
  /// Returns the bytes that GDAL must cache to read a row of storage tiles without decoding a block twice.
  [[nodiscard]] std::size_t strip_bytes() const;

  /// Turns stored numbers into metres, percent, kg/m3, rise over run or degrees clockwise, and missing ones
  /// into NaN. Throws InputError for a value that the layer cannot have.
  void decode(Raster<double>& values) const;

 private:
  [[nodiscard]] Raster<double> read_pixels(Box pixels) const;
  [[nodiscard]] double in_standard_unit(double stored) const;
  [[nodiscard]] bool is_possible(double value) const;
  /// Decodes in vectors, as is much faster. It changes nothing and returns false if any value is beyond the
  /// limits.
  bool scale_if_all_possible(std::span<double> values) const;
  [[noreturn]] void reject(double stored, Cell cell) const;

  Layer layer_;
  InputFile file_;
  double constant_ = 0;
  std::optional<InputBand> band_;
  BandUnit unit_;
  const char* resampling_ = nullptr;
  std::unique_ptr<AlignedBand> aligned_;
};

}  // namespace burnscape
