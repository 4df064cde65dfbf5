#pragma once

#include <algorithm>

#include "model/landscape.hpp"

namespace burnscape {

/// CanopyRanges hold a landscape's largest canopy values, which reveal a layer that is in the wrong unit.
struct CanopyRanges {
  Canopy largest;
  std::int64_t cells_with_base = 0;  ///< Cells with a height and a base, other than LANDFIRE's 10 m.
  std::int64_t inverted_cells = 0;   ///< Those of them whose base is above their top.

  void add(const Canopy& canopy) {
    raise_to(canopy);
    // LANDFIRE gives hardwoods a base of 10 m, however short they are, so that they never crown.
    if (canopy.height_m <= 0 || canopy.base_height_m <= 0 || canopy.base_height_m == 10) return;
    ++cells_with_base;
    inverted_cells += canopy.base_height_m > canopy.height_m ? 1 : 0;
  }

  void add(const CanopyRanges& other) {
    raise_to(other.largest);
    cells_with_base += other.cells_with_base;
    inverted_cells += other.inverted_cells;
  }

 private:
  void raise_to(const Canopy& canopy) {
    largest = {std::max(largest.cover, canopy.cover), std::max(largest.height_m, canopy.height_m),
               std::max(largest.base_height_m, canopy.base_height_m),
               std::max(largest.bulk_density_kg_m3, canopy.bulk_density_kg_m3)};
  }
};

}  // namespace burnscape
