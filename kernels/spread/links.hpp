#pragma once

#include <cstdint>
#include <span>

#include "kernels/spread/acceleration.hpp"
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

  [[nodiscard]] std::span<const std::uint16_t> links() const { return {shapes, count}; }
  /// Returns a shape's position among the links, or -1. The loop has no branch, so that it vectorises.
  [[nodiscard]] BURNSCAPE_HD int position_of(std::uint16_t shape) const {
    std::uint16_t after = 0;
    for (std::uint16_t link = 0; link < max_links; ++link)
      after += static_cast<std::uint16_t>(
          (static_cast<int>(shapes[link] == shape) & static_cast<int>(link < count)) * (link + 1));
    return after - 1;
  }
  [[nodiscard]] BURNSCAPE_HD bool has(std::uint16_t shape) const { return position_of(shape) >= 0; }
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

/// The time of a link that fire cannot cross in the present weather. No other link takes so long.
inline constexpr std::int32_t blocked = 1 << 30;

/// The functions below read the cells round a link's start as `metric_at(columns, rows)`. MetricsAround is
/// that function for row-major metrics, which must reach `longest_link` cells beyond the start.
struct MetricsAround {
  const TravelTimeMetric* start;
  std::int64_t stride;

  BURNSCAPE_HD const TravelTimeMetric& operator()(int columns, int rows) const {
    return start[rows * stride + columns];
  }
};

/// Returns whether a link squeezes between two cells that stop fire and touch at a corner, as the cells of a
/// diagonal road do. A link passes through a corner only if both its steps are odd, and then at its middle.
template <class StopsAt>
BURNSCAPE_HD auto is_pinched(LinkShape shape, StopsAt stops_at) {
  if ((shape.columns & shape.rows & 1) == 0) return decltype(stops_at(0, 0)){};
  const int column_before = shape.columns / 2;
  const int row_before = shape.rows / 2;
  return stops_at(shape.columns - column_before, row_before) &&
         stops_at(column_before, shape.rows - row_before);
}

/// Returns a link's time in whole ticks, at least 1, or `blocked`. It is the sum, over the cells crossed, of
/// the link's share in the cell times the whole move's time at that cell's rate, and of any lags.
template <class MetricAt>
BURNSCAPE_HD auto link_ticks(LinkShape shape, const LinkPiece* pieces, Acceleration acceleration,
                             MetricAt metric_at) {
  using Real = std::remove_cvref_t<decltype(metric_at(0, 0).a_columns)>;
  const auto columns = static_cast<float>(shape.columns);
  const auto rows = static_cast<float>(shape.rows);
  constexpr auto too_long = static_cast<float>(blocked);
  Real time{};
  Real before{};
  float cells = 0;
  if (acceleration.is_on()) {
    // A front that leaves slow ground behind it has either crossed that ground or turned round it, and is
    // slow in both cases.
    const LinkPiece ahead = pieces[shape.first_piece + 1];
    before = metric_at(-ahead.columns, -ahead.rows).ticks(columns, rows);
    cells = root(columns * columns + rows * rows);
  }
  for (std::uint32_t index = shape.first_piece; index < shape.first_piece + shape.piece_count; ++index) {
    const LinkPiece piece = pieces[index];
    const Real whole = metric_at(piece.columns, piece.rows).ticks(columns, rows);
    time += piece.share * whole;
    if (acceleration.is_on()) time += acceleration.lag(before, whole, cells);
    before = whole;
  }
  const auto pinched =
      is_pinched(shape, [&](int east, int south) { return !metric_at(east, south).carries_fire(); });
  return truncated(time < too_long && !pinched ? at_least(time + 0.5F, 1) : each<Real>(too_long));
}

}  // namespace burnscape
