#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/grid.hpp"

namespace burnscape {

/// A projection's name and parameters in the CF conventions (appendix F), for netCDF readers.
struct GridMapping {
  std::string name;
  std::vector<std::pair<std::string, std::vector<double>>> parameters;
};

/// Returns nothing unless the projection is transverse Mercator, Albers, or Lambert conic or azimuthal.
std::optional<GridMapping> grid_mapping_of(const Grid& grid);

}  // namespace burnscape
