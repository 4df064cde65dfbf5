#pragma once

#include "solvers/wind/conjugate_gradients.hpp"
#include "solvers/wind/mesh_terrain.hpp"

namespace burnscape {

struct WindStatistics {
  int solves = 0;
  int iterations = 0;   ///< Of all solves.
  double residual = 0;  ///< The largest.
};

/// The wind at one height above the vegetation, over a whole mesh.
struct WindField {
  Grid mesh;
  Raster<MeshGround> ground;
  Raster<Vec2f> velocity_ms;  ///< On the grid's axes.
  WindStatistics statistics;
};

/// The case's wind as a velocity on the case's own axes.
Vec2 wind_velocity_ms(const Weather& weather);

struct WindJob {
  const LandscapeSource& landscape;
  const Weather& weather;
  const WindSettings& settings;
  double output_height_m;
  WindSolver solver;
};

/// Collective. The wind nearest to the first guess that conserves mass over the terrain, on every rank.
WindField solve_terrain_wind(Communicator& comm, const RowPartition& partition, const Processor& processor,
                             const WindJob& job, Progress& progress);

}  // namespace burnscape
