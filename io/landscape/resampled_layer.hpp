#pragma once

#include "base/tile_cache.hpp"
#include "io/landscape/aligned_band.hpp"
#include "io/landscape/input_band.hpp"

namespace burnscape {

/// A ResampledLayer is a raster of any resolution, extent and CRS, resampled to a grid. It is always read in
/// whole storage tiles, so a value does not depend on the box that was asked for. It is thread-safe.
class ResampledLayer {
 public:
  /// Classes take the nearest pixel, amounts are averaged, and totals are shared out so that their sum is
  /// kept. `pixels` gives the number of the raster's pixels that make up each cell.
  enum class Kind { classes, amounts, totals, pixels };
  static constexpr std::size_t cached_tiles = 16;
  static constexpr std::size_t bytes =
      (cached_tiles + 4) * sizeof(double) * storage_tiling.side * storage_tiling.side;

  /// The file must have one band, or one for each of `periods`.
  ResampledLayer(InputFile file, const Grid& grid, Kind kind, int periods = 1);

  [[nodiscard]] int bands() const { return static_cast<int>(bands_.size()); }
  /// Returns the unit as the file spells it, or "".
  [[nodiscard]] std::string unit() const { return bands_.front().unit(); }
  /// Reads a box within the grid. Bands count from 0, and a file's only band serves for every number.
  Raster<double> read(Box box, int band);

  [[nodiscard]] const InputFile& file() const { return file_; }
  /// Returns the first band's tile that holds a cell. It is NaN where the raster has no data or ends.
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
  std::unique_ptr<AlignedBand> aligned_;  ///< The band that was read last.
  int aligned_band_ = 0;
  std::mutex reading_;
  TileCache<Raster<double>> tiles_;
};

}  // namespace burnscape
