#pragma once

#include <span>

#include "kernels/behavior/fbp_equations.hpp"
#include "kernels/behavior/runs.hpp"
#include "model/fbp_fuels.hpp"

namespace burnscape {

template <class Real>
struct FbpFuelOf {
  FbpSpreadOf<Real> spread;
  FbpLoadOf<Real> load;
};
using FbpFuel = FbpFuelOf<float>;

/// Fbp is the behaviour model of Prometheus and Burn-P3, with one FFMC and one BUI for the whole landscape.
struct Fbp {
  std::span<const FbpFuel> table;  ///< Indexed by FbpType.
  FbpAir air;
  FbpFoliage foliage;
  float rate_factor = 1;

  [[nodiscard]] BURNSCAPE_HD HeadFire head_fire(const CellSite& site) const {
    return head_fire_in(table[fbp_type_of(site.land.fuel)], site.land, site.wind_20ft_ms);
  }

#ifndef __CUDACC__
  [[nodiscard]] FireRun head_fires(const LandRun& land, Vector2<Floats> wind_ms) const {
    const Ints types = fbp_type_of(land.fuel) & land.is_mapped();
    return head_fire_in<Floats>(
        {gather<FbpSpreadOf>([&](int cell) -> auto& { return table[types[cell]].spread; }),
         gather<FbpLoadOf>([&](int cell) -> auto& { return table[types[cell]].load; })},
        land, wind_ms);
  }
#endif

  /// `land` is a LandCell or a LandRun.
  template <class Real, class Land>
  [[nodiscard]] BURNSCAPE_HD HeadFireOf<Real> head_fire_in(const FbpFuelOf<Real>& fuel, const Land& land,
                                                           Vector2<Real> wind_ms) const {
    FbpCell<Real> cell{fuel.spread, fuel.load, foliage.percent_at(land.elevation_m)};
    const auto share = land.fuel & unstated_share;
    cell.spread.share =
        fuel.spread.hardwood > 0 && share != unstated_share ? 0.01F * to_real(share) : fuel.spread.share;
    const FbpFire<Real> fire = cell.burn(air, each<Real>(3.6F) * wind_ms, land.gradient);
    const MaskOf<Real> moves = fire.rate > 0;
    const Real speed = magnitude(fire.net_wind_kmh);
    const Real rate = rate_factor * fire.rate;
    const Real watts = 1000 * fbp_heat * rate;
    // The system calls a fire a crown fire from a fraction of 0.1, which it reaches so far above the critical
    // rate.
    constexpr float crowning_margin = 0.458F;
    const MaskOf<Real> crowns = fire.crown_fraction >= 0.1F;
    // The travel time of the head is a difference, which would lose its digits if the back were any slower.
    const Real least_back = rate * (1.0F / 2000);
    const Real back = rate_factor * fire.back_rate;
    return {
        .burnable = fuel.load.burnable > 0,
        .rate_ms = rate * (1.0F / 60),
        .heading = either<Real>(moves && speed > 0, 1 / speed * fire.net_wind_kmh, {Real{}, each<Real>(1)}),
        .length_to_breadth = moves ? fire.length_to_breadth : each<Real>(1),
        .intensity_w_m = watts * (fire.surface_kg_m2 + fire.crown_fraction * fire.crown_kg_m2),
        .surface_intensity_w_m =
            watts *
            (crowns ? fire.surface_kg_m2 : fire.surface_kg_m2 + fire.crown_fraction * fire.crown_kg_m2),
        .crowns = crowns,
        .active = fire.crown_fraction >= 0.9F,
        .crowning_intensity_w_m = crowns ? 1000 * fbp_heat * rate_factor * fire.surface_kg_m2 *
                                               (fire.critical_rate + crowning_margin)
                                         : Real{},
        .crown_fraction = fire.crown_fraction,
        .back_rate_ms = (back > least_back ? back : least_back) * (1.0F / 60),
        .byram_flames = moves};
  }
};

}  // namespace burnscape
