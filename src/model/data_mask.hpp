#pragma once

#include <map>
#include <vector>

#include "model/landscape.hpp"

namespace burnscape {

/// TileFacts say whether a storage tile has data in any or all of its cells.
struct TileFacts {
  bool any_mapped : 1 = false;
  bool all_mapped : 1 = false;
  bool ignited : 1 = false;  ///< Some fire starts in it.
};

/// A DataMask records which cells have data, so that a map can be written without reading the landscape
/// again.
class DataMask {
 public:
  DataMask() = default;
  explicit DataMask(Box grid) : grid_(grid), tiles_(storage_tiling.tiles_over(grid)) {}

  [[nodiscard]] Box grid() const { return grid_; }
  /// Returns a raster with one value for each storage tile.
  [[nodiscard]] Raster<TileFacts>& tiles() { return tiles_; }
  [[nodiscard]] const Raster<TileFacts>& tiles() const { return tiles_; }
  /// These return whether any tile that meets a box of cells has data, or has an ignition.
  [[nodiscard]] bool any_mapped(Box cells) const;
  [[nodiscard]] bool any_ignited(Box cells) const;

  /// Stores the mask of a partly mapped tile as run lengths, until they take `max_outline_bytes` in all.
  void keep_outline(const Raster<LandCell>& tile);
  /// Returns 1 for each cell of a storage tile that has data. It reads the landscape only if the mask was not
  /// stored.
  [[nodiscard]] Raster<std::uint8_t> mapped(Box tile, const LandscapeSource& landscape) const;

 private:
  Box grid_;
  Raster<TileFacts> tiles_;
  /// For each partly mapped tile, the row-major indices at which data starts or stops.
  std::map<std::int64_t, std::vector<std::uint16_t>> outlines_;
  std::size_t outline_bytes_ = 0;
};

inline constexpr std::size_t max_outline_bytes = 8'000'000;

}  // namespace burnscape
