#pragma once

#include "kernels/behavior/surface_fire.hpp"

/// Crown fire, from Van Wagner's thresholds (1977) and Rothermel's crown rate (1991, INT-438):
///
/// - Crowns ignite above a surface intensity of (0.01 CBH (460 + 25.9 FMC))^1.5 kW/m, for a canopy base
///   height CBH in m and a foliar moisture FMC in percent.
/// - A crown fire is active above a rate of 3 / CBD m/min, for a canopy bulk density CBD in kg/m3.
/// - An active crown fire moves 3.34 times as fast as fuel model 10 would in 0.4 times the wind at 20 ft.
///
/// These are joined to the surface fire as FlamMap does (Finney 1998, RMRS-RP-4) or as Behave does (Scott and
/// Reinhardt 2001, RMRS-RP-29).
namespace burnscape {

/// A Fuel is one fuel model under one set of moistures.
template <class Real>
struct FuelOf {
  FuelBedOf<Real> surface;
  FuelBedOf<Real> crown;  ///< Fuel model 10 at the same moistures, from which the crown rate follows.
  MaskOf<Real> burnable{};
};
using Fuel = FuelOf<float>;

/// FireOptions are the case's choices for Rothermel's model. The foliar moisture is a fraction.
struct FireOptions {
  FireConventions conventions = FireConventions::flammap;
  CrownMethod crown = CrownMethod::none;
  double foliar_moisture = 1;
};

/// A Site is a fire's surroundings, on the grid's axes.
template <class Real>
struct Site {
  Polar<Real> wind_20ft;
  Polar<Real> gradient;
  CanopyOf<Real> canopy;
  Real wind_adjustment;
  SlopeEffect<Real> slope;  ///< The slope's effect on the surface fuel.
};

/// A CrownFire is the head fire in the crowns, where the surface fire is intense enough to reach them.
template <class Real>
struct CrownFire {
  Real critical_rate_ms;  ///< What a crown fire needs to sustain itself.
  Real active_rate_ms;
  Vector2<Real> active_heading;
  MaskOf<Real> active;
  Real fraction_burned;
  Real rate_ms;
  Real intensity_w_m;
};

namespace crown_fire_detail {

inline constexpr float crown_over_model_10 = 3.34F;
inline constexpr float midflame_share = 0.4F;

/// The fraction burned is 1 - exp(-a (R - R0)), for a surface rate R and a torching rate R0, with a set so
/// that it is 0.9 when R has gone 90% of the way from R0 to the critical rate.
template <class Real>
BURNSCAPE_HD void join_by_finney(CrownFire<Real>& fire, Real surface_ms, Real torching_ms) {
  constexpr float ln10 = 2.3025851F;
  const Real span_ms = fire.critical_rate_ms - torching_ms;
  const Real unburned = math::expf(-ln10 / 0.9F * (surface_ms - torching_ms) / span_ms);
  fire.fraction_burned = 1 - (span_ms > 0 ? unburned : Real{});
  const Real blended_ms = surface_ms + fire.fraction_burned * (fire.active_rate_ms - surface_ms);
  fire.active = blended_ms >= fire.critical_rate_ms;
  fire.rate_ms = fire.active ? blended_ms : surface_ms;
}

/// Returns the surface rate in the wind at which a crown fire on flat ground would just be active.
template <class Real>
BURNSCAPE_HD Real crowning_surface_rate_ms(const FuelOf<Real>& fuel, const Site<Real>& site,
                                           Real critical_rate_ms, FireConventions conventions) {
  const Real calm_ms = crown_over_model_10 * fuel.crown.calm_rate_ms;
  const Real wind_20ft_ms = equivalent_wind_ms(fuel.crown, critical_rate_ms / calm_ms - 1) / midflame_share;
  const Polar<Real> midflame{site.wind_adjustment * wind_20ft_ms, site.wind_20ft.toward};
  return calm_ms > 0 ? surface_fire(fuel.surface, midflame, site.slope, conventions).rate_ms : Real{};
}

/// The fraction burned rises linearly with the surface rate, from 0 at torching to 1 at active crowning.
template <class Real>
BURNSCAPE_HD void join_by_scott_reinhardt(CrownFire<Real>& fire, Real surface_ms, Real torching_ms,
                                          Real crowning_ms) {
  const Real share = at_most(at_least((surface_ms - torching_ms) / (crowning_ms - torching_ms), 0), 1);
  const Real passive_fraction = crowning_ms > torching_ms ? share : Real{};
  fire.active = fire.active_rate_ms >= fire.critical_rate_ms;
  fire.fraction_burned = fire.active ? each<Real>(1) : passive_fraction;
  fire.rate_ms = surface_ms + fire.fraction_burned * (fire.active_rate_ms - surface_ms);
}

}  // namespace crown_fire_detail

template <class Real>
BURNSCAPE_HD MaskOf<Real> can_crown(const CanopyOf<Real>& canopy, const FireOptions& options) {
  if (options.crown == CrownMethod::none) return MaskOf<Real>{};
  if (options.conventions == FireConventions::behave) return canopy.bulk_density_kg_m3 > 0;
  return canopy.bulk_density_kg_m3 > 0 && canopy.cover > 0 && canopy.height_m > 0;
}

/// Returns the intensity that a surface fire needs to reach the crowns.
template <class Real>
BURNSCAPE_HD Real critical_intensity_w_m(const CanopyOf<Real>& canopy, const FireOptions& options) {
  const auto heat = static_cast<float>(0.01 * (460 + 2590 * math::max(options.foliar_moisture, 0.3)));
  const Real ignition = heat * at_least(canopy.base_height_m, 0.1F);
  return 1000 * ignition * root(ignition);
}

/// Returns the crown fire. Apart from its first three members, it holds only where `can_crown` is true and
/// the surface fire has the critical intensity.
template <class Real>
BURNSCAPE_HD CrownFire<Real> crown_fire(const FuelOf<Real>& fuel, const Site<Real>& site,
                                        const SurfaceFire<Real>& surface, const FireOptions& options) {
  using namespace crown_fire_detail;
  const bool finney = options.crown == CrownMethod::finney;
  const CanopyOf<Real>& canopy = site.canopy;
  const Real slope = finney ? slope_factor(fuel.crown, site.gradient) : Real{};
  const SurfaceFire<Real> model_10 =
      surface_fire(fuel.crown, site.wind_20ft.times(each<Real>(midflame_share)),
                   {slope * site.gradient.toward}, FireConventions::flammap);
  CrownFire<Real> fire{.critical_rate_ms = float{3 / units::minute} / canopy.bulk_density_kg_m3,
                       .active_rate_ms = crown_over_model_10 * model_10.rate_ms,
                       .active_heading = model_10.heading};
  const Real torching_ms = critical_intensity_w_m(canopy, options) / fuel.surface.heat_j_m2;
  if (finney) {
    join_by_finney(fire, surface.rate_ms, torching_ms);
  } else {
    join_by_scott_reinhardt(fire, surface.rate_ms, torching_ms,
                            crowning_surface_rate_ms(fuel, site, fire.critical_rate_ms, options.conventions));
  }
  const float foliage_j_kg = finney ? 18e6F : float{8000 * units::btu / units::pound};
  const Real foliage_kg_m2 = canopy.bulk_density_kg_m3 * at_least(canopy.height_m - canopy.base_height_m, 0);
  fire.intensity_w_m =
      fire.rate_ms * (fuel.surface.heat_j_m2 + fire.fraction_burned * foliage_kg_m2 * foliage_j_kg);
  return fire;
}

/// Scott and Reinhardt blend the surface rate with the active rate, as if both fires ran one way. The active
/// rate is downwind, and a passive fire has the surface fire's heading, which may be uphill against the wind.
/// So a passive fire gains only from the part of the active rate that lies along its heading.
template <class Real>
BURNSCAPE_HD void slow_passive_fire(CrownFire<Real>& fire, const SurfaceFire<Real>& surface) {
  const Real along_ms = math::max(fire.active_rate_ms * dot(fire.active_heading, surface.heading),
                                  math::min(fire.active_rate_ms, surface.rate_ms));
  const Real rate_ms =
      fire.active ? fire.rate_ms : surface.rate_ms + fire.fraction_burned * (along_ms - surface.rate_ms);
  fire.intensity_w_m =
      rate_ms < fire.rate_ms ? fire.intensity_w_m * (rate_ms / fire.rate_ms) : fire.intensity_w_m;
  fire.rate_ms = rate_ms;
}

/// Returns an active crown fire's length to breadth: 1 + 0.125 U for U in mph at 20 ft (Rothermel 1991) in
/// Behave, and that of a surface fire in half that wind in FlamMap.
template <class Real>
BURNSCAPE_HD Real crown_length_to_breadth(const Site<Real>& site, FireConventions conventions) {
  if (conventions == FireConventions::behave)
    return 1 + float{0.125 / units::mile_per_hour} * site.wind_20ft.size;
  return length_to_breadth(magnitude(site.wind_20ft.times(each<Real>(0.5F)).vector() + site.slope.wind_ms));
}

}  // namespace burnscape
