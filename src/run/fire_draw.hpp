#pragma once

#include "base/stop_condition.hpp"
#include "comm/communicator.hpp"
#include "model/data_mask.hpp"
#include "model/scenarios.hpp"
#include "run/fire_slices.hpp"

namespace burnscape {

/// A FireDraw holds the inputs for placing random fires.
struct FireDraw {
  const LandscapeSource& landscape;
  const DataMask& data_mask;
  /// Returns the ignition density, never negative, over a storage tile. If empty, the density is uniform.
  std::function<Raster<double>(Box tile)> density;
  ZoneMap zones;  ///< This may be empty.
  const ScenarioTable& scenarios;
  std::uint64_t seed = 1;
  std::size_t cache_bytes = 0;
  const StopCondition& stop_condition;
  int threads = 1;
};

/// Returns the most memory that drawing takes on each rank, besides its cache.
std::size_t drawing_bytes_for(std::int64_t fires, int ranks);

/// Draws fires by rejection sampling, collectively. It returns none if almost no burnable cell has any
/// density. Each fire tries cells by density until one can burn. Its attempts depend on the seed, its number
/// and the density but not on the fuel, so a fuel treatment moves only the fires whose cells it has made
/// non-burnable.
FireSlices draw_fires(Communicator& comm, const FireDraw& draw, std::int64_t count);

}  // namespace burnscape
