#pragma once

#include "base/geometry.hpp"

namespace burnscape {

/// Returns the cell at an index along a space-filling curve, which covers any box by repeatedly halving its
/// longer side. Cells that are close along the curve are close on the map.
inline Cell cell_along_curve(Box box, std::int64_t index) {
  while (box.area() > 1) {
    Box first = box;
    Box second = box;
    if (box.width() >= box.height()) {
      first.east = second.west = box.west + box.width() / 2;
    } else {
      first.south = second.north = box.north + box.height() / 2;
    }
    box = index < first.area() ? first : second;
    if (index >= first.area()) index -= first.area();
  }
  return {box.west, box.north};
}

/// Visits the part of a box that lies in each tile, in an order that suits a small cache.
template <class Visit>
void for_each_tile_along_curve(Box box, Tiling tiling, Visit&& visit) {
  const Box tiles = tiling.tiles_over(box);
  for (std::int64_t index = 0; index < tiles.area(); ++index)
    visit(intersection(tiling.cells_of(cell_along_curve(tiles, index)), box));
}

}  // namespace burnscape
