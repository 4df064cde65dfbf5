#pragma once

#include <cstdint>

#include "kernels/spread/travel_time_metric.hpp"

namespace burnscape {

inline constexpr int longest_link = 24;  ///< In cells, along either axis.
inline constexpr int max_links = 32;

/// Paces and links are built, and fires are swept, in these tiles. A row of one is a 64-bit mask.
inline constexpr int link_tile_side = 64;
inline constexpr std::size_t link_tile_cells = std::size_t{link_tile_side} * link_tile_side;

/// The part of a link that lies in one cell.
struct LinkPiece {
  std::int8_t columns = 0;
  std::int8_t rows = 0;
  float share = 0;
};

/// A straight move between two cell centres, with no centre on the way.
struct LinkShape {
  std::int8_t columns = 0;
  std::int8_t rows = 0;
  std::uint16_t piece_count = 0;
  std::uint32_t first_piece = 0;
};

/// The links that leave a cell.
struct Stencil {
  std::uint16_t count = 0;
  std::uint16_t shapes[max_links]{};
};

struct StencilTables {
  const Stencil* stencils = nullptr;
  const LinkShape* shapes = nullptr;
  const LinkPiece* pieces = nullptr;
};

template <class Tick>
struct Link {
  std::int8_t columns = 0;
  std::int8_t rows = 0;
  Tick ticks = 0;
};

/// A link whose two steps are both odd passes through one corner, at its middle. Two cells that touch there
/// are a wall, as a diagonal road is.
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

/// The time that a link takes, summed over the cells it crosses. `from` points into row-major paces that
/// reach `longest_link` cells beyond it.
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

/// That time in whole ticks; 0 when the link is blocked or takes more than `limit`.
BURNSCAPE_HD std::uint32_t link_ticks(float time, const TravelTimeMetric* from, std::int64_t stride,
                                      LinkShape shape, std::uint32_t limit) {
  const double rounded = static_cast<double>(time) + 0.5;
  if (rounded >= limit + 1.0 || is_pinched(from, stride, shape)) return 0;
  return rounded < 1 ? 1 : static_cast<std::uint32_t>(rounded);
}

}  // namespace burnscape
