#pragma once

#include "kernels/behavior/crown_fire.hpp"
#include "model/surface_wind.hpp"

namespace burnscape {

/// How a cell burns at the head of a fire.
struct HeadFire {
  FireType type = FireType::none;
  double rate_ms = 0;  ///< Along the slope.
  Vec2 heading{0, 1};
  double length_to_breadth = 1;
  double intensity_w_m = 0;
  double surface_intensity_w_m = 0;
  Vec2 wind_20ft_ms;
  CrownFire crown;  ///< For a fire that is more than a surface fire.
};

/// All that turns a cell of landscape into fire behaviour.
struct FireEnvironment {
  const Fuel* fuels = nullptr;  ///< By model number, up to `highest_fuel_number`.
  SurfaceWindView wind;         ///< At 20 ft.
  FireOptions options;

  [[nodiscard]] BURNSCAPE_HD bool is_burnable(const LandCell& land) const {
    return land.ground == Ground::mapped && fuels[land.fuel].burnable;
  }
};

/// The part of a cell's behaviour that holds in any wind.
struct SiteFactors {
  double wind_adjustment = 0;
  SlopeEffect slope;
};

BURNSCAPE_HD SiteFactors site_factors_of(const FireEnvironment& environment, const LandCell& land) {
  if (!environment.is_burnable(land)) return {};
  const FuelBed& bed = environment.fuels[land.fuel].surface;
  if (bed.calm_rate_ft_min <= 0) return {};
  return {wind_adjustment(bed.depth_ft, land.canopy, environment.options.conventions),
          slope_effect(bed, widen(land.gradient))};
}

BURNSCAPE_HD HeadFire head_fire(const FireEnvironment& environment, Cell cell, const LandCell& land,
                                const SiteFactors& site_factors) {
  if (!environment.is_burnable(land)) return {};
  const Fuel& fuel = environment.fuels[land.fuel];
  const FireOptions& options = environment.options;
  const Site site{environment.wind.at(cell, land), widen(land.gradient), land.canopy,
                  site_factors.wind_adjustment, site_factors.slope};
  const SurfaceFire surface =
      surface_fire(fuel.surface, site.wind_adjustment * site.wind_20ft_ms, site.slope, options.conventions);
  if (surface.rate_ms <= 0) return {};

  HeadFire fire{FireType::surface,       surface.rate_ms,
                surface.heading,         length_to_breadth(surface.shaping_wind_ms),
                surface.intensity_w_m(), surface.intensity_w_m(),
                site.wind_20ft_ms};
  if (!can_crown(land.canopy, options)) return fire;
  const CrownFire crown = crown_fire(fuel, site, surface, options);
  fire.crown = crown;
  fire.type = crown.type;
  fire.rate_ms = crown.rate_ms;
  fire.intensity_w_m = crown.intensity_w_m;
  if (crown.type == FireType::active) {
    fire.heading = crown.active_heading;
    fire.length_to_breadth = crown_length_to_breadth(site, options.conventions);
  }
  return fire;
}

BURNSCAPE_HD HeadFire head_fire(const FireEnvironment& environment, Cell cell, const LandCell& land) {
  return head_fire(environment, cell, land, site_factors_of(environment, land));
}

}  // namespace burnscape
