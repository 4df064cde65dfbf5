#pragma once

#include "kernels/behavior/fuel_bed.hpp"
#include "model/head_fire.hpp"

namespace burnscape {

/// A SurfaceFire is the head of a surface fire, by Rothermel's equation in fuel_bed.hpp. Rates are along the
/// slope.
template <class Real>
struct SurfaceFire {
  Real rate_ms;
  Vector2<Real> heading;
  Real factor;           ///< The sum of the wind and slope factors, after the wind limit.
  Real shaping_wind_ms;  ///< The wind that sets the length of the ellipse.
  Real intensity_w_m;
  MaskOf<Real> wind_limited;
};

/// A Polar is a wind or a gradient, split into its size and its direction, which is north for a size of 0.
template <class Real>
struct Polar {
  Real size;
  Vector2<Real> toward;

  BURNSCAPE_HD static Polar of(Vector2<Real> vector) {
    const Real size = magnitude(vector);
    return {size, either<Real>(size > 0, 1 / size * vector, {Real{}, each<Real>(1)})};
  }
  [[nodiscard]] BURNSCAPE_HD Polar times(Real factor) const { return {factor * size, toward}; }
  [[nodiscard]] BURNSCAPE_HD Vector2<Real> vector() const { return size * toward; }
};

/// A SlopeEffect is what a slope does to a fire, as two vectors that point uphill.
template <class Real>
struct SlopeEffect {
  Vector2<Real> factor;   ///< The increase in the rate, as a multiple of the rate on flat ground in calm air.
  Vector2<Real> wind_ms;  ///< The midflame wind that would give the same increase.
};

/// Returns the ellipse's length to breadth in a midflame wind U in mph, 0.936 exp(0.1147 U) + 0.461
/// exp(-0.0692 U) - 0.397 (Anderson 1983, INT-305, shifted to be 1 in calm air), capped at 8 as in FARSITE
/// and Behave. It is summed so that rounding leaves a calm fire exactly round.
template <class Real>
BURNSCAPE_HD Real length_to_breadth(Real wind_ms) {
  const Real mph = wind_ms * float{1 / units::mile_per_hour};
  const Real excess = 0.936F * (math::expf(0.1147F * mph) - 1) + 0.461F * (math::expf(-0.0692F * mph) - 1);
  return at_most(at_least(1 + excess, 1), 8);
}

/// Returns the midflame wind divided by the wind at 20 ft, under a canopy or in the open (Albini and Baughman
/// 1979, INT-221).
template <class Real>
BURNSCAPE_HD Real wind_adjustment(Real bed_depth_ft, const CanopyOf<Real>& canopy,
                                  FireConventions conventions) {
  const bool behave = conventions == FireConventions::behave;
  const Real trees_ft = canopy.height_m * float{1 / units::foot};
  const Real crown_fill =
      behave ? canopy.cover * (canopy.height_m - canopy.base_height_m) / (3 * canopy.height_m)
             : canopy.cover * float{math::pi / 12};
  const MaskOf<Real> sheltered =
      behave ? trees_ft >= 6 && crown_fill >= 0.05F : trees_ft > 0 && canopy.cover > 0.05F;
  const Real height_ft = sheltered ? trees_ft : bed_depth_ft;
  const Real profile = math::logf((20 + 0.36F * height_ft) / (0.13F * height_ft));
  return (sheltered ? 0.555F / root(crown_fill * height_ft) : each<Real>(behave ? 1.83F : 1.833F)) / profile;
}

template <class Real>
BURNSCAPE_HD Real wind_factor(const FuelBedOf<Real>& bed, Real wind_ms) {
  return bed.wind_scale * math::powf(wind_ms, bed.wind_exponent);
}

/// Returns the wind that gives a factor, and so inverts `wind_factor`.
template <class Real>
BURNSCAPE_HD Real equivalent_wind_ms(const FuelBedOf<Real>& bed, Real factor) {
  return math::powf(factor / bed.wind_scale, 1 / bed.wind_exponent);
}

/// Returns the slope factor. Behave and FARSITE both cap it at the value of the wind limit in ft/min,
/// although it has no unit.
template <class Real>
BURNSCAPE_HD Real slope_factor(const FuelBedOf<Real>& bed, const Polar<Real>& gradient) {
  return math::min(bed.slope_scale * (gradient.size * gradient.size), 0.9F * bed.reaction_btu_ft2_min);
}

template <class Real>
BURNSCAPE_HD SlopeEffect<Real> slope_effect(const FuelBedOf<Real>& bed, const Polar<Real>& gradient) {
  const Real factor = slope_factor(bed, gradient);
  return {factor * gradient.toward, equivalent_wind_ms(bed, factor) * gradient.toward};
}

/// Returns the surface fire. The wind and slope factors add as vectors, up to the bed's wind limit. Behave
/// shapes the ellipse by the wind that would give that sum. FlamMap shapes it by the vector sum of the wind
/// and the slope's equivalent wind, without the limit.
template <class Real>
BURNSCAPE_HD SurfaceFire<Real> surface_fire(const FuelBedOf<Real>& bed, const Polar<Real>& midflame,
                                            const SlopeEffect<Real>& slope, FireConventions conventions) {
  const MaskOf<Real> spreads = bed.calm_rate_ms >= float{1e-9 * units::foot_per_minute};
  const Vector2<Real> sum = wind_factor(bed, midflame.size) * midflame.toward + slope.factor;
  const auto push = Polar<Real>::of(either<Real>(spreads, sum, {}));
  const Real factor = math::min(push.size, bed.highest_factor);
  const Real rate_ms = spreads ? bed.calm_rate_ms * (1 + factor) : Real{};
  const Real shaping_ms = conventions == FireConventions::behave
                              ? equivalent_wind_ms(bed, factor)
                              : magnitude(midflame.vector() + slope.wind_ms);
  return {.rate_ms = rate_ms,
          .heading = push.toward,
          .factor = factor,
          .shaping_wind_ms = spreads ? shaping_ms : Real{},
          .intensity_w_m = bed.heat_j_m2 * rate_ms,
          .wind_limited = push.size > bed.highest_factor};
}

}  // namespace burnscape
