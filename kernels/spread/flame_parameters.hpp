#pragma once

#include "kernels/behavior/embers.hpp"
#include "kernels/spread/travel_time_metric.hpp"

namespace burnscape {

/// What flame lengths and spotting need to know of a cell.
struct FlameParameters {
  float eccentricity = 0;
  float surface_cm = 0;  ///< The head's flame length, by Byram's relation and by Thomas's.
  float crown_cm = 0;
  float torching_square = 2;  ///< Of the share of the head's rate at which the crowns catch.
  float off_focus = 0;        ///< (k - 1) / e^2 of the TravelTimeMetric; 0 for an ignition at the focus.
  Plume plume;

  /// For a front that moves at a share of the head's rate. Never 0.
  [[nodiscard]] BURNSCAPE_HD std::uint16_t flame_cm(float square_of_share) const {
    const bool crowns = square_of_share >= torching_square;
    const float power = (crowns ? 1.0F / 3 : 0.23F) * math::rough_log(square_of_share);
    const float length_cm = (crowns ? crown_cm : surface_cm) * math::rough_exp(power);
    return static_cast<std::uint16_t>(math::clamp(length_cm + 0.5F, 1.0F, 65535.0F));
  }

  /// Where fire comes along a link. A ray at an angle t to the heading meets the ellipse where the front's
  /// normal rate is (1 - e) / sqrt(1 - 2 e cos t + e^2) of the head's: one over the gradient of the travel
  /// time.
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
