#pragma once

#include "kernels/behavior/embers.hpp"
#include "kernels/spread/travel_time_metric.hpp"

namespace burnscape {

/// FlameParameters are what flame lengths and spotting need to know of a cell.
struct FlameParameters {
  float eccentricity = 0;
  float surface_cm = 0;       ///< The head's flame length as a surface fire, by Byram's relation.
  float crown_cm = 0;         ///< The head's flame length as a crown fire, by Thomas's relation.
  float torching_square = 2;  ///< The crowns ignite where (local rate / head rate)^2 reaches this.
  float off_focus = 0;        ///< (k - 1) / e^2 of the TravelTimeMetric; 0 for an ignition at the focus.
  Plume plume;

  /// Returns the flame length, at least 1 cm, of a front that moves at a share of the head's rate. Intensity
  /// is proportional to that rate.
  [[nodiscard]] BURNSCAPE_HD std::uint16_t flame_cm(float square_of_share) const {
    const bool crowns = square_of_share >= torching_square;
    const float power = (crowns ? 1.0F / 3 : 0.23F) * math::rough_log(square_of_share);
    const float length_cm = (crowns ? crown_cm : surface_cm) * math::rough_exp(power);
    return static_cast<std::uint16_t>(math::clamp(length_cm + 0.5F, 1.0F, 65535.0F));
  }

  /// Returns the flame length where fire arrives along a link. A ray at an angle t to the heading meets the
  /// ellipse where the front's normal rate is (1 - e) / sqrt(1 - 2 e cos t + e^2 + (k - 1) sin^2 t) of the
  /// head's, which is one over the gradient of the travel time. For k other than 1, t is measured after
  /// distances across the heading are multiplied by sqrt(k).
  [[nodiscard]] BURNSCAPE_HD std::uint16_t flame_cm(const TravelTimeMetric& metric, float columns,
                                                    float rows) const {
    const float drift = metric.b_columns * columns + metric.b_rows * rows;
    const float head = (1 - eccentricity) * (1 - eccentricity);
    const float aside = math::max(eccentricity - drift / (metric.ticks(columns, rows) + drift), 0.0F);
    const float flank = off_focus != 0 ? off_focus * aside * (2 * eccentricity - aside) : 0;
    return flame_cm(head / (head + 2 * aside + flank));
  }
};

BURNSCAPE_HD FlameParameters make_flame_parameters(const HeadFire& fire, const Canopy& canopy, bool spots,
                                                   double cell_m, double tick_s) {
  const EllipseShape shape = shape_of(fire);
  FlameParameters flame_params{
      static_cast<float>(shape.eccentricity),
      static_cast<float>(100 * flame_length_m(fire.surface_intensity_w_m, FireType::surface))};
  if (shape.k != 1 && shape.eccentricity > 0)
    flame_params.off_focus = static_cast<float>((shape.k - 1) / (shape.eccentricity * shape.eccentricity));
  if (fire.type <= FireType::surface) return flame_params;
  const double torching = fire.crowning_intensity_w_m / fire.surface_intensity_w_m;
  flame_params.crown_cm = static_cast<float>(100 * flame_length_m(fire.intensity_w_m, fire.type));
  flame_params.torching_square = static_cast<float>(torching * torching);
  if (spots)
    flame_params.plume = make_plume({canopy.height_m / units::foot, trees_together(fire, canopy.cover)},
                                    fire.wind_20ft_ms, cell_m, tick_s);
  return flame_params;
}

}  // namespace burnscape
