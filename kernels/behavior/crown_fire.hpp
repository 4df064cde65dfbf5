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
struct Fuel {
  FuelBed surface;
  FuelBed crown;  ///< Fuel model 10 at the same moistures, from which the crown rate follows.
  bool burnable = false;
};

/// FireOptions are the case's choices for Rothermel's model. The foliar moisture is a fraction.
struct FireOptions {
  FireConventions conventions = FireConventions::flammap;
  CrownMethod crown = CrownMethod::none;
  double foliar_moisture = 1;
};

/// A Site is a fire's surroundings, on the grid's axes.
struct Site {
  Vec2 wind_20ft_ms;
  Vec2 gradient;
  Canopy canopy;
  double wind_adjustment = 1;
  SlopeEffect slope;  ///< The slope's effect on the surface fuel.
};

/// A CrownFire is the head fire under a canopy, with the thresholds that decided its type.
struct CrownFire {
  FireType type = FireType::surface;
  double critical_intensity_w_m = 0;  ///< What the surface fire needs to reach the crowns.
  double critical_rate_ms = 0;        ///< What a crown fire needs to sustain itself.
  double active_rate_ms = 0;
  double fraction_burned = 0;
  double rate_ms = 0;
  double intensity_w_m = 0;
  Vec2 active_heading;
};

namespace crown_fire_detail {

inline constexpr double crown_over_model_10 = 3.34;
inline constexpr double midflame_share = 0.4;

/// The fraction burned is 1 - exp(-a (R - R0)), for a surface rate R and a torching rate R0, with a set so
/// that it is 0.9 when R has gone 90% of the way from R0 to the critical rate.
BURNSCAPE_HD void join_by_finney(CrownFire& fire, double surface_ms, double torching_ms) {
  constexpr double ln10 = 2.302585092994046;
  const double span_ms = fire.critical_rate_ms - torching_ms;
  fire.fraction_burned =
      span_ms > 0 ? 1 - math::exp(-ln10 * (surface_ms - torching_ms) / (0.9 * span_ms)) : 1;
  const double blended_ms = surface_ms + fire.fraction_burned * (fire.active_rate_ms - surface_ms);
  fire.type = blended_ms >= fire.critical_rate_ms ? FireType::active : FireType::passive;
  fire.rate_ms = fire.type == FireType::active ? blended_ms : surface_ms;
}

/// Returns the surface rate in the wind at which a crown fire on flat ground would just be active.
BURNSCAPE_HD double crowning_surface_rate_ms(const Fuel& fuel, const Site& site, double critical_rate_ms,
                                             FireConventions conventions) {
  const double calm_ms = crown_over_model_10 * fuel.crown.calm_rate_ft_min * units::foot_per_minute;
  if (calm_ms <= 0) return 0;
  const double wind_20ft_ms = equivalent_wind_ms(fuel.crown, critical_rate_ms / calm_ms - 1) / midflame_share;
  const Vec2 midflame_ms = site.wind_adjustment * wind_20ft_ms * unit(site.wind_20ft_ms);
  return surface_fire(fuel.surface, midflame_ms, site.slope, conventions).rate_ms;
}

/// The fraction burned rises linearly with the surface rate, from 0 at torching to 1 at active crowning.
BURNSCAPE_HD void join_by_scott_reinhardt(CrownFire& fire, double surface_ms, double torching_ms,
                                          double crowning_ms) {
  fire.type = fire.active_rate_ms >= fire.critical_rate_ms ? FireType::active : FireType::passive;
  if (fire.type == FireType::active) {
    fire.fraction_burned = 1;
  } else if (crowning_ms > torching_ms) {
    fire.fraction_burned = math::clamp((surface_ms - torching_ms) / (crowning_ms - torching_ms), 0.0, 1.0);
  }
  fire.rate_ms = surface_ms + fire.fraction_burned * (fire.active_rate_ms - surface_ms);
}

}  // namespace crown_fire_detail

BURNSCAPE_HD bool can_crown(const Canopy& canopy, const FireOptions& options) {
  const bool has_trees = canopy.cover > 0 && canopy.height_m > 0;
  return options.crown != CrownMethod::none && canopy.bulk_density_kg_m3 > 0 &&
         (has_trees || options.conventions == FireConventions::behave);
}

/// Returns the fire at a site for which `can_crown` is true.
BURNSCAPE_HD CrownFire crown_fire(const Fuel& fuel, const Site& site, const SurfaceFire& surface,
                                  const FireOptions& options) {
  using namespace crown_fire_detail;
  const bool finney = options.crown == CrownMethod::finney;
  const Canopy& canopy = site.canopy;
  const double base_height_m = math::max<double>(canopy.base_height_m, 0.1);
  const double ignition = 0.01 * base_height_m * (460 + 2590 * math::max(options.foliar_moisture, 0.3));
  const SurfaceFire model_10 =
      surface_fire(fuel.crown, midflame_share * site.wind_20ft_ms,
                   {finney ? slope_factor(fuel.crown, site.gradient) * unit(site.gradient) : Vec2{}},
                   FireConventions::flammap);
  CrownFire fire{.critical_intensity_w_m = 1000 * ignition * std::sqrt(ignition),
                 .critical_rate_ms = 3.0 / canopy.bulk_density_kg_m3 / units::minute,
                 .active_rate_ms = crown_over_model_10 * model_10.rate_ms,
                 .rate_ms = surface.rate_ms,
                 .intensity_w_m = surface.intensity_w_m(),
                 .active_heading = model_10.heading};
  if (surface.intensity_w_m() < fire.critical_intensity_w_m) return fire;

  const double torching_ms = fire.critical_intensity_w_m / surface.heat_j_m2;
  if (finney) {
    join_by_finney(fire, surface.rate_ms, torching_ms);
  } else {
    join_by_scott_reinhardt(fire, surface.rate_ms, torching_ms,
                            crowning_surface_rate_ms(fuel, site, fire.critical_rate_ms, options.conventions));
  }
  const double foliage_j_kg = finney ? 18e6 : 8000 * units::btu / units::pound;
  const double foliage_kg_m2 =
      canopy.bulk_density_kg_m3 * math::max<double>(canopy.height_m - canopy.base_height_m, 0);
  fire.intensity_w_m =
      fire.rate_ms * (surface.heat_j_m2 + fire.fraction_burned * foliage_kg_m2 * foliage_j_kg);
  return fire;
}

/// Returns an active crown fire's length to breadth: 1 + 0.125 U for U in mph at 20 ft (Rothermel 1991) in
/// Behave, and that of a surface fire in half that wind in FlamMap.
BURNSCAPE_HD double crown_length_to_breadth(const Site& site, FireConventions conventions) {
  if (conventions == FireConventions::behave) {
    return 1 + 0.125 * length(site.wind_20ft_ms) / units::mile_per_hour;
  }
  return length_to_breadth(length(0.5 * site.wind_20ft_ms + site.slope.wind_ms));
}

}  // namespace burnscape
