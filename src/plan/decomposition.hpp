#pragma once

#include <vector>

#include <algorithm>
#include <span>
#include "base/curve.hpp"
#include "base/grid.hpp"

namespace burnscape {

/// Ignitions farther apart than this, in cells, seldom share ground, and would only stretch a window.
inline constexpr int widest_batch = 256;

/// Fires of many scenarios burn in blocks of about this size, a scenario at a time, so that links are used
/// while they are in the cache.
inline constexpr Tiling scenario_blocks{1024};

/// Halves a set of fires across its longer side, at a whole number of clusters, until a part is small and
/// compact, and hands the parts to `take` in order. Who is in which does not depend on the order that they
/// came in.
template <class Fire, class Take>
void split_into_batches(std::span<Fire> fires, std::size_t batch_size, Take take) {
  std::vector<std::span<Fire>> parts;
  if (!fires.empty()) parts.push_back(fires);
  while (!parts.empty()) {
    const std::span<Fire> part = parts.back();
    parts.pop_back();
    Box extent;
    for (const Fire& fire : part) extent = hull(extent, Box::of(fire.origin()));
    const bool one_batch = part.size() <= batch_size;
    if (one_batch && std::max(extent.width(), extent.height()) <= widest_batch) {
      take(part);
      continue;
    }
    const std::size_t half = one_batch ? part.size() / 2 : (part.size() / batch_size + 1) / 2 * batch_size;
    const bool wide = extent.width() >= extent.height();
    std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const Fire& one) {
                               return std::pair(wide ? one.origin().column : one.origin().row, one.number);
                             });
    parts.push_back(part.subspan(half));
    parts.push_back(part.first(half));
  }
}

/// One of `parts` consecutive, nearly equal shares of `count` things.
Range share_of(std::int64_t count, int part, int parts);

/// Who owns each storage tile. Tiles are dealt in turn, which evens out empty regions such as seas.
class TileOwners {
 public:
  TileOwners(Box grid, int ranks) : grid_(grid), tiles_(storage_tiling.tiles_over(grid)), ranks_(ranks) {}

  /// The most tiles that any rank owns.
  [[nodiscard]] std::int64_t rounds() const { return (tiles_.area() + ranks_ - 1) / ranks_; }
  /// The cells of the tile that a rank was dealt in a turn; empty when the tiles had run out.
  [[nodiscard]] Box tile(int rank, std::int64_t round) const;

 private:
  Box grid_;
  Box tiles_;
  int ranks_;
};

/// Each rank's first row of a wind mesh, and then the number of rows.
std::vector<int> split_rows(int rows, int ranks);

}  // namespace burnscape
