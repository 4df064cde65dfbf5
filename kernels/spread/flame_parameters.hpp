#pragma once

#include "kernels/behavior/embers.hpp"
#include "kernels/spread/travel_time_metric.hpp"

namespace burnscape {

/// A FlameShape says how a cell's flame length varies round the ellipse.
template <class Real>
struct FlameShape {
  Real eccentricity{};
  Real surface_cm{};                     ///< The head's flame length as a surface fire, by Byram's relation.
  Real crown_cm{};                       ///< The head's flame length as a crown fire, by Thomas's relation.
  Real torching_square = each<Real>(2);  ///< The crowns ignite where (local rate / head rate)^2 reaches this.
  Real off_focus{};  ///< (k - 1) / e^2 of the TravelTimeMetric; 0 for an ignition at the focus.
  Real crown_power = each<Real>(1.0F / 3);  ///< Half the power of intensity in the crown fire's relation.

  /// Returns the flame length, from 1 to 65,535 cm, of a front that moves at a share of the head's rate.
  /// Intensity is proportional to that rate.
  [[nodiscard]] BURNSCAPE_HD IntsOf<Real> flame_cm(Real square_of_share) const {
    const MaskOf<Real> crowns = square_of_share >= torching_square;
    const Real power = (crowns ? crown_power : each<Real>(0.23F)) * math::rough_log(square_of_share);
    const Real length_cm = (crowns ? crown_cm : surface_cm) * math::rough_exp(power);
    return truncated(at_most(at_least(length_cm + 0.5F, 1), 65535));
  }

  /// Returns the flame length where fire arrives along a link. A ray at an angle t to the heading meets the
  /// ellipse where the front's normal rate is (1 - e) / sqrt(1 - 2 e cos t + e^2 + (k - 1) sin^2 t) of the
  /// head's, which is one over the gradient of the travel time. For k other than 1, t is measured after
  /// distances across the heading are multiplied by sqrt(k).
  template <class Step>
  [[nodiscard]] BURNSCAPE_HD IntsOf<Real> flame_cm(const MetricOf<Real>& metric, Step columns,
                                                   Step rows) const {
    const Real drift = metric.b_columns * columns + metric.b_rows * rows;
    const Real head = (1 - eccentricity) * (1 - eccentricity);
    const Real aside = at_least(eccentricity - drift / (metric.ticks(columns, rows) + drift), 0);
    return flame_cm(head / (head + 2 * aside + off_focus * aside * (2 * eccentricity - aside)));
  }
};

template <class Real>
BURNSCAPE_HD FlameShape<Real> make_flame_shape(const HeadFireOf<Real>& fire) {
  const auto [eccentricity, k] = shape_of(fire);
  FlameShape<Real> shape{eccentricity, 100 * surface_flame_m(fire.surface_intensity_w_m)};
  if (const MaskOf<Real> off_focus = k != 1 && eccentricity > 0; any(off_focus))
    shape.off_focus = off_focus ? (k - 1) / (eccentricity * eccentricity) : Real{};
  if (!any(fire.crowns)) return shape;
  const Real torching = fire.crowning_intensity_w_m / fire.surface_intensity_w_m;
  shape.crown_cm = fire.crowns ? 100 * crown_flame_m(fire.intensity_w_m) : shape.crown_cm;
  if (any(fire.byram_flames)) {
    shape.crown_cm =
        fire.crowns && fire.byram_flames ? 100 * surface_flame_m(fire.intensity_w_m) : shape.crown_cm;
    shape.crown_power = fire.crowns && fire.byram_flames ? each<Real>(0.23F) : shape.crown_power;
  }
  shape.torching_square = fire.crowns ? torching * torching : shape.torching_square;
  return shape;
}

/// Returns a cell's flame length from those of the links that brought fire to it first. In uniform fuel a ray
/// is a mix of two links, either of which may come last.
template <class Length>
BURNSCAPE_HD Length mean_flame_cm(Length shortest, Length longest) {
  return shortest + static_cast<Length>(longest - shortest) / 2;
}

/// FlameParameters are what flame lengths and spotting need to know of a cell.
struct FlameParameters : FlameShape<float> {
  Plume plume;
};

/// MetricTerms turn one cell's head fire into its metric and flame parameters.
struct MetricTerms {
  double cell_m;
  double cell_per_tick_ms;
  bool spots;

  [[nodiscard]] BURNSCAPE_HD TravelTimeMetric metric(const HeadFire& fire, const LandCell& land) const {
    return make_metric(fire, land.gradient, land.ground != Ground::no_data,
                       static_cast<float>(cell_per_tick_ms));
  }
  [[nodiscard]] BURNSCAPE_HD Plume plume(const HeadFire& fire, const CellSite& site) const {
    return spots ? plume_of(fire, site, cell_m, cell_m / cell_per_tick_ms) : Plume{};
  }
  [[nodiscard]] BURNSCAPE_HD FlameParameters flame_parameters(const HeadFire& fire,
                                                              const CellSite& site) const {
    return {make_flame_shape(fire), plume(fire, site)};
  }
};

}  // namespace burnscape
