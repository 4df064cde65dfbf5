#pragma once

#include "base/raster.hpp"

/// A wind that only conserves mass follows the ground everywhere, but real air separates behind a slope
/// steeper than about 0.3 (Wood 1995, Boundary-Layer Meteorol. 76, 137). That has two effects. The ground
/// behind lies in a slow wake. And the air flows over hill and wake together as over a gentler hill, so the
/// speed-up on the crest stops growing with steepness.
namespace burnscape {

/// Ground upwind shelters a place from this far away. The slope up to it is Winstral and Marks's index of
/// shelter (2002).
inline constexpr double shelter_reach_m = 500;

/// Slows a solved wind. `exposure` reaches `shelter_reach_m` and a column beyond it, or to the mesh's edge.
/// Its `x` is the elevation, and its `y` the wind over flat ground as a multiple of `open_wind_ms`, which is
/// on the case's axes.
void shelter(Raster<Vec2f>& velocity_ms, const Raster<Vec2f>& north, const Raster<Vec2f>& exposure,
             double spacing_m, Vec2 open_wind_ms);

}  // namespace burnscape
