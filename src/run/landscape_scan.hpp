#pragma once

#include <map>

#include "base/observer.hpp"
#include "base/stop_condition.hpp"
#include "comm/communicator.hpp"
#include "model/canopy_ranges.hpp"
#include "model/case.hpp"
#include "model/data_mask.hpp"
#include "model/fires.hpp"
#include "model/hillshade.hpp"
#include "model/landscape.hpp"
#include "model/scenarios.hpp"

namespace burnscape {

/// A LandscapeScan holds the findings of one read of the whole landscape. That read also meets any damaged
/// block or impossible value, before work is spent or anything is written.
struct LandscapeScan {
  std::int64_t mapped_cells = 0;
  std::map<int, std::int64_t> fuel_cells;     ///< The number of cells of each fuel model.
  std::map<int, std::int64_t> unknown_cells;  ///< The number of cells of each code that is no fuel model.
  float lowest_m = 0;
  float highest_m = 0;
  Raster<ElevationRange> tile_elevations;  ///< For each storage tile.
  CanopyRanges canopy;
  std::int64_t ignitions = 0;       ///< The ignitions that lie on mapped ground, and in a zone.
  std::int64_t fires = 0;           ///< Each of those ignitions counts once for each scenario of its zone.
  std::int64_t burnable_fires = 0;  ///< The fires whose ignitions lie on burnable fuel.
  std::int64_t burnable_assets = 0;
  /// The digests cover the values read, so they do not depend on how the files store them.
  std::uint64_t landscape_digest = 0;
  std::uint64_t ignition_digest = 0;
  Raster<std::uint64_t> tile_digests;  ///< Each storage tile's part of `landscape_digest`.
  double core_seconds = 0;             ///< The processor time of the scan, over all ranks and threads.
  DataMask data_mask;                  ///< The mask has outlines only for this rank's own tiles.
  Hillshade hillshade;                 ///< The hillshade is complete only on the root.

  [[nodiscard]] std::int64_t burnable_cells() const;
  /// Returns the number of cells in the storage tiles that have any data.
  [[nodiscard]] std::int64_t tiled_cells() const;
};

/// ScanTargets lists the features whose ground a scan should examine. Each may be left out.
struct ScanTargets {
  const IgnitionSource* ignitions = nullptr;
  ZoneMap zones;
  const ScenarioTable* scenarios = nullptr;
  const FeatureCells* assets = nullptr;
};

/// Scans a landscape collectively. Each rank reads its own tiles.
LandscapeScan scan_landscape(Communicator& comm, const LandscapeSource& landscape, const ScanTargets& targets,
                             int threads, const StopCondition& stop_condition, Observer& observer);

/// Returns what `scan_landscape` would on one rank, from an earlier scan of the same landscape. It reads only
/// the tiles that hold targets.
LandscapeScan scan_targets(Communicator& comm, LandscapeScan earlier, const LandscapeSource& landscape,
                           const ScanTargets& targets);

}  // namespace burnscape
