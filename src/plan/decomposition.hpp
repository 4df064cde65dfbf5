#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/curve.hpp"
#include "base/grid.hpp"

namespace burnscape {

/// Ignitions farther apart than this many cells seldom share ground, and would only stretch a window.
inline constexpr int max_batch_span = 256;

/// Fires burn a block of about this size at a time, scenario by scenario, so that links stay in the cache.
inline constexpr Tiling scenario_blocks{1024};

/// Groups fires into batches by recursive bisection: cuts the set across its longer side, at a whole number
/// of batches, until each part is small and compact, and passes the parts to `take` in order. The grouping
/// does not depend on the order of `fires`.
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
    if (one_batch && std::max(extent.width(), extent.height()) <= max_batch_span) {
      take(part);
      continue;
    }
    const std::size_t half = one_batch ? part.size() / 2 : (part.size() / batch_size + 1) / 2 * batch_size;
    const bool wide = extent.width() >= extent.height();
    const auto place = [&](const Fire& one) {
      return std::pair(wide ? one.origin().column : one.origin().row, one.number);
    };
    std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(half), {}, place);
    parts.push_back(part.subspan(half));
    parts.push_back(part.first(half));
  }
}

/// Splits `count` items into `parts` consecutive, nearly equal ranges, and returns the range `part`.
inline Range share_of(std::int64_t count, int part, int parts) {
  const auto start = [&](std::int64_t at) { return count / parts * at + std::min(at, count % parts); };
  return {start(part), start(part + 1)};
}

/// TileOwners assigns storage tiles to ranks round-robin, which evens out empty regions such as seas.
class TileOwners {
 public:
  TileOwners(Box grid, int ranks) : grid_(grid), tiles_(storage_tiling.tiles_over(grid)), ranks_(ranks) {}

  /// Returns the number of rounds. In each, a rank gets one tile.
  [[nodiscard]] std::int64_t rounds() const { return (tiles_.area() + ranks_ - 1) / ranks_; }
  /// Returns the cells of a rank's tile in a round, or an empty box if the tiles have run out.
  [[nodiscard]] Box tile(int rank, std::int64_t round) const {
    const std::int64_t index = round * ranks_ + rank;
    if (index >= tiles_.area()) return {};
    return intersection(storage_tiling.cells_of(tiles_.cell_at(index)), grid_);
  }
  /// Returns where a tile's value lies after each rank has contributed `rounds()` values to an all-gather.
  [[nodiscard]] std::int64_t gathered_at(std::int64_t tile) const {
    return tile % ranks_ * rounds() + tile / ranks_;
  }

 private:
  Box grid_;
  Box tiles_;
  int ranks_;
};

/// Returns each rank's first row of a wind mesh, followed by the number of rows.
inline std::vector<int> split_rows(int rows, int ranks) {
  std::vector<int> starts{0};
  for (int rank = 0; rank < ranks; ++rank)
    starts.push_back(static_cast<int>(share_of(rows, rank, ranks).end));
  return starts;
}

}  // namespace burnscape
