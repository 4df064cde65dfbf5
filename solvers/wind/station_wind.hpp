#pragma once

#include "solvers/wind/mass_consistent_solver.hpp"

namespace burnscape {

/// A station is matched when the solved wind there is within this many m/s of its measurement.
inline constexpr double matched_ms = 0.1;

/// A wind field fitted to weather stations, and the stations that it does not match.
struct MatchedWind {
  Raster<Vec2f> velocity_ms;
  double misfit_ms = 0;  ///< The largest misfit at any station on the mesh.
  std::vector<StationMisfit> unmatched;
};

/// Interpolates an input wind at each station by inverse distance as the first guess, and adjusts those
/// inputs until the solved wind matches every station on the mesh. If no plausible inputs do, it minimises
/// the misfits. Collective.
MatchedWind match_stations(MassConsistentSolver& solver, const WindJob& job);

/// Throws InputError if a column of the mesh lies beyond every station's radius.
void require_full_reach(const WindInputs& inputs, const WindSettings& settings);

}  // namespace burnscape
