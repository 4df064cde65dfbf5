#pragma once

#include "plan/memory_plan.hpp"
#include "run/backend.hpp"
#include "run/landscape_scan.hpp"
#include "run/patch_store.hpp"
#include "solvers/wind/terrain_wind.hpp"

namespace burnscape {

/// Returns the source of a wind that is the same everywhere, converted from the case's height to 20 ft.
WindSource uniform_wind(const Weather& weather, double height_m = units::standard_wind_height);

/// Divides the wind mesh into overlapping patches, for ground whose elevations span `relief_m`.
PatchLayout lay_out_patches(const Grid& mesh, const WindSettings& settings, double relief_m);

/// Returns the range of the ground that sets a patch's lid. The wind depends on the lid's height, so
/// neighbouring patches need nearly the same: all ground within 50 km counts in full, and 5 m less for each
/// further km.
ElevationRange ground_around(const Grid& patch, const Grid& landscape,
                             const Raster<ElevationRange>& tile_elevations);

/// Returns whether any cell with data may take its wind from a patch.
bool has_land(const PatchLayout& layout, Cell patch, const Grid& mesh, const Grid& landscape,
              const DataMask& data_mask);

/// Returns the fewest ranks among which a patch fits the memory budget. Throws InputError if all the ranks
/// are too few.
int ranks_for_patch(const PatchLayout& layout, WindModel model, const MemoryPlan& memory, int ranks);

/// Wind is first solved within this many cells of the ignitions, and twice as far whenever a fire goes beyond
/// that.
inline constexpr int first_wind_reach = 1024;

/// Returns which patches `solve_patches` will solve.
Raster<PatchState> wanted_patches(const PatchLayout& layout, const WindJob& whole, const DataMask& data_mask,
                                  std::optional<int> reach);

/// A PatchedWindJob is a wind of one or more fields, to be solved patch by patch into a store.
struct PatchedWindJob {
  const WindJob& whole;  ///< The job for the whole mesh. Its inputs hold only that mesh.
  std::function<GivenWind(const Grid&, int field)> sample_given;  ///< Empty without the user's grids.
  const DataMask& data_mask;
  PatchStore store;
  const MemoryPlan& memory;
  const StopCondition& stop_condition;
  std::vector<FieldRecipe> fields;
  std::int64_t cached_patches = 1;  ///< Its readers keep so many in memory, counting each field of a patch.
  const Raster<ElevationRange>* tile_elevations = nullptr;  ///< It may be null if there is one patch.
  std::vector<std::vector<Station>> stations;               ///< Each field's stations, if the case has any.
  /// A rank calls this before it stores a solve. It throws if the solve must not be kept.
  std::function<void()> before_store = [] {};
};

/// Collective. Solves each patch that has land and is not yet in the store. With a `reach`, in cells, it
/// leaves out patches that are farther than that from every ignition.
MeshWind solve_patches(Communicator& comm, const Backend& backend, const PatchedWindJob& job,
                       std::optional<int> reach, Observer& observer);

}  // namespace burnscape
