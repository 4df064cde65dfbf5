#pragma once

#include "solvers/wind/mass_conserver.hpp"

namespace burnscape {

struct MatchedWind {
  Raster<Vec2f> velocity_ms;
  double misfit_ms = 0;  ///< The largest, at any station on the mesh.
};

/// Collective. Spreads the stations' winds by inverse distance as the first guess, and adjusts what each puts
/// in until the solved wind at every station on the mesh is what it measured.
MatchedWind match_stations(MassConserver& conserver, const WindJob& job);

/// Refuses stations whose radii leave a column of the mesh out of reach.
void require_full_reach(const WindInputs& inputs, const WindSettings& settings);

}  // namespace burnscape
