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

/// DampingTerms say how the dead moistures damp a bed's reaction. Both weightings are over the moisture of
/// extinction.
template <class Real>
struct DampingTermsOf {
  BySize<Real> by_area;
  BySize<Real> by_fine_load;  ///< This weighting sets the live fuel's moisture of extinction.
  Real dead_extinction = each<Real>(1);
  Real live_moisture{};
};

/// HeatTerms say how much heat a bed gives and needs.
template <class Real>
struct HeatTermsOf {
  BySize<Real> sink_growth;  ///< The heat sink is its value for dry dead fuel, times 1 + these . moistures.
  Real rate_per_reaction{};  ///< The calm rate per unit of reaction intensity, for dry dead fuel.
  Real dead_reaction{};      ///< The reaction intensities of the dead and the live fuel, undamped.
  Real live_reaction{};
  Real fine_ratio{};  ///< 2.9 times the fine dead load over the fine live load.
  Real heat_per_reaction{};
};

/// FuelTerms are a fuel model under one set of live moistures. A bed follows for any dead moistures in a few
/// operations, so that each cell can have its own.
template <class Real>
struct FuelTermsOf {
  FuelBedOf<Real> bed;  ///< Its rate, reaction, heat and wind limit are not set.
  DampingTermsOf<Real> damping;
  HeatTermsOf<Real> heat;

  [[nodiscard]] BURNSCAPE_HD FuelBedOf<Real> at(const BySize<Real>& dead) const {
    using Number = std::conditional_t<std::is_same_v<Real, double>, double, float>;
    const auto weighted = [&](const BySize<Real>& by) {
      return by.dead_1h * dead.dead_1h + by.dead_10h * dead.dead_10h + by.dead_100h * dead.dead_100h;
    };
    const auto damped = [](Real reaction, Real ratio) {
      return ratio < 1
                 ? reaction * (1 + ratio * (Number{-2.59} + ratio * (Number{5.11} - ratio * Number{3.52})))
                 : Real{};
    };
    const Real live_extinction = heat.fine_ratio * (1 - weighted(damping.by_fine_load)) - Number{0.226};
    const Real reaction = damped(heat.dead_reaction, weighted(damping.by_area)) +
                          damped(heat.live_reaction,
                                 damping.live_moisture / math::max(damping.dead_extinction, live_extinction));
    FuelBedOf<Real> result = bed;
    result.calm_rate_ms = reaction * heat.rate_per_reaction / (1 + weighted(heat.sink_growth));
    result.reaction_btu_ft2_min = reaction;
    result.heat_j_m2 = reaction * heat.heat_per_reaction;
    result.highest_factor =
        bed.wind_scale * math::powf(Number{0.9 * units::foot_per_minute} * reaction, bed.wind_exponent);
    return result;
  }
};

namespace fuel_bed_detail {

inline constexpr double particle_density_lb_ft3 = 32;
inline constexpr int max_particles = 4;

struct Particle {
  double load = 0;
  double sav = 0;
  int kind = 0;  ///< Which of its category's moistures it has.
};

/// A Category is the dead or the live fuel, with its particles averaged by surface area. Its arrays have a
/// sum for each kind of moisture.
struct Category {
  double area = 0;
  double load = 0;
  double net_load = 0;
  double sav = 0;
  double share[3]{};
  double heated_share[3]{};  ///< The shares times their effective heating numbers.
  double fine_load[3]{};
};

BURNSCAPE_HD double total(const double (&by_kind)[3]) { return by_kind[0] + by_kind[1] + by_kind[2]; }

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
    sum.load += particle.load;
    sum.net_load += class_share * particle.load * (1 - total_minerals);
    sum.sav += share * particle.sav;
    sum.share[particle.kind] += share;
    sum.heated_share[particle.kind] += share * math::exp(-138 / particle.sav);
    sum.fine_load[particle.kind] += particle.load * math::exp(-fineness / particle.sav);
  }
  return sum;
}

BURNSCAPE_HD double cured_share(double herb_moisture, FireConventions conventions) {
  if (herb_moisture < 0.3) return 1;
  if (herb_moisture > 1.2) return 0;
  return conventions == FireConventions::behave ? 1.333 - 1.11 * herb_moisture : (1.2 - herb_moisture) / 0.9;
}

}  // namespace fuel_bed_detail

/// Returns a fuel model's terms. It reads only the live moistures.
BURNSCAPE_HD FuelTermsOf<double> make_fuel_terms(const FuelModel& model, const Moisture& moisture,
                                                 FireConventions conventions) {
  using namespace fuel_bed_detail;
  const double cured = model.dynamic ? model.herb_lb_ft2 * cured_share(moisture.live_herb, conventions) : 0;
  const Particle dead_particles[max_particles]{{model.dead_1h_lb_ft2, model.dead_1h_sav_per_ft, 0},
                                               {model.dead_10h_lb_ft2, 109, 1},
                                               {model.dead_100h_lb_ft2, 30, 2},
                                               {cured, model.herb_sav_per_ft, 0}};
  const Particle live_particles[max_particles]{{model.herb_lb_ft2 - cured, model.herb_sav_per_ft, 0},
                                               {model.woody_lb_ft2, model.woody_sav_per_ft, 1}};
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
  const double propagating_flux =
      math::exp((0.792 + 0.681 * std::sqrt(sav)) * (packing + 0.1)) / (192 + 0.2595 * sav);

  // The heat of preignition is 250 + 1116 M Btu/lb, for a moisture M.
  const auto of_live = [&](const double(&by)[3]) {
    return by[0] * moisture.live_herb + by[1] * moisture.live_woody;
  };
  const double dry_ignition_heat =
      dead_share * 250 * total(dead.heated_share) +
      (1 - dead_share) * (250 * total(live.heated_share) + 1116 * of_live(live.heated_share));
  const auto scaled = [](const double(&by)[3], double factor) {
    return BySize<double>{factor * by[0], factor * by[1], factor * by[2]};
  };
  const bool has_both = total(dead.fine_load) > 0 && total(live.fine_load) > 0;
  const double wind_scale = 7.47 * math::exp(-0.133 * math::pow(sav, 0.55)) *
                            math::pow(relative_packing, -0.715 * math::exp(-3.59e-4 * sav));
  const double wind_exponent = 0.02526 * math::pow(sav, 0.54);
  return {
      {.wind_scale = wind_scale * math::pow(1 / units::foot_per_minute, wind_exponent),
       .wind_exponent = wind_exponent,
       .slope_scale = 5.275 * math::pow(packing, -0.3),
       .depth_ft = model.depth_ft},
      {.by_area = scaled(dead.share, 1 / model.dead_extinction),
       .by_fine_load =
           scaled(dead.fine_load, has_both ? 1 / (total(dead.fine_load) * model.dead_extinction) : 0),
       .dead_extinction = model.dead_extinction,
       .live_moisture = of_live(live.share)},
      {.sink_growth = scaled(dead.heated_share, dead_share * 1116 / dry_ignition_heat),
       .rate_per_reaction = propagating_flux / (bulk_density * dry_ignition_heat) * units::foot_per_minute,
       .dead_reaction = reaction_velocity * mineral_damping * dead.net_load * model.dead_heat_btu_lb,
       .live_reaction = reaction_velocity * mineral_damping * live.net_load * model.live_heat_btu_lb,
       .fine_ratio = has_both ? 2.9 * total(dead.fine_load) / total(live.fine_load) : 0,
       .heat_per_reaction = 384 / sav * units::btu / (units::foot * units::foot)}};
}

/// Converts a struct of doubles, such as a FuelBedOf<double>, to the same struct of another precision.
template <class Real, template <class> class Record>
Record<Real> in_precision(const Record<double>& exact) {
  constexpr std::size_t count = sizeof exact / sizeof(double);
  std::array<Real, count> rounded{};
  std::ranges::transform(std::bit_cast<std::array<double, count>>(exact), rounded.begin(),
                         [](double value) { return static_cast<Real>(value); });
  return std::bit_cast<Record<Real>>(rounded);
}

template <class Real = float>
FuelBedOf<Real> make_fuel_bed(const FuelModel& model, const Moisture& moisture, FireConventions conventions) {
  return in_precision<Real>(make_fuel_terms(model, moisture, conventions)
                                .at({moisture.dead_1h, moisture.dead_10h, moisture.dead_100h}));
}

}  // namespace burnscape
