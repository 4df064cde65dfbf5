#pragma once

#include "run/backend.hpp"
#include "solvers/wind/terrain_wind.hpp"

namespace burnscape {

/// Collective. Shares the mesh among the ranks, and finds the wind on it.
WindField wind_on_mesh(Communicator& comm, const Backend& backend, const WindJob& job, Progress& progress);

/// The weather's wind, the same everywhere, at 20 ft.
SurfaceWind uniform_wind_20ft(const Weather& weather);

struct FireWind {
  SurfaceWind at_20ft;
  WindStatistics statistics;
};

/// Collective. The wind that fires feel, whatever the job's output height.
FireWind wind_for_fires(Communicator& comm, const Backend& backend, WindJob job, Progress& progress);

}  // namespace burnscape
