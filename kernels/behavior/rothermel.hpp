#pragma once

#include <span>

#include "kernels/behavior/crown_fire.hpp"

namespace burnscape {

/// Rothermel is the behaviour model of FlamMap, FARSITE and Behave: surface fire (surface_fire.hpp), joined
/// to crown fire (crown_fire.hpp) where the canopy allows, with one set of moistures for each fuel model.
struct Rothermel {
  std::span<const Fuel> table;  ///< Indexed by fuel model number.
  FireOptions options;

  [[nodiscard]] BURNSCAPE_HD SiteFactors site_factors(const LandCell& land) const {
    return site_factors_in(table[land.fuel], land);
  }
  [[nodiscard]] BURNSCAPE_HD HeadFire head_fire(const CellSite& site) const {
    return head_fire_in(table[site.land.fuel], site);
  }

  [[nodiscard]] BURNSCAPE_HD SiteFactors site_factors_in(const Fuel& fuel, const LandCell& land) const {
    if (fuel.surface.calm_rate_ft_min <= 0) return {};
    return {wind_adjustment(fuel.surface.depth_ft, land.canopy, options.conventions),
            slope_effect(fuel.surface, widen(land.gradient))};
  }

  [[nodiscard]] BURNSCAPE_HD HeadFire head_fire_in(const Fuel& fuel, const CellSite& at) const {
    if (!fuel.burnable) return {};
    const Site site{at.wind_20ft_ms, widen(at.land.gradient), at.land.canopy, at.factors.wind_adjustment,
                    at.factors.slope};
    const SurfaceFire surface =
        surface_fire(fuel.surface, site.wind_adjustment * site.wind_20ft_ms, site.slope, options.conventions);
    if (surface.rate_ms <= 0) return {.burnable = true};

    HeadFire fire{.burnable = true,
                  .type = FireType::surface,
                  .rate_ms = surface.rate_ms,
                  .heading = surface.heading,
                  .length_to_breadth = length_to_breadth(surface.shaping_wind_ms),
                  .intensity_w_m = surface.intensity_w_m(),
                  .surface_intensity_w_m = surface.intensity_w_m()};
    if (!can_crown(site.canopy, options)) return fire;
    const CrownFire crown = crown_fire(fuel, site, surface, options);
    fire.type = crown.type;
    fire.rate_ms = crown.rate_ms;
    fire.intensity_w_m = crown.intensity_w_m;
    fire.crowning_intensity_w_m = crown.critical_intensity_w_m;
    fire.crown_fraction = crown.fraction_burned;
    if (crown.type == FireType::active) {
      fire.heading = crown.active_heading;
      fire.length_to_breadth = crown_length_to_breadth(site, options.conventions);
    }
    return fire;
  }
};

}  // namespace burnscape
