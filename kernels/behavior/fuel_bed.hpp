#pragma once

#include "base/floats.hpp"
#include "base/units.hpp"
#include "model/fuel_models.hpp"

/// Rothermel's surface model (1972, INT-115, as amended by Albini 1976, INT-30) gives the rate of spread as
///
///     R = I_R xi (1 + phi_w + phi_s) / (rho_b epsilon Q_ig),
///
/// for a reaction intensity I_R, a propagating flux ratio xi, wind and slope factors phi_w and phi_s, and a
/// heat sink below the line. This file holds the part that depends on fuel and moisture alone. Its constants
/// were fitted in feet, pounds, minutes and Btu, so those units are used here.
namespace burnscape {

/// A FuelBed holds the terms of Rothermel's equation for one fuel model under one set of moistures.
template <class Real>
struct FuelBedOf {
  Real calm_rate_ms{};  ///< The rate without wind or slope.
  Real reaction_btu_ft2_min{};
  Real heat_j_m2{};                 ///< The heat released in the flaming front.
  Real wind_scale = each<Real>(1);  ///< The wind factor is wind_scale U^wind_exponent, U in m/s.
  Real wind_exponent = each<Real>(1);
  Real slope_scale{};  ///< The slope factor is slope_scale tan^2(slope).
  Real depth_ft = each<Real>(1);
  /// The wind limit: the factor of a wind, in ft/min, of 0.9 times the reaction intensity (Rothermel 1972,
  /// equation 87).
  Real highest_factor{};
};
using FuelBed = FuelBedOf<float>;

namespace fuel_bed_detail {

inline constexpr double particle_density_lb_ft3 = 32;
inline constexpr int max_particles = 4;

struct Particle {
  double load = 0;
  double sav = 0;
  double moisture = 0;
};

/// A Category is the dead or the live fuel, with its particles averaged by surface area.
struct Category {
  double area = 0;
  double load = 0;
  double net_load = 0;
  double sav = 0;
  double moisture = 0;
  double ignition_heat = 0;  ///< The heat of preignition in Btu/lb, times the effective heating number.
  double fine_load = 0;
  double fine_water = 0;
};

BURNSCAPE_HD int size_class(double sav) {
  int result = 0;
  for (const double lower_edge : {16.0, 48.0, 96.0, 192.0, 1200.0}) result += sav >= lower_edge ? 1 : 0;
  return result;
}

/// Averages particles into a category. Its fine load, which sets the live moisture of extinction, weights
/// each load by exp(-fineness / sav).
BURNSCAPE_HD Category weigh(const Particle (&particles)[max_particles], double fineness) {
  constexpr double total_minerals = 0.0555;
  Category sum;
  for (const Particle& particle : particles) sum.area += particle.load * particle.sav;
  for (const Particle& particle : particles) {
    if (particle.load <= 0 || particle.sav <= 0) continue;
    const double share = particle.load * particle.sav / sum.area;
    // Net load alone is weighted by the share of the particle's whole size class (Albini 1976).
    double class_share = 0;
    for (const Particle& other : particles) {
      if (size_class(other.sav) == size_class(particle.sav)) class_share += other.load * other.sav / sum.area;
    }
    const double fine_load = particle.load * math::exp(-fineness / particle.sav);
    sum.load += particle.load;
    sum.net_load += class_share * particle.load * (1 - total_minerals);
    sum.sav += share * particle.sav;
    sum.moisture += share * particle.moisture;
    sum.ignition_heat += share * math::exp(-138 / particle.sav) * (250 + 1116 * particle.moisture);
    sum.fine_load += fine_load;
    sum.fine_water += fine_load * particle.moisture;
  }
  return sum;
}

BURNSCAPE_HD double cured_share(double herb_moisture, FireConventions conventions) {
  if (herb_moisture < 0.3) return 1;
  if (herb_moisture > 1.2) return 0;
  return conventions == FireConventions::behave ? 1.333 - 1.11 * herb_moisture : (1.2 - herb_moisture) / 0.9;
}

BURNSCAPE_HD double moisture_damping(double moisture, double extinction) {
  const double ratio = moisture / extinction;
  return ratio < 1 ? math::polynomial(ratio, 1, -2.59, 5.11, -3.52) : 0;
}

BURNSCAPE_HD double live_extinction(const Category& dead, const Category& live, double dead_extinction) {
  if (live.fine_load <= 0 || dead.fine_load <= 0) return dead_extinction;
  const double dryness = 1 - dead.fine_water / dead.fine_load / dead_extinction;
  return math::max(dead_extinction, 2.9 * dead.fine_load / live.fine_load * dryness - 0.226);
}

}  // namespace fuel_bed_detail

template <class Real = float>
BURNSCAPE_HD FuelBedOf<Real> make_fuel_bed(const FuelModel& model, const Moisture& moisture,
                                           FireConventions conventions) {
  using namespace fuel_bed_detail;
  const double cured = model.dynamic ? model.herb_lb_ft2 * cured_share(moisture.live_herb, conventions) : 0;
  const Particle dead_particles[max_particles]{
      {model.dead_1h_lb_ft2, model.dead_1h_sav_per_ft, moisture.dead_1h},
      {model.dead_10h_lb_ft2, 109, moisture.dead_10h},
      {model.dead_100h_lb_ft2, 30, moisture.dead_100h},
      {cured, model.herb_sav_per_ft, moisture.dead_1h}};
  const Particle live_particles[max_particles]{
      {model.herb_lb_ft2 - cured, model.herb_sav_per_ft, moisture.live_herb},
      {model.woody_lb_ft2, model.woody_sav_per_ft, moisture.live_woody}};
  const Category dead = weigh(dead_particles, 138);
  const Category live = weigh(live_particles, 500);
  if (dead.area + live.area <= 0 || model.depth_ft <= 0) return {};

  const double dead_share = dead.area / (dead.area + live.area);
  const double sav = dead_share * dead.sav + (1 - dead_share) * live.sav;
  const double bulk_density = (dead.load + live.load) / model.depth_ft;
  const double packing = bulk_density / particle_density_lb_ft3;
  const double relative_packing = packing / (3.348 * math::pow(sav, -0.8189));

  const double shape = 133 * math::pow(sav, -0.7913);
  const double sav_15 = sav * std::sqrt(sav);
  const double reaction_velocity = sav_15 / (495 + 0.0594 * sav_15) * math::pow(relative_packing, shape) *
                                   math::exp(shape * (1 - relative_packing));
  const double mineral_damping = 0.174 * math::pow(0.010, -0.19);
  const double dead_heat =
      dead.net_load * model.dead_heat_btu_lb * moisture_damping(dead.moisture, model.dead_extinction);
  const double live_heat =
      live.net_load * model.live_heat_btu_lb *
      moisture_damping(live.moisture, live_extinction(dead, live, model.dead_extinction));
  const double reaction = reaction_velocity * mineral_damping * (dead_heat + live_heat);

  const double propagating_flux =
      math::exp((0.792 + 0.681 * std::sqrt(sav)) * (packing + 0.1)) / (192 + 0.2595 * sav);
  const double heat_sink =
      bulk_density * (dead_share * dead.ignition_heat + (1 - dead_share) * live.ignition_heat);
  const double wind_scale = 7.47 * math::exp(-0.133 * math::pow(sav, 0.55)) *
                            math::pow(relative_packing, -0.715 * math::exp(-3.59e-4 * sav));
  const double wind_exponent = 0.02526 * math::pow(sav, 0.54);
  const auto real = [](double value) { return static_cast<Real>(value); };
  return {.calm_rate_ms = real(reaction * propagating_flux / heat_sink * units::foot_per_minute),
          .reaction_btu_ft2_min = real(reaction),
          .heat_j_m2 = real(reaction * 384 / sav * units::btu / (units::foot * units::foot)),
          .wind_scale = real(wind_scale * math::pow(1 / units::foot_per_minute, wind_exponent)),
          .wind_exponent = real(wind_exponent),
          .slope_scale = real(5.275 * math::pow(packing, -0.3)),
          .depth_ft = real(model.depth_ft),
          .highest_factor = real(wind_scale * math::pow(0.9 * reaction, wind_exponent))};
}

}  // namespace burnscape
