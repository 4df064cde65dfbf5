#pragma once

#include <map>

#include "comm/communicator.hpp"
#include "core/backdrop.hpp"
#include "core/canopy_ranges.hpp"
#include "core/case.hpp"
#include "core/curfew.hpp"
#include "core/fires.hpp"
#include "core/footprint.hpp"
#include "core/landscape.hpp"
#include "core/progress.hpp"
#include "core/scenarios.hpp"

namespace burnscape {

/// What one pass over the whole landscape finds. The pass also meets any damaged block or impossible value,
/// before work is spent or anything is written.
struct Survey {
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
  Footprint footprint;      ///< With outlines for the rank's own tiles.
  Backdrop backdrop;        ///< Whole only on the root.

  [[nodiscard]] std::int64_t burnable_cells() const;
  /// Of the tiles that have any data.
  [[nodiscard]] std::int64_t tiled_cells() const;
};

/// What a survey finds the ground of. All may be left out.
struct SurveyTargets {
  const IgnitionSource* ignitions = nullptr;
  ZoneMap zones;
  const ScenarioTable* scenarios = nullptr;
  const LitCells* assets = nullptr;
};

/// Collective; each rank reads its own tiles.
Survey survey_landscape(Communicator& comm, const LandscapeSource& landscape, const SurveyTargets& targets,
                        int threads, const Curfew& curfew, Progress& progress);

}  // namespace burnscape
