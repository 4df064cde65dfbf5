#pragma once

#include <cstdint>

#include "kernels/spread/travel_time_metric.hpp"

namespace burnscape {

inline constexpr int longest_link = 24;  ///< The greatest reach of a link in cells, along either axis.
inline constexpr int max_links = 32;  ///< The most links that leave a cell, so that they fit a 32-bit mask.

/// Metrics and links are built, and fires swept, in tiles of this side. A row's cells fit a 64-bit mask.
inline constexpr int link_tile_side = 64;
inline constexpr std::size_t link_tile_cells = std::size_t{link_tile_side} * link_tile_side;

/// The part of a link that lies in one cell: that cell's offset from the start, and its share of the length.
struct LinkPiece {
  std::int8_t columns = 0;
  std::int8_t rows = 0;
  float share = 0;
};

/// A link's geometry: a straight move between two cell centres, with no other centre on the way.
struct LinkShape {
  std::int8_t columns = 0;
  std::int8_t rows = 0;
  std::uint16_t piece_count = 0;
  std::uint32_t first_piece = 0;
};

/// The links that leave a cell, as ascending indices into the table of shapes.
struct Stencil {
  std::uint16_t count = 0;
  std::uint16_t shapes[max_links]{};
};

/// A view of the StencilTable, in host or device memory.
struct StencilTables {
  const Stencil* stencils = nullptr;
  const LinkShape* shapes = nullptr;
  const LinkPiece* pieces = nullptr;
};

/// A link as the engine follows it: the step to its target, and its travel time.
template <class Tick>
struct Link {
  std::int8_t columns = 0;
  std::int8_t rows = 0;
  Tick ticks = 0;
};

/// Returns whether a link squeezes between two cells that stop fire and touch at a corner, as the cells of a
/// diagonal road do. A link passes through a corner only if both its steps are odd, and then at its middle.
template <class Stops>
BURNSCAPE_HD bool is_pinched(const TravelTimeMetric* from, std::int64_t stride, LinkShape shape,
                             Stops stops) {
  if ((shape.columns & shape.rows & 1) == 0) return false;
  const int column_before = shape.columns / 2;
  const int row_before = shape.rows / 2;
  return stops(from[row_before * stride + (shape.columns - column_before)]) &&
         stops(from[(shape.rows - row_before) * stride + column_before]);
}
BURNSCAPE_HD bool is_pinched(const TravelTimeMetric* from, std::int64_t stride, LinkShape shape) {
  return is_pinched(from, stride, shape,
                    [](const TravelTimeMetric& metric) { return !metric.carries_fire(); });
}

/// Returns a link's time in ticks: the sum over the cells crossed of its share times the whole move's time at
/// that cell's rate. `from` points into row-major metrics that reach `longest_link` cells beyond it.
BURNSCAPE_HD float link_time(const TravelTimeMetric* from, std::int64_t stride, LinkShape shape,
                             const LinkPiece* pieces) {
  const auto columns = static_cast<float>(shape.columns);
  const auto rows = static_cast<float>(shape.rows);
  float ticks = 0;
  for (std::uint32_t index = shape.first_piece; index < shape.first_piece + shape.piece_count; ++index) {
    const LinkPiece piece = pieces[index];
    ticks += piece.share * from[piece.rows * stride + piece.columns].ticks(columns, rows);
  }
  return ticks;
}

/// Rounds a `link_time` to whole ticks, at least 1. Returns 0 if it is blocked or longer than `limit`.
BURNSCAPE_HD std::uint32_t link_ticks(float time, const TravelTimeMetric* from, std::int64_t stride,
                                      LinkShape shape, std::uint32_t limit) {
  const double rounded = static_cast<double>(time) + 0.5;
  if (rounded >= limit + 1.0 || is_pinched(from, stride, shape)) return 0;
  return rounded < 1 ? 1 : static_cast<std::uint32_t>(rounded);
}

}  // namespace burnscape
