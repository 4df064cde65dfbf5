#pragma once

#include "base/tile_cache.hpp"
#include "io/landscape/aligned_band.hpp"
#include "io/landscape/input_band.hpp"

namespace burnscape {

/// A raster of any resolution, extent and CRS, as GDAL resamples it to a grid. It is read in the grid's
/// storage tiles, so a value does not depend on who asks. Safe to share between threads.
class ResampledLayer {
 public:
  enum class Kind { classes, amounts };
  static constexpr std::size_t cached_tiles = 16;
  static constexpr std::size_t bytes =
      (cached_tiles + 4) * sizeof(double) * storage_tiling.side * storage_tiling.side;

  /// It has one band or, if that is not 1, `periods` of them.
  ResampledLayer(InputFile file, const Grid& grid, Kind kind, int periods = 1);

  [[nodiscard]] int bands() const { return static_cast<int>(bands_.size()); }
  /// The unit as the file spells it. It may be empty.
  [[nodiscard]] std::string unit() const { return bands_.front().unit(); }
  /// Over a box within the grid. Bands count from 0, and a single one stands for all.
  Raster<double> read(Box box, int band);

  [[nodiscard]] const InputFile& file() const { return file_; }
  /// NaN where the raster has no data, or does not reach.
  std::shared_ptr<const Raster<double>> tile_around(Cell cell) {
    return tiles_.get(storage_tiling.tile_of(cell));
  }

 private:
  Raster<double> build(Cell tile, int band);

  InputFile file_;
  std::vector<InputBand> bands_;
  RasterFrame frame_;
  Grid grid_;
  Kind kind_;
  std::unique_ptr<AlignedBand> aligned_;  ///< The last that was read.
  int aligned_band_ = 0;
  std::mutex reading_;
  TileCache<Raster<double>> tiles_;
};

}  // namespace burnscape
