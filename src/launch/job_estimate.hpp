#pragma once

#include <nlohmann/json.hpp>

#include "plan/cost_model.hpp"

namespace burnscape {

/// A JobEstimate is what `check --describe` tells the service. Its members' names are stored as JSON keys.
struct JobEstimate {
  int format_version = 1;
  JobSize size;
  int passes = 1;
  double busy_share = 1;  ///< The fraction of the pilot run's wall time in which it had a core.
  std::size_t least_memory_bytes = 0;
  int columns = 0;
  int rows = 0;
  int cells_per_pixel = 1;  ///< The scale of ground.png.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, west, north, east, south)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WriteCost, fields, pack_s_per_cell)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobSize, cells, read_s, wind_patches, widest_patch, wind_s, fires,
                                   cells_per_fire, sweep_s, slowest_cluster_s, link_s_per_cell, link_sets,
                                   unshared_link_s, write)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobEstimate, format_version, size, passes, busy_share, least_memory_bytes,
                                   columns, rows, cells_per_pixel)

}  // namespace burnscape
