#pragma once

#include "base/floats.hpp"

/// The equations of the Canadian Fire Behaviour Prediction system that vary from cell to cell (Forestry
/// Canada 1992, ST-X-3, as revised by Wotton, Alexander and Taylor 2009, GLC-X-10). They keep its units:
/// m/min, km/h at 10 m, kg/m2 and kW/m.
namespace burnscape {

/// FbpSpread says how one fuel type spreads in one weather. Its surface rate is `factor` x (share x a (1 -
/// exp(-b ISI))^c + (1 - share) x `hardwood` x the same for D-1).
template <class Real>
struct FbpSpreadOf {
  Real a{};
  Real b = each<Real>(1);
  Real c = each<Real>(1);
  Real calm_term{};  ///< 1 - exp(-b ISI) in calm air.
  Real factor{};     ///< The buildup effect, times any curing factor.
  Real hardwood{};
  Real share = each<Real>(
      1);  ///< That of conifer or dead fir, unless the cell states its own. It is 1 in a pure type.
  Real is_grass{};
};

/// FbpLoad says how much of it burns.
template <class Real>
struct FbpLoadOf {
  Real surface_kg_m2{};
  Real hardwood_kg_m2{};  ///< What burns at the surface in the rest of a mixedwood.
  Real crown_kg_m2{};
  Real crown_base_m{};
  Real is_plantation{};  ///< C-6 has a rate of its own in the crowns.
  Real burnable{};
  Real unused[2]{};  ///< `gather` needs as many members as a run has cells.
};

/// FbpAir holds what all types share in one weather.
struct FbpAir {
  double calm_isi = 0;
  double hardwood_calm_term = 0;
};

template <class Real>
struct FbpFire {
  Vector2<Real> net_wind_kmh;  ///< The wind, plus the wind that would act as the slope does.
  Real isi{};
  Real rate{};
  Real back_rate{};
  Real length_to_breadth{};
  Real crown_fraction{};
  Real surface_kg_m2{};
  Real crown_kg_m2{};  ///< What a whole crown fire would burn.
  Real critical_kw_m{};
  Real critical_rate{};  ///< The surface rate at which the crowns ignite.
};

/// Fuel gives up 18,000 kJ/kg, so an intensity in kW/m is this times kg/m2 times m/min.
inline constexpr float fbp_heat = 300;

/// An FbpCell is one fuel in one weather and at one foliar moisture, in percent.
template <class Real>
struct FbpCell {
  using Scalar = std::conditional_t<std::is_same_v<Real, double>, double, float>;
  static constexpr Scalar hardwood_a = 30;
  static constexpr auto hardwood_b = static_cast<Scalar>(0.0232);
  static constexpr auto hardwood_c = static_cast<Scalar>(1.6);

  FbpSpreadOf<Real> spread;
  FbpLoadOf<Real> load;
  Real foliar_pct;

  /// Returns the surface rate, without `factor`.
  [[nodiscard]] BURNSCAPE_HD Real basic_rate(Real isi) const {
    const Real own = spread.a * math::powf(1 - math::expf(-spread.b * isi), spread.c);
    if (!any(spread.share < 1)) return own;
    const Real hardwood = hardwood_a * math::powf(1 - math::expf(-hardwood_b * isi), hardwood_c - Real{});
    return spread.share * own + (1 - spread.share) * spread.hardwood * hardwood;
  }

  [[nodiscard]] BURNSCAPE_HD static Real crown_fraction_at(Real rate, Real critical_rate) {
    const MaskOf<Real> crowns = rate > critical_rate;
    return any(crowns) ? (crowns ? 1 - math::expf(-0.23F * (rate - critical_rate)) : Real{}) : Real{};
  }

  /// Returns the rate of C-6 through its crowns, which falls as the foliar moisture effect does.
  [[nodiscard]] BURNSCAPE_HD Real crown_rate(Real isi) const {
    const Real warmth = 1.5F - 0.00275F * foliar_pct;
    const Real effect = 1000 * (warmth * warmth) * (warmth * warmth) / (460 + 25.9F * foliar_pct);
    return 60 / 0.778F * effect * (1 - math::expf(-0.0497F * isi));
  }

  /// Returns the rate for a surface rate. In C-6 it is raised toward the crown rate, by the crown fraction
  /// burned.
  [[nodiscard]] BURNSCAPE_HD Real with_crowns(Real surface, Real isi, Real critical_rate) const {
    if (!any(load.is_plantation > 0)) return surface;
    const Real gain = crown_fraction_at(surface, critical_rate) * at_least(crown_rate(isi) - surface, 0);
    return load.is_plantation > 0 ? surface + gain : surface;
  }

  /// Returns the wind that would speed a fire up as much as a slope, given as rise over run, does. The slope
  /// multiplies the rate in calm air by exp(3.533 slope^1.2), or by 10 from 70%.
  [[nodiscard]] BURNSCAPE_HD Real slope_wind_kmh(Real slope, const FbpAir& air, Real critical_rate) const {
    const Real calm_isi = static_cast<Scalar>(air.calm_isi) - Real{};
    const Real log_factor = slope >= static_cast<Scalar>(0.7) ? each<Real>(2.302585093F)
                                                              : 3.533F * math::powf(slope, each<Real>(1.2F));
    const auto isi_for = [&](Real calm_term, Real b, Real c) {
      const Real term = at_most(calm_term * math::expf(log_factor / c), 0.99F);
      // The series keeps the digits that 1 - term would lose.
      return (term < 1e-3F ? term * (1 + term / 2) : -math::logf(1 - term)) / b;
    };
    Real calm_term = spread.calm_term;
    if (any(load.is_plantation > 0))
      calm_term = load.is_plantation > 0
                      ? math::powf(with_crowns(basic_rate(calm_isi), calm_isi, critical_rate) / spread.a,
                                   1 / spread.c)
                      : calm_term;
    Real isi = isi_for(calm_term, spread.b, spread.c);
    if (any(spread.share < 1))
      isi = spread.share * isi +
            (1 - spread.share) * isi_for(static_cast<Scalar>(air.hardwood_calm_term) - Real{},
                                         hardwood_b - Real{}, hardwood_c - Real{});
    const Real ratio = isi / calm_isi;
    const Real light = math::logf(ratio) * static_cast<Scalar>(1 / 0.05039);
    if (!any(light > 40)) return light;
    const Real strong =
        ratio < 0.999F * 12 ? 28 - math::logf(1 - ratio * (1.0F / 12)) * (1 / 0.0818F) : each<Real>(112.45F);
    return light > 40 ? strong : light;
  }

  /// Returns the ISI as a multiple of that in calm air. From 40 km/h it levels off.
  [[nodiscard]] BURNSCAPE_HD static Real wind_factor(Real wind_kmh, Real exponential) {
    if (!any(wind_kmh >= 40)) return exponential;
    return wind_kmh >= 40 ? 12 * (1 - math::expf(-0.0818F * (wind_kmh - 28))) : exponential;
  }

  [[nodiscard]] BURNSCAPE_HD Real length_to_breadth(Real wind_kmh) const {
    const MaskOf<Real> is_grass = spread.is_grass > 0;
    const Real power = math::powf(is_grass ? wind_kmh : 1 - math::expf(-0.03F * wind_kmh),
                                  is_grass ? each<Real>(0.464F) : each<Real>(2.155F));
    return is_grass ? (wind_kmh >= 1 ? 1.1F * power : each<Real>(1)) : 1 + 8.729F * power;
  }

  /// Returns the steady fire. `gradient` points uphill. A `stated_isi` above 0 replaces the head's own.
  [[nodiscard]] BURNSCAPE_HD FbpFire<Real> burn(const FbpAir& air, Vector2<Real> wind_kmh,
                                                Vector2<Real> gradient, Scalar stated_isi = 0) const {
    FbpFire<Real> fire{wind_kmh};
    fire.surface_kg_m2 =
        at_least(spread.share * load.surface_kg_m2 + (1 - spread.share) * load.hardwood_kg_m2, 1e-6F);
    fire.crown_kg_m2 = spread.share * load.crown_kg_m2;
    // Van Wagner's (1977) critical intensity is 0.001 (base height x heat of ignition)^1.5.
    const Real ignition = load.crown_base_m * (460 + 25.9F * foliar_pct);
    fire.critical_kw_m = 0.001F * ignition * root(ignition);
    fire.critical_rate = fire.critical_kw_m / (fbp_heat * fire.surface_kg_m2);
    if (const Real slope = magnitude(gradient); any(slope > 0))
      fire.net_wind_kmh = either<Real>(
          slope > 0, wind_kmh + slope_wind_kmh(slope, air, fire.critical_rate) / slope * gradient, wind_kmh);
    const Real speed = magnitude(fire.net_wind_kmh);
    const Real exponential = math::expf(static_cast<Scalar>(0.05039) * speed);
    const auto calm_isi = static_cast<Scalar>(air.calm_isi);
    fire.isi = stated_isi > 0 ? stated_isi - Real{} : calm_isi * wind_factor(speed, exponential);
    const Real surface = spread.factor * basic_rate(fire.isi);
    fire.rate = with_crowns(surface, fire.isi, fire.critical_rate);
    const MaskOf<Real> can_crown = load.crown_kg_m2 > 0 && (load.is_plantation == 0 || fire.rate > surface);
    fire.crown_fraction = crown_fraction_at(can_crown ? surface : Real{}, fire.critical_rate);
    const Real back_isi = calm_isi / exponential;
    fire.back_rate = with_crowns(spread.factor * basic_rate(back_isi), back_isi, fire.critical_rate);
    fire.length_to_breadth = length_to_breadth(speed);
    return fire;
  }
};

/// FbpFoliage gives conifers' foliar moisture, which dips for some weeks round a day in spring.
struct FbpFoliage {
  float fixed_pct = 100;  ///< This holds if `day` is 0.
  float day = 0;          ///< The day of the year.
  float lowland_dip = 0;  ///< The day of the dip where the elevation is unknown, or not above the sea.
  float upland_dip = 0;   ///< Elsewhere the dip comes 0.0172 days a metre after this day.

  template <class Real>
  [[nodiscard]] BURNSCAPE_HD Real dip_day(Real elevation_m) const {
    return to_real(
        truncated((elevation_m > 0 ? upland_dip + 0.0172F * elevation_m : each<Real>(lowland_dip)) + 0.5F));
  }
  template <class Real>
  [[nodiscard]] BURNSCAPE_HD Real percent_at(Real elevation_m) const {
    if (day == 0) return each<Real>(fixed_pct);
    const Real days = magnitude(day - dip_day(elevation_m));
    return days < 30   ? 85 + 0.0189F * days * days
           : days < 50 ? 32.9F + days * (3.17F - 0.0288F * days)
                       : each<Real>(120);
  }
};

}  // namespace burnscape
