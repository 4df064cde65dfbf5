#pragma once

#include "core/surface_wind.hpp"
#include "run/backend.hpp"
#include "solvers/wind/terrain_wind.hpp"

namespace burnscape {

/// Collective. The case's wind on the mesh, at `job.output_height_m`, under whichever model it names.
WindField wind_on_mesh(Communicator& comm, const Backend& backend, const WindJob& job, Progress& progress);

/// The case's wind, the same everywhere, at 20 ft.
SurfaceWind uniform_wind_20ft(const Weather& weather);

struct FireWind {
  SurfaceWind at_20ft;
  WindStatistics statistics;
};

/// Collective. The wind that fires feel.
FireWind wind_for_fires(Communicator& comm, const Backend& backend, const Case& settings,
                        const LandscapeSource& landscape, Progress& progress);

}  // namespace burnscape
