#pragma once

#include "base/stop_condition.hpp"
#include "comm/communicator.hpp"
#include "model/data_mask.hpp"
#include "plan/drawn_fires.hpp"

namespace burnscape {

struct FireDraw {
  const LandscapeSource& landscape;
  const DataMask& data_mask;
  /// Over a storage tile; never negative. Empty for an even density.
  std::function<Raster<double>(Box tile)> density;
  ZoneMap zones;  ///< May be empty.
  const ScenarioTable& scenarios;
  std::uint64_t seed = 1;
  std::size_t cache_bytes = 0;
  const StopCondition& stop_condition;
};

/// The most that drawing takes of each rank's memory, beside its cache.
inline constexpr std::size_t drawing_bytes_per_fire = 64;

/// Collective. Every rank gets all the fires, or none if next to no burnable cell has any density.
///
/// Each fire tries cells by their density until it finds one that burns. Its tries depend on the seed, its
/// number and the density, and not on the fuel, so a fuel treatment moves only the fires whose cells no
/// longer burn.
std::vector<DrawnFire> draw_fires(Communicator& comm, const FireDraw& draw, std::int64_t count);

}  // namespace burnscape
