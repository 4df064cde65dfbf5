#pragma once

#include "base/floats.hpp"
#include "base/raster.hpp"

namespace burnscape {

/// The vegetation under a column, as the logarithmic wind profile sees it.
struct Roughness {
  float height_m = 0;        ///< The vegetation's height, h.
  float displacement_m = 0;  ///< The zero-plane displacement, d.
  float length_m = 0;        ///< The roughness length, z0.
};

inline constexpr double von_karman = 0.4;

/// Stability is the state of a boundary layer that the ground heats or cools.
struct Stability {
  float inverse_length = 0;  ///< One over the Obukhov length in metres. It is negative in unstable air.
  float depth_m = 0;
};

/// WindNinja's neutral air has an Obukhov length of 9999 m.
inline constexpr float neutral_inverse_length = 1.0F / 9999;

/// Returns psi(z / L), by which stability lowers the log law (van Ulden and Holtslag 1985).
BURNSCAPE_HD float stability_correction(float height_m, float inverse_length) {
  if (inverse_length >= 0) return -17 * (1 - math::expf(-0.29F * inverse_length * height_m));
  const float y = root(root(1 - 16 * inverse_length * height_m));
  // atan(y) - pi / 4 is atan(t), here by Abramowitz and Stegun 4.4.47.
  const float t = (y - 1) / (y + 1);
  const float s = t * t;
  const float angle =
      t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
  return math::logf((1 + y) * (1 + y) * (1 + y * y) / 8) - 2 * angle;
}

/// A Profile is WindNinja's logarithmic wind profile over one column. At height a above the ground,
/// u(a) / u_input = G(a - d) / G(z_r). The speed is linear below d + 7 z0, and constant above d + depth.
struct Profile {
  float displacement_m = 0;
  float length_m = 1;
  float depth_m = 0;  ///< The boundary layer's depth.
  float inverse_length = neutral_inverse_length;
  float per_log = 0;    ///< 1 / G(z_r).
  float per_metre = 0;  ///< The slope of the linear part, which ends at `linear_to_m`.
  float linear_to_m = 0;

  /// Returns G(z) = ln(z / z0) - psi(z / L).
  [[nodiscard]] BURNSCAPE_HD float log_law(float height_m) const {
    const float z = math::max(height_m, length_m);
    return math::logf(z / length_m) - stability_correction(z, inverse_length);
  }

  /// Returns the speed at a height above the ground, as a multiple of the input speed.
  [[nodiscard]] BURNSCAPE_HD float at(double height_m) const {
    const auto height = static_cast<float>(height_m);
    const float logarithmic = per_log * log_law(math::min(height - displacement_m, depth_m));
    return height < linear_to_m ? per_metre * height : logarithmic;
  }

  /// Returns this profile scaled to 1 at the reference height z_r above d. It is all linear if z_r < 3 z0.
  [[nodiscard]] BURNSCAPE_HD Profile referred_to(double reference_m) const {
    Profile result{displacement_m, length_m, depth_m, inverse_length};
    if (reference_m < 3 * length_m) {
      result.per_metre = static_cast<float>(1 / (reference_m + displacement_m));
      result.linear_to_m = 1e30F;
    } else {
      result.per_log = 1 / log_law(static_cast<float>(reference_m));
      result.linear_to_m = displacement_m + 7 * length_m;
      result.per_metre = result.per_log * log_law(7 * length_m) / result.linear_to_m;
    }
    return result;
  }
};

/// Returns the neutral profile for a wind U measured `input_height_m` above the vegetation. The boundary
/// layer is 0.2 u* / f deep, with the friction velocity u* = 0.4 U / ln(z_r / z0) and the Coriolis parameter
/// f.
BURNSCAPE_HD Profile make_profile(Roughness ground, double input_height_m, double speed_ms,
                                  double coriolis_per_s) {
  const double reference_m = input_height_m + ground.height_m - ground.displacement_m;
  const double friction_ms = von_karman * speed_ms / math::log(math::max(reference_m / ground.length_m, 3.0));
  // In very light wind the formula would put the layer's top below the anemometer.
  const auto depth_m = static_cast<float>(math::max(0.2 * friction_ms / coriolis_per_s, reference_m));
  return Profile{ground.displacement_m, ground.length_m, depth_m}.referred_to(reference_m);
}

BURNSCAPE_HD Profile make_profile(Roughness ground, double input_height_m, Stability air) {
  return Profile{ground.displacement_m, ground.length_m, air.depth_m, air.inverse_length}.referred_to(
      input_height_m + ground.height_m - ground.displacement_m);
}

/// A SlopeFlow is an upslope or a drainage wind, which is the same at all heights between the ground and its
/// top.
struct SlopeFlow {
  Vec2f level_ms;  ///< On the grid's axes.
  float rise_ms = 0;
  float top_m = 0;

  [[nodiscard]] BURNSCAPE_HD float share_at(double height_m) const {
    return height_m > 0 && height_m < top_m ? 1 : 0;
  }
};

/// The first guess u0 over one column: `wind_ms` times the profile, plus the slope flow.
struct Inflow {
  Vec2f wind_ms;  ///< The wind at the input height, on the grid's axes.
  Profile profile;
  SlopeFlow slope;

  /// Returns the horizontal part at a height above the ground.
  [[nodiscard]] BURNSCAPE_HD Vec2f at(double height_m) const {
    return profile.at(height_m) * wind_ms + slope.share_at(height_m) * slope.level_ms;
  }
};

/// The terrain-following mesh under a flat lid. A node's altitude is ground + (lid - ground) sigma[level].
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
