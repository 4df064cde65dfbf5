#pragma once

#include "plan/memory_plan.hpp"
#include "run/backend.hpp"
#include "run/landscape_scan.hpp"
#include "run/patch_store.hpp"
#include "solvers/wind/terrain_wind.hpp"

namespace burnscape {

/// Collective. Shares one mesh among the ranks, and finds the wind on it.
WindField wind_on_mesh(Communicator& comm, const Backend& backend, const WindJob& job, Observer& observer);

/// The weather's wind or a scenario's, the same everywhere, at 20 ft.
WindSource uniform_wind_20ft(const Weather& weather);

/// The case's patches, over ground whose elevations span `relief_m`.
PatchLayout lay_out_patches(const Grid& mesh, const WindSettings& settings, double relief_m);

/// Whether any cell with data may take its wind from a patch.
bool has_land(const PatchLayout& layout, Cell patch, const Grid& mesh, const Grid& landscape,
              const DataMask& data_mask);

/// The fewest ranks among which a patch fits the budget. Refuses a budget in which it does not fit all of
/// them.
int ranks_for_patch(const PatchLayout& layout, WindModel model, const MemoryPlan& memory, int ranks);

/// In cells. Wind is first solved this far from where fires start, and twice as far whenever one goes beyond
/// it.
inline constexpr int first_wind_reach = 1024;

/// What `solve_patches` will make of each patch.
Raster<PatchState> wanted_patches(const PatchLayout& layout, const WindJob& whole, const DataMask& data_mask,
                                  std::optional<int> reach);

struct PatchedWindJob {
  const WindJob& whole;                                           ///< Its inputs hold only the mesh.
  std::function<GivenWind(const Grid&, int field)> sample_given;  ///< Empty without the user's grids.
  const DataMask& data_mask;
  PatchStore store;
  const MemoryPlan& memory;
  const StopCondition& stop_condition;
  std::vector<Vec2> open_winds_ms;             ///< One for each field.
  std::vector<std::vector<Station>> stations;  ///< Those of each field; empty without stations.
  /// The rank that keeps a solve calls this first. It throws if the solve must not be.
  std::function<void()> before_store = [] {};
};

/// Collective. Solves each patch that has land, and that the store lacks. With a `reach`, in cells, it leaves
/// out those that are farther than that from the start of every fire.
MeshWind solve_patches(Communicator& comm, const Backend& backend, const PatchedWindJob& job,
                       std::optional<int> reach, Observer& observer);

}  // namespace burnscape
