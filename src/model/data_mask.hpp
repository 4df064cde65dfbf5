#pragma once

#include <map>
#include <vector>

#include "model/landscape.hpp"

namespace burnscape {

/// What a storage tile holds.
struct TileFacts {
  bool any_mapped : 1 = false;
  bool all_mapped : 1 = false;
  bool ignited : 1 = false;  ///< Some fire starts in it.
};

/// Which cells have data, so that a map can be written without reading the landscape again.
class DataMask {
 public:
  DataMask() = default;
  explicit DataMask(Box grid) : grid_(grid), tiles_(storage_tiling.tiles_over(grid)) {}

  [[nodiscard]] Box grid() const { return grid_; }
  /// By storage tile.
  [[nodiscard]] Raster<TileFacts>& tiles() { return tiles_; }
  [[nodiscard]] const Raster<TileFacts>& tiles() const { return tiles_; }
  /// Whether a tile that meets a box of cells has data; has a fire's start.
  [[nodiscard]] bool any_mapped(Box cells) const;
  [[nodiscard]] bool any_ignited(Box cells) const;

  /// Keeps the outline within a tile that is partly mapped, for as long as a small allowance lasts.
  void keep_outline(const Raster<LandCell>& tile);
  /// 1 for each cell of a storage tile that has data. Reads only a tile whose outline was not kept.
  [[nodiscard]] Raster<std::uint8_t> mapped(Box tile, const LandscapeSource& landscape) const;

 private:
  Box grid_;
  Raster<TileFacts> tiles_;
  /// By tile: the places, in row-major order, at which data starts or stops.
  std::map<std::int64_t, std::vector<std::uint16_t>> outlines_;
  std::size_t outline_bytes_ = 0;
};

inline constexpr std::size_t max_outline_bytes = 8'000'000;

}  // namespace burnscape
