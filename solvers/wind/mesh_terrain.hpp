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
  Vec2f north{0, 1};    ///< The case's north, as a unit vector on the grid's axes.
  bool mapped = false;  ///< False where the landscape has no data, so that the other members were filled in.
};

/// The ground under the whole wind mesh.
struct MeshTerrain {
  Raster<MeshGround> ground;
  float summit_m = 0;   ///< The highest elevation among the landscape's own cells, before averaging.
  float tallest_m = 0;  ///< The tallest vegetation among those cells.
};

/// Returns WindNinja's roughness for a class of vegetation. A landscape's own mix counts as brush.
Roughness typical_roughness(Vegetation vegetation);

/// Returns the mesh's columns as a grid, with a column at the centre of each pixel. It covers the landscape,
/// except that WindNinja's mesh starts at the south-west and leaves out strips narrower than a column.
Grid wind_mesh_for(const Grid& landscape, const WindSettings& settings);

/// Samples the landscape onto the mesh. Collective: each rank reads its own rows, and all get the whole.
MeshTerrain sample_terrain(Communicator& comm, const RowPartition& partition,
                           const LandscapeSource& landscape, const Grid& mesh, const WindSettings& settings,
                           int threads);

}  // namespace burnscape
