#pragma once

#include "io/landscape/resampled_layer.hpp"
#include "io/results/fire_list.hpp"
#include "model/cell_index.hpp"
#include "plan/drawn_fires.hpp"
#include "run/landscape_scan.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

struct Invocation;
struct OpenedCase;

/// The fires that a case burns, and what is wanted of them.
struct CaseFires {
  std::unique_ptr<IgnitionSource> ignitions;  ///< Null where they are drawn.
  std::int64_t named = 0;                     ///< Those, whether or not they lie on the map.
  ZoneMap zones;
  SeasonCalendar calendar;
  std::unique_ptr<FirePlan> plan;
  std::int64_t count = 0;
  std::uint64_t digest = 0;

  Sampling sampling = Sampling::listed;
  Products products;
  std::unique_ptr<CellIndex> asset_cells;
  std::vector<Asset> assets;  ///< On the root.

  [[nodiscard]] bool is_weighted() const { return products.layers.weight >= 0; }
  /// For the first passes. Listed fires have a `total_weight`, which is known once they are burned.
  [[nodiscard]] Estimator estimator(int passes, std::uint64_t total_weight = 1) const;
};

/// These two are collective, and fill in the case's fires: first what its survey needs, and then the rest.
void read_fires(const Invocation& call, OpenedCase& opened);
void plan_fires(const Invocation& call, OpenedCase& opened);

}  // namespace burnscape
