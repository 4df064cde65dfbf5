#pragma once

#include "base/math.hpp"
#include "base/raster.hpp"

namespace burnscape {

struct Roughness {
  float height_m = 0;  ///< Of the vegetation.
  float displacement_m = 0;
  float length_m = 0;
};

/// The neutral boundary layer over one column, as WindNinja initialises it: linear within the vegetation,
/// logarithmic above, and constant beyond the layer's depth.
struct Profile {
  float displacement_m = 0;
  float length_m = 1;
  float depth_m = 0;
  float per_log = 0;    ///< 1 over `log_law` at the height of the input wind.
  float per_metre = 0;  ///< The slope of the linear part.
  float linear_to_m = 0;

  /// ln(z / z0) with WindNinja's stability term, at an Obukhov length of 9999 m.
  [[nodiscard]] BURNSCAPE_HD double log_law(double height_m) const {
    const double z = math::max<double>(height_m, length_m);
    return math::log(z / length_m) + 17 * (1 - math::exp(-0.29 / 9999 * z));
  }

  /// The speed at a height above the ground, over the input speed.
  [[nodiscard]] BURNSCAPE_HD double at(double height_m) const {
    const double logarithmic = per_log * log_law(math::min<double>(height_m - displacement_m, depth_m));
    return height_m < linear_to_m ? per_metre * height_m : logarithmic;
  }

  /// The same layer, with its input wind at a height above the displacement.
  [[nodiscard]] BURNSCAPE_HD Profile referred_to(double reference_m) const {
    Profile result{displacement_m, length_m, depth_m};
    if (reference_m < 3 * length_m) {
      result.per_metre = static_cast<float>(1 / (reference_m + displacement_m));
      result.linear_to_m = 1e30F;
    } else {
      result.per_log = static_cast<float>(1 / log_law(reference_m));
      result.linear_to_m = displacement_m + 7 * length_m;
      result.per_metre = static_cast<float>(result.per_log * log_law(7 * length_m) / result.linear_to_m);
    }
    return result;
  }
};

/// For an input wind at `input_height_m` above the vegetation.
BURNSCAPE_HD Profile make_profile(Roughness ground, double input_height_m, double speed_ms,
                                  double coriolis_per_s) {
  constexpr double von_karman = 0.4;
  const double reference_m = input_height_m + ground.height_m - ground.displacement_m;
  const double friction_ms = von_karman * speed_ms / math::log(math::max(reference_m / ground.length_m, 3.0));
  // In the lightest airs the formula's layer would end below the anemometer.
  const auto depth_m = static_cast<float>(math::max(0.2 * friction_ms / coriolis_per_s, reference_m));
  return Profile{ground.displacement_m, ground.length_m, depth_m}.referred_to(reference_m);
}

/// The first guess over one column.
struct Inflow {
  Vec2f wind_ms;  ///< At the input height, on the grid's axes.
  Profile profile;
};

/// The air between the ground and a flat lid. Node heights are z = ground + (lid - ground) sigma[level].
struct AirView {
  View<const float> ground_m;
  const double* sigma = nullptr;
  double spacing_m = 1;
  double lid_m = 0;

  [[nodiscard]] BURNSCAPE_HD double depth_m(Cell column) const { return lid_m - ground_m[column]; }
  [[nodiscard]] BURNSCAPE_HD double height_m(Cell column, int level) const {
    return depth_m(column) * sigma[level];
  }
};

}  // namespace burnscape
