#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/grid.hpp"

namespace burnscape {

/// A projection as the CF conventions name it, in their appendix F.
struct GridMapping {
  std::string name;
  std::vector<std::pair<std::string, std::vector<double>>> parameters;
};

/// Gives nothing for a grid with no CRS, or with a projection that CF does not know.
std::optional<GridMapping> grid_mapping_of(const Grid& grid);

}  // namespace burnscape
