#pragma once

#include "api/case_seasons.hpp"
#include "io/results/fire_list.hpp"
#include "model/cell_index.hpp"
#include "plan/fire_plan.hpp"
#include "plan/season_calendar.hpp"
#include "run/landscape_scan.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

/// CaseFires are the fires that a case burns, and the products that are wanted of them.
struct CaseFires {
  std::unique_ptr<IgnitionSource> ignitions;  ///< This is null if the fires are drawn at random.
  ZoneMap zones;
  std::int64_t seasons = 0;
  SeasonCalendar calendar;        ///< This is empty except for Poisson seasons.
  std::size_t drawing_bytes = 0;  ///< Drawing the fires took this much of each rank's room.
  std::unique_ptr<FirePlan> plan;
  std::int64_t count = 0;
  std::uint64_t digest = 0;  ///< This fingerprints the ignitions and the assets.

  Sampling sampling = Sampling::listed;
  Products products;
  std::unique_ptr<CellIndex> asset_cells;
  std::vector<Asset> assets;       ///< Only the root has the assets' names and places.
  std::vector<Cell> asset_places;  ///< Every rank has the places of those that are on the grid.

  [[nodiscard]] bool is_weighted() const { return products.layers.weight >= 0; }
  /// Returns the estimator for the first `passes`. Listed fires need their `total_weight`, which is known
  /// only once they have burned.
  [[nodiscard]] Estimator estimator(int passes, std::uint64_t total_weight = 1) const;
};

/// Collective. Reads the ignitions and assets, calls `scan` to find the ground under them, and then lists or
/// draws the fires. It takes their memory from `memory`, and marks their tiles in the scan's data mask.
/// `seasons` is null except under `history`. Without `plans_fires`, it finds only the assets and the
/// products.
CaseFires open_fires(Context& context, const Case& settings, const LandscapeSource& landscape,
                     const ScenarioTable& scenarios, std::shared_ptr<const Seasons> seasons,
                     MemoryPlan& memory, const std::function<LandscapeScan&(const ScanTargets&)>& scan,
                     bool plans_fires);

}  // namespace burnscape
