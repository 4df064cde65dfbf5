#pragma once

#include <span>

#include "kernels/behavior/crown_fire.hpp"
#include "kernels/behavior/runs.hpp"

namespace burnscape {

/// Rothermel is the behaviour model of FlamMap, FARSITE and Behave: surface fire (surface_fire.hpp), joined
/// to crown fire (crown_fire.hpp) where the canopy allows, with one set of moistures for each fuel model.
struct Rothermel {
  std::span<const Fuel> table;  ///< Indexed by fuel model number.
  FireOptions options;

  [[nodiscard]] BURNSCAPE_HD HeadFire head_fire(const CellSite& site) const {
    return head_fire_in(table[site.land.fuel], site.land.gradient, site.land.canopy, site.wind_20ft_ms);
  }

#ifndef __CUDACC__
  [[nodiscard]] FireRun head_fires(const LandRun& land, Vector2<Floats> wind_20ft_ms) const {
    const Fuel* of[run_cells];
    for (int cell = 0; cell < run_cells; ++cell) of[cell] = &table[land.fuel[cell] & land.is_mapped()[cell]];
    const FuelOf<Floats> fuels{gather<FuelBedOf>([&](int cell) -> auto& { return of[cell]->surface; }),
                               gather<FuelBedOf>([&](int cell) -> auto& { return of[cell]->crown; }),
                               each_cell([&](int cell) { return of[cell]->burnable ? -1 : 0; })};
    return head_fire_in(fuels, land.gradient, land.canopy, wind_20ft_ms);
  }
#endif

  template <class Real>
  [[nodiscard]] BURNSCAPE_HD HeadFireOf<Real> head_fire_in(const FuelOf<Real>& fuel, Vector2<Real> gradient,
                                                           const CanopyOf<Real>& canopy,
                                                           Vector2<Real> wind_20ft_ms) const {
    const auto uphill = Polar<Real>::of(gradient);
    const Site<Real> site{Polar<Real>::of(wind_20ft_ms), uphill, canopy,
                          wind_adjustment(fuel.surface.depth_ft, canopy, options.conventions),
                          slope_effect(fuel.surface, uphill)};
    const SurfaceFire<Real> surface = surface_fire(fuel.surface, site.wind_20ft.times(site.wind_adjustment),
                                                   site.slope, options.conventions);
    const Real critical_w_m = critical_intensity_w_m(canopy, options);
    HeadFireOf<Real> fire{.burnable = fuel.burnable,
                          .rate_ms = surface.rate_ms,
                          .heading = surface.heading,
                          .length_to_breadth = length_to_breadth(surface.shaping_wind_ms),
                          .intensity_w_m = surface.intensity_w_m,
                          .surface_intensity_w_m = surface.intensity_w_m,
                          .crowns = can_crown(canopy, options) && surface.intensity_w_m >= critical_w_m,
                          .crowning_intensity_w_m = critical_w_m};
    if (!any(fire.crowns)) return fire;

    CrownFire<Real> crown = crown_fire(fuel, site, surface, options);
    if (options.crown == CrownMethod::scott_reinhardt) slow_passive_fire(crown, surface);
    fire.active = fire.crowns && crown.active;
    fire.rate_ms = fire.crowns ? crown.rate_ms : fire.rate_ms;
    fire.intensity_w_m = fire.crowns ? crown.intensity_w_m : fire.intensity_w_m;
    fire.crown_fraction = fire.crowns ? crown.fraction_burned : Real{};
    if (!any(fire.active)) return fire;
    fire.heading = either(fire.active, crown.active_heading, fire.heading);
    fire.length_to_breadth =
        fire.active ? crown_length_to_breadth(site, options.conventions) : fire.length_to_breadth;
    return fire;
  }
};

}  // namespace burnscape
