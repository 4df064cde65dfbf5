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

/// What one pass over the whole landscape finds. The pass also meets any damaged block or impossible value,
/// before work is spent or anything is written.
struct LandscapeScan {
  std::int64_t mapped_cells = 0;
  std::map<int, std::int64_t> fuel_cells;     ///< By fuel model.
  std::map<int, std::int64_t> unknown_cells;  ///< By the raster's code.
  float lowest_m = 0;
  float highest_m = 0;
  CanopyRanges canopy;
  std::int64_t ignitions = 0;       ///< That lie on mapped ground, and in a zone.
  std::int64_t fires = 0;           ///< Those under each of their scenarios.
  std::int64_t burnable_fires = 0;  ///< Those that lie on fuel.
  std::int64_t burnable_assets = 0;
  /// Fingerprints of the values read, however the files store them.
  std::uint64_t landscape_digest = 0;
  std::uint64_t ignition_digest = 0;
  double core_seconds = 0;  ///< That the survey took, over all ranks and threads.
  DataMask data_mask;       ///< With outlines for the rank's own tiles.
  Hillshade hillshade;      ///< Whole only on the root.

  [[nodiscard]] std::int64_t burnable_cells() const;
  /// Of the tiles that have any data.
  [[nodiscard]] std::int64_t tiled_cells() const;
};

/// What a survey finds the ground of. All may be left out.
struct ScanTargets {
  const IgnitionSource* ignitions = nullptr;
  ZoneMap zones;
  const ScenarioTable* scenarios = nullptr;
  const FeatureCells* assets = nullptr;
};

/// Collective; each rank reads its own tiles.
LandscapeScan scan_landscape(Communicator& comm, const LandscapeSource& landscape, const ScanTargets& targets,
                             int threads, const StopCondition& stop_condition, Observer& observer);

}  // namespace burnscape
