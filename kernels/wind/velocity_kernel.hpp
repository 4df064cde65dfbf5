#pragma once

#include "kernels/wind/air.hpp"
#include "kernels/wind/vdspm.hpp"

namespace burnscape {

/// Evaluates the solved horizontal wind, u0 + grad phi, in a rank's columns, in m/s east and north.
struct SolvedAir {
  NodeLayout layout;
  AirView air;
  View<const Inflow> inflow;
  const double* potential;  ///< The solution phi. Its halo rows must be filled.
  bool as_windninja;        ///< True to interpolate between levels as WindNinja does; see `velocity`.

  /// The horizontal gradient of phi at an element's middle, and that point's altitude.
  struct Element {
    Vec2 gradient;
    double altitude_m;
  };

  /// Evaluates the element with this lowest north-west corner. Its layers slope, so the gradient at constant
  /// altitude is the gradient along the layer, less dphi/dz times the layer's slope.
  [[nodiscard]] BURNSCAPE_HD Element element(Cell corner, int level) const {
    // These are sums over the eight corners, signed by side: east, north and up.
    double phi[3]{};
    double z[3]{};
    double altitudes = 0;
    unrolled<8>([&](int index) {
      const Cell column{corner.column + (index & 1), corner.row + (index >> 1 & 1)};
      const int tier = level + (index >> 2);
      const double value = potential[layout.node(column.column, column.row, tier)];
      const double altitude = air.ground_m[column] + air.height_m(column, tier);
      const int signs[3]{(index & 1) * 2 - 1, 1 - (index & 2), (index >> 2) * 2 - 1};
      for (int axis = 0; axis < 3; ++axis) {
        phi[axis] += signs[axis] * value;
        z[axis] += signs[axis] * altitude;
      }
      altitudes += altitude;
    });
    const double upward = phi[2] / z[2];
    return {0.25 / air.spacing_m * Vec2{phi[0] - upward * z[0], phi[1] - upward * z[1]}, altitudes / 8};
  }

  /// Corrections are grad phi at two nodes of a column, one above the other.
  struct Corrections {
    Vec2 below;
    Vec2 above;
  };

  /// Returns grad phi at a level and the next. Each is the mean over the elements around its node, weighted
  /// by inverse distance.
  [[nodiscard]] BURNSCAPE_HD Corrections corrections_at(Cell column, int level) const {
    const Box corners{0, 0, layout.columns - 1, layout.rows - 1};
    Vec2 sums[2];
    double weights[2]{};
    for (int index = 0; index < 12; ++index) {
      const Cell corner{column.column - (index & 1), column.row - (index >> 1 & 1)};
      const int tier = level - 1 + (index >> 2);
      if (!corners.contains(corner) || tier < 0 || tier >= layout.levels - 1) continue;
      const Element around = element(corner, tier);
      unrolled<2>([&](int node) {
        if (tier != level + node && tier != level + node - 1) return;
        const double rise = around.altitude_m - (air.ground_m[column] + air.height_m(column, level + node));
        const double weight = 1 / std::sqrt(air.spacing_m * air.spacing_m / 2 + rise * rise);
        sums[node] = sums[node] + weight * around.gradient;
        weights[node] += weight;
      });
    }
    return {1 / weights[0] * sums[0], 1 / weights[1] * sums[1]};
  }

  /// Returns the wind at a height above the ground. Only grad phi is interpolated between levels, as u0 is
  /// known at any height. WindNinja interpolates both, and scales level 1's wind by the profile below it.
  [[nodiscard]] BURNSCAPE_HD Vec2 velocity(Cell column, double height_m) const {
    int upper = 1;
    while (upper < layout.levels - 1 && air.height_m(column, upper) < height_m) ++upper;
    const double lower_m = air.height_m(column, upper - 1);
    const double upper_m = air.height_m(column, upper);
    const double share = (height_m - lower_m) / (upper_m - lower_m);
    const Inflow& guess = inflow[column];
    const auto [below, above] = corrections_at(column, upper - 1);
    const Vec2 correction = (1 - share) * below + share * above;
    if (!as_windninja) return widen(guess.at(height_m)) + correction;
    const Vec2 at_upper = widen(guess.at(upper_m));
    if (upper > 1) return (1 - share) * widen(guess.at(lower_m)) + share * at_upper + correction;
    return guess.profile.referred_to(upper_m - guess.profile.displacement_m).at(height_m) *
           (at_upper + above);
  }
};

/// Samples the solved wind at one height in each column. Run it over one level.
struct SampleVelocity {
  SolvedAir solved;
  View<const float> height_m;  ///< The height above the ground.
  View<Vec2f> velocity_ms;

  BURNSCAPE_HD void operator()(int column, int row, int /*level*/) const {
    velocity_ms[{column, row}] = narrow(solved.velocity({column, row}, height_m[{column, row}]));
  }
};

}  // namespace burnscape
