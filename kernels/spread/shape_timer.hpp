#pragma once

#include <array>
#include <vector>

#include "kernels/spread/links.hpp"

namespace burnscape {

/// A bit for each cell of a link tile, by row.
using RowMasks = std::array<std::uint64_t, link_tile_side>;

/// Times the links of one shape from many cells of a tile at once, to the same bits as `link_time`.
///
/// All pieces of a shape have its direction, so the square root that each needs is the same for every link
/// that crosses a cell. It is taken once for each cell, and a link's time is then a short sum that runs along
/// rows in vectors.
class ShapeTimer {
 public:
  /// `metrics` must cover the tile and `longest_link` cells round it, and outlive this object.
  explicit ShapeTimer(const Raster<TravelTimeMetric>& metrics);

  /// Returns ticks, row-major over the tile. They are valid only for `cells`, and until the next call.
  const float* times(LinkShape shape, const LinkPiece* pieces, const RowMasks& cells);

 private:
  const Raster<TravelTimeMetric>& metrics_;
  std::array<std::vector<float>, 5> terms_;  ///< The metrics' five coefficients, in an array each.
  std::vector<float> crossings_;
  std::vector<float> times_;
};

}  // namespace burnscape
