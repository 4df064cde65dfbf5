#pragma once

#include "solvers/wind/field_recipe.hpp"
#include "solvers/wind/mass_consistent_solver.hpp"

namespace burnscape {

/// Collective. Calls `find_winds` for the weather's own wind. The pilot uses this; a run does not.
WindField find_wind(Communicator& comm, const RowPartition& partition, const Executor& executor,
                    const WindJob& job, Observer& observer);

/// Collective. Calls `take` with a field for each recipe. If
/// the job has stations or grids, those set the wind. All the solves share one matrix, and each
/// field's statistics include those of the fields before it.
void find_winds(Communicator& comm, const RowPartition& partition, const Executor& executor,
                const WindJob& job, std::span<const FieldRecipe> recipes,
                const std::function<void(const WindField&)>& take, Observer& observer);

}  // namespace burnscape
