#pragma once

#include "core/case.hpp"
#include "core/fires.hpp"
#include "core/grid.hpp"

namespace burnscape {

struct IgnitionFeatures {
  std::vector<LitCell> lit;   ///< Numbered by feature, from 0. Only cells on the grid.
  std::int64_t features = 0;  ///< Including those off the grid.
};

/// Reads a CSV of points, or any vector file. A point lights the cell that holds it, a line every cell that
/// it touches, and a polygon the cells whose centres it holds, or, if there are none, those that it touches.
IgnitionFeatures read_ignition_file(const InputFile& file, const Grid& grid);

}  // namespace burnscape
