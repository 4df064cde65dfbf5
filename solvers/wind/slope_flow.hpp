#pragma once

#include "solvers/wind/mesh_terrain.hpp"
#include "solvers/wind/surface_layer.hpp"

namespace burnscape {

/// A ThermalColumn is what heating or cooling does to the first guess over one column of the mesh.
struct ThermalColumn {
  Stability stability;
  SlopeFlow flow;
};

/// Returns 1 for each column that other ground hides from the sun, and for all at night.
Raster<std::uint8_t> shadows_on(const Raster<MeshGround>& ground, double spacing_m, const Sun& sun);

/// Returns each column's stability, and its upslope wind or drainage wind, by WindNinja's model (Forthofer,
/// Shannon and Butler 2009).
Raster<ThermalColumn> thermal_columns(const Raster<MeshGround>& ground, double spacing_m,
                                      const SurfaceWeather& weather, double coriolis_per_s, int threads);

}  // namespace burnscape
