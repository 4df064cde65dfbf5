#pragma once

#include "solvers/wind/mass_consistent_solver.hpp"

namespace burnscape {

/// A station is matched when the solved wind there is within this many m/s of its measurement.
inline constexpr double matched_ms = 0.1;

/// Fits the wind to the job's stations, and sets the field's velocities, statistics and unmatched stations.
/// The first guess interpolates an input wind at each station by inverse distance. The inputs are adjusted
/// until every station on the mesh is matched or, failing that, until the misfits are least. Collective.
void match_stations(MassConsistentSolver& solver, const WindJob& job, WindField& field);

/// Throws InputError if a column of the mesh lies beyond every station's radius.
void require_full_reach(const WindInputs& inputs, const WindSettings& settings);

}  // namespace burnscape
