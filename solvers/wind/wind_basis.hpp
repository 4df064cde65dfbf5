#pragma once

#include <map>

#include "solvers/wind/mass_conserver.hpp"

namespace burnscape {

/// Any number of open winds over one terrain, from two solves for each class of speed.
///
/// The solved field is linear in the direction of the input. It is nearly linear in its speed: only the
/// boundary layer's depth grows with that. Classes are a factor of 2^(1/4) apart, whatever winds are asked
/// for: twice as wide, they err by 0.7% in light wind over high relief.
class WindBasis {
 public:
  explicit WindBasis(MassConserver& conserver) : conserver_(conserver) {}

  /// Collective. For a velocity on the case's axes.
  Raster<Vec2f> field(Vec2 velocity_ms);

 private:
  struct Pair {
    Raster<Vec2f> eastward;
    Raster<Vec2f> northward;
  };

  MassConserver& conserver_;
  std::map<std::int64_t, Pair> by_class_;
};

}  // namespace burnscape
