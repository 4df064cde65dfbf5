#pragma once

#include <vector>

#include "core/curve.hpp"
#include "core/grid.hpp"

namespace burnscape {

/// Ignitions farther apart than this, in cells, seldom share ground, and would only stretch a window.
inline constexpr int widest_cluster = 256;

/// One of `parts` consecutive, nearly equal shares of `count` things.
Range share_of(std::int64_t count, int part, int parts);

/// Who owns each storage tile. Tiles are dealt in turn, which evens out empty regions such as seas.
class TileOwners {
 public:
  TileOwners(Box grid, int ranks) : grid_(grid), tiles_(storage_tiling.tiles_over(grid)), ranks_(ranks) {}

  /// The most tiles that any rank owns.
  [[nodiscard]] std::int64_t turns() const { return (tiles_.area() + ranks_ - 1) / ranks_; }
  /// The cells of the tile that a rank was dealt in a turn; empty when the tiles had run out.
  [[nodiscard]] Box tile(int rank, std::int64_t turn) const;

 private:
  Box grid_;
  Box tiles_;
  int ranks_;
};

/// Each rank's first row of a wind mesh, and then the number of rows.
std::vector<int> split_rows(int rows, int ranks);

}  // namespace burnscape
