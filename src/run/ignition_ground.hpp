#pragma once

#include "base/stop_condition.hpp"
#include "comm/communicator.hpp"
#include "model/landscape.hpp"
#include "model/scenarios.hpp"

namespace burnscape {

/// IgnitionGround says where the fires of synthetic seasons may start. Any thread may use it.
struct IgnitionGround {
  const LandscapeSource* landscape = nullptr;
  /// These read a storage tile. Without them the density is uniform, and every cell is in `other_zones`.
  std::function<Raster<double>(Box tile)> density;
  std::function<Raster<int>(Box tile)> zones;

  /// Visits each cell of a storage tile that has data and a zone, with that zone, its density and whether it
  /// can burn.
  void for_each_cell_in(Cell tile, const std::function<void(Cell, int, double, bool)>& visit) const;
};

/// A ZonePart is the part of one zone that lies in one storage tile.
struct ZonePart {
  int zone = 0;
  Cell tile;
  std::int32_t cells = 0;
  double density = 0;           ///< The sum over its cells, whatever their fuel.
  double burnable_density = 0;  ///< The sum over those that can burn.
  std::uint64_t digest = 0;     ///< This fingerprints the cells and their densities.
};

/// Collective. Returns all parts, to every rank, with their tiles along a space-filling curve.
std::vector<ZonePart> survey_zones(Communicator& comm, const IgnitionGround& ground, int threads,
                                   const StopCondition& stop);

}  // namespace burnscape
