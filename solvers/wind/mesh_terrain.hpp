#pragma once

#include "comm/row_partition.hpp"
#include "kernels/wind/air.hpp"
#include "model/case.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// The ground under one column of the wind mesh.
struct MeshGround {
  float elevation_m = 0;
  Roughness roughness{0, 0, 0.01F};
  Vec2f north{0, 1};
  bool mapped = false;  ///< False where the landscape has no data, and the rest was filled in.
};

struct MeshTerrain {
  Raster<MeshGround> ground;
  float summit_m = 0;   ///< Of the landscape's cells, before they were sampled.
  float tallest_m = 0;  ///< Their vegetation.
};

/// The mesh's columns as a grid, with a node at the centre of each pixel. It covers the landscape, except
/// that WindNinja's starts at the south-west and leaves out what is less than a column.
Grid wind_mesh_for(const Grid& landscape, const WindSettings& settings);

Roughness roughness_of(const LandCell& land, Vegetation vegetation,
                       std::span<const FuelModel> custom_fuels = {});

/// Collective. Each rank samples the landscape under its rows of the mesh, and all get the whole.
MeshTerrain sample_terrain(Communicator& comm, const RowPartition& partition,
                           const LandscapeSource& landscape, const Grid& mesh, const WindSettings& settings,
                           int threads);

}  // namespace burnscape
