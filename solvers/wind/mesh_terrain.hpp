#pragma once

#include "comm/row_partition.hpp"
#include "core/case.hpp"
#include "core/landscape.hpp"
#include "kernels/wind/air.hpp"

namespace burnscape {

/// The ground under one column of the wind mesh.
struct MeshGround {
  float elevation_m = 0;
  Roughness roughness;
  Vec2f north;
  bool mapped = false;  ///< False where the landscape has no data, and the rest was filled in.
};

/// The mesh's columns as a grid, with a node at the centre of each pixel. It covers the landscape.
Grid wind_mesh_for(const Grid& landscape, const WindSettings& settings);

Roughness roughness_of(const LandCell& land, Vegetation vegetation);

/// Collective. Each rank averages the landscape under its rows of the mesh, and all get the whole.
Raster<MeshGround> sample_terrain(Communicator& comm, const RowPartition& partition,
                                  const LandscapeSource& landscape, const Grid& mesh,
                                  const WindSettings& settings, int threads);

}  // namespace burnscape
