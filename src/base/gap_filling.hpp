#pragma once

#include <utility>

#include "base/raster.hpp"

namespace burnscape {

/// Fills a raster's gaps from their edges inward, a ring at a time, and returns the cells that it filled.
/// `mean_over(box)` must return the mean of the known values in a box.
template <class Value, class IsKnown, class MeanOver>
std::vector<Cell> fill_gaps(Raster<Value>& raster, IsKnown is_known, MeanOver mean_over) {
  Raster<std::uint8_t> queued =
      tabulate(raster.box(), [&](Cell cell) -> std::uint8_t { return is_known(raster[cell]) ? 1 : 0; });
  const auto around = [&](Cell cell) { return intersection(Box::of(cell).grown(1), raster.box()); };
  std::vector<Cell> gaps;
  const auto queue_neighbours = [&](Cell known) {
    for_each_cell(around(known), [&](Cell cell) {
      if (std::exchange(queued[cell], 1) == 0) gaps.push_back(cell);
    });
  };
  for_each_cell(raster.box(), [&](Cell cell) {
    if (is_known(raster[cell])) queue_neighbours(cell);
  });
  for (std::size_t ring = 0; ring < gaps.size();) {
    std::vector<Value> filled;
    for (const Cell gap : std::span(gaps).subspan(ring)) filled.push_back(mean_over(around(gap)));
    for (const Value& value : filled) {
      const Cell gap = gaps[ring++];
      raster[gap] = value;
      queue_neighbours(gap);
    }
  }
  return gaps;
}

}  // namespace burnscape
