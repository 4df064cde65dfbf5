#pragma once

#include "kernels/behavior/fuel_bed.hpp"
#include "model/head_fire.hpp"

namespace burnscape {

/// A SurfaceFire is the head of a surface fire, by Rothermel's equation in fuel_bed.hpp. Rates are along the
/// slope.
struct SurfaceFire {
  double rate_ms = 0;
  Vec2 heading{0, 1};
  double factor = 0;           ///< The sum of the wind and slope factors, after the wind limit.
  double shaping_wind_ms = 0;  ///< The wind that sets the length of the ellipse.
  double heat_j_m2 = 0;
  bool wind_limited = false;

  [[nodiscard]] BURNSCAPE_HD double intensity_w_m() const { return heat_j_m2 * rate_ms; }
};

/// Returns the ellipse's length to breadth in a midflame wind (Anderson 1983, INT-305), shifted to be 1 in
/// calm air and capped at 8, as in FARSITE and Behave.
BURNSCAPE_HD double length_to_breadth(double wind_ms) {
  const double mph = wind_ms / units::mile_per_hour;
  return math::clamp(0.936 * math::exp(0.1147 * mph) + 0.461 * math::exp(-0.0692 * mph) - 0.397, 1.0, 8.0);
}

/// Returns the midflame wind divided by the wind at 20 ft, under a canopy or in the open (Albini and Baughman
/// 1979, INT-221).
BURNSCAPE_HD double wind_adjustment(double bed_depth_ft, const Canopy& canopy, FireConventions conventions) {
  const auto profile = [](double height_ft) {
    return math::log((20 + 0.36 * height_ft) / (0.13 * height_ft));
  };
  const bool behave = conventions == FireConventions::behave;
  const double height_ft = canopy.height_m / units::foot;
  if (height_ft > 0) {
    const double crown_ratio = (canopy.height_m - canopy.base_height_m) / canopy.height_m;
    const double crown_fill = canopy.cover * (behave ? crown_ratio / 3 : math::pi / 12);
    if (behave ? crown_fill >= 0.05 && height_ft >= 6 : canopy.cover > 0.05F) {
      return 0.555 / (std::sqrt(crown_fill * height_ft) * profile(height_ft));
    }
  }
  return (behave ? 1.83 : 1.833) / profile(bed_depth_ft);
}

BURNSCAPE_HD double wind_factor(const FuelBed& bed, double wind_ms) {
  return bed.wind_scale * math::pow(wind_ms / units::foot_per_minute, bed.wind_exponent);
}

/// Returns the wind that gives a factor, and so inverts `wind_factor`.
BURNSCAPE_HD double equivalent_wind_ms(const FuelBed& bed, double factor) {
  if (factor <= 0) return 0;
  return math::pow(factor / bed.wind_scale, 1 / bed.wind_exponent) * units::foot_per_minute;
}

/// Returns the slope factor. Behave and FARSITE both cap it at the value of the wind limit in ft/min,
/// although it has no unit.
BURNSCAPE_HD double slope_factor(const FuelBed& bed, Vec2 gradient) {
  return math::min(bed.slope_scale * dot(gradient, gradient), 0.9 * bed.reaction_btu_ft2_min);
}

BURNSCAPE_HD SlopeEffect slope_effect(const FuelBed& bed, Vec2 gradient) {
  const double factor = slope_factor(bed, gradient);
  const Vec2 uphill = unit(gradient);
  return {factor * uphill, equivalent_wind_ms(bed, factor) * uphill};
}

/// Returns the surface fire. The wind and slope factors add as vectors, up to the bed's wind limit. Behave
/// shapes the ellipse by the wind that would give that sum. FlamMap shapes it by the vector sum of the wind
/// and the slope's equivalent wind, without the limit.
BURNSCAPE_HD SurfaceFire surface_fire(const FuelBed& bed, Vec2 midflame_ms, const SlopeEffect& slope,
                                      FireConventions conventions) {
  if (bed.calm_rate_ft_min < 1e-9) return {};
  const Vec2 push = wind_factor(bed, length(midflame_ms)) * unit(midflame_ms) + slope.factor;
  const double factor = math::min(length(push), bed.highest_factor);
  return {.rate_ms = bed.calm_rate_ft_min * (1 + factor) * units::foot_per_minute,
          .heading = unit(push),
          .factor = factor,
          .shaping_wind_ms = conventions == FireConventions::behave ? equivalent_wind_ms(bed, factor)
                                                                    : length(midflame_ms + slope.wind_ms),
          .heat_j_m2 = bed.heat_btu_ft2 * units::btu / (units::foot * units::foot),
          .wind_limited = length(push) > bed.highest_factor};
}

}  // namespace burnscape
