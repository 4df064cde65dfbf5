#pragma once

#include <functional>

#include "base/tile_cache.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// A Stake is how much of one value stands in a cell, and which of the value's responses it has.
struct Stake {
  double amount = 0;
  int response = 0;
};

/// A ValueLayer is one value, laid on the working grid.
struct ValueLayer {
  std::string name;
  /// For each response and each class of flame length, the weight times the percent change.
  std::vector<std::vector<double>> changes;
  std::function<Raster<Stake>(Box)> stakes;  ///< Reads a box within the grid, on any thread.
  int reach = -1;                            ///< An index into `Exposure::reaches`, or -1 for no reach.
};

/// DistrictCells say which districts hold each cell of a box. Districts may overlap, so a cell has the number
/// of a piece, and a piece has a list of districts. Piece 0 is in none.
struct DistrictCells {
  Raster<std::uint32_t> pieces;
  std::vector<std::vector<int>> districts_of{1};
};

/// An Exposure is all that stands in the way of a case's fires, apart from its assets.
struct Exposure {
  const LandscapeSource* landscape = nullptr;
  int classes = 0;  ///< The number of classes of flame length.
  std::vector<ValueLayer> values;
  std::vector<double> reaches;  ///< The distinct reaches of the values, in cells.
  /// Changes are summed as whole multiples of this power of two, so that their order does not matter.
  double unit = 1;
  std::function<DistrictCells(Box)> districts;  ///< Empty if there are none.

  /// Returns the longest reach, in whole cells.
  [[nodiscard]] int margin() const;
  /// Returns for each cell a digest of how its values answer to fire, which is 0 where there is no value.
  [[nodiscard]] Raster<std::uint64_t> signatures(Box box, std::span<const double> breaks_m) const;
};

/// Returns the greatest whole number of columns that lies within a reach, so many rows from its centre.
inline int columns_within(double reach, int rows) {
  return static_cast<int>(std::sqrt(std::max(0.0, reach * reach - rows * rows)) + 1e-6);
}

/// A ReachedSite is a cell that cannot burn, and holds values of one reach.
struct ReachedSite {
  Cell cell;
  int reach = 0;
  std::uint32_t changes = 0;  ///< Where its changes begin in `ExposureTile::changes`.
};

/// An ExposureTile is one storage tile of an Exposure, in the form that engines read for each burned cell.
struct ExposureTile {
  /// Runs of `classes + 1` numbers, in units of `Exposure::unit`: 0, for a fire that does not come, and then
  /// the summed change under each class. The first run is all zeros.
  std::vector<std::int64_t> changes;
  Raster<std::uint32_t> first_change;  ///< Where each cell's run begins.
  /// For each reach, the sites that a fire in this tile can affect, in row-major order.
  std::vector<std::vector<ReachedSite>> sites;
  Raster<std::uint8_t> is_near_site;  ///< 1 within the longest reach of a site. It is empty without sites.
  DistrictCells districts;

  ExposureTile(const Exposure& exposure, Cell tile);
  /// Returns the most that a tile can take.
  static std::size_t bytes_for(const Exposure& exposure);

 private:
  std::uint32_t add_run(int classes);
  void mark_near_sites(Box box, int margin);
};

/// ExposureTiles is the cache of those tiles that all threads share.
class ExposureTiles : public TileCache<ExposureTile> {
 public:
  ExposureTiles(const Exposure& source, std::size_t tiles)
      : TileCache(tiles, [&source](Cell tile, int /*layer*/) { return ExposureTile(source, tile); }),
        exposure(source) {}

  const Exposure& exposure;
};

}  // namespace burnscape
