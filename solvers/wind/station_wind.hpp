#pragma once

#include "solvers/wind/mass_consistent_solver.hpp"

namespace burnscape {

/// A station is matched when the solved wind there is within this of its own.
inline constexpr double matched_ms = 0.1;

struct MatchedWind {
  Raster<Vec2f> velocity_ms;
  double misfit_ms = 0;  ///< The largest, at any station on the mesh.
  std::vector<StationMisfit> unmatched;
};

/// Collective. Spreads the stations' winds by inverse distance as the first guess, and adjusts what each puts
/// in until the solved wind at every station on the mesh is what it measured. Where no likely inputs do
/// that, it takes those that come nearest.
MatchedWind match_stations(MassConsistentSolver& solver, const WindJob& job);

/// Refuses stations whose radii leave a column of the mesh out of reach.
void require_full_reach(const WindInputs& inputs, const WindSettings& settings);

}  // namespace burnscape
