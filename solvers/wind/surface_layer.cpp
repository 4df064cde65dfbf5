#include "solvers/wind/surface_layer.hpp"

namespace burnscape {
namespace {

constexpr double gravity = 9.81;

/// Returns rho cp of air in J/m3/K. Like WindNinja, it is linear between tabulated values at sea level.
double heat_capacity(double kelvin) {
  constexpr double density[]{1.7458, 1.3947, 1.1614, 0.995};
  constexpr double specific_heat[]{1007, 1006, 1007, 1009};
  const double place = (kelvin - 200) / 50;
  const int below = std::clamp(static_cast<int>(place), 0, 2);
  const auto between = [&](const double* table) {
    return table[below] + (place - below) * (table[below + 1] - table[below]);
  };
  return between(density) * between(specific_heat);
}

/// Returns the sunlight that the ground absorbs. Trees are darker than grass and brush.
double absorbed_w_m2(const SurfaceWeather& weather, Roughness ground, double incidence) {
  constexpr double shortest_trees_m = 5;
  const double albedo = ground.height_m >= shortest_trees_m ? 0.1 : 0.25;
  const double clear_w_m2 = std::max(0.0, 990 * weather.sun.above_air_w_m2 / 1353 * incidence - 30);
  return (1 - albedo) * clear_w_m2 * (1 - 0.75 * math::pow(weather.cloud_cover, 3.4));
}

}  // namespace

SurfaceLayer surface_layer(const SurfaceWeather& weather, Roughness ground, double incidence,
                           double coriolis_per_s) {
  constexpr double lightest_wind_ms = 1.788;
  constexpr int most_iterations = 50;
  const double kelvin = weather.temperature_c + 273.15;
  const double absorbed = absorbed_w_m2(weather, ground, incidence);
  const double fourth = kelvin * kelvin * kelvin * kelvin;
  const double net_w_m2 =
      (absorbed + 5.31e-13 * fourth * kelvin * kelvin - 5.67e-8 * fourth + 60 * weather.cloud_cover) / 1.12;
  // The soil takes 15% of the net radiation, and evaporation half of the rest.
  const double heating = gravity * 0.5 * 0.85 * net_w_m2 / (heat_capacity(kelvin) * kelvin);
  const double cooling_term = (96 - 60 * weather.cloud_cover - absorbed) / 2870;
  // Returns the flux at a friction velocity. Under cooling that follows from the temperature scale theta*.
  const auto flux_at = [&](double friction_ms) {
    if (heating > 0) return heating;
    const double q = friction_ms / 50;
    const double m = q * q * (15 + 6600 * q);
    return -gravity * friction_ms *
           std::max(std::sqrt(std::max(0.0, m * m + q * q * (cooling_term + 1.55 * q))) - m, 0.0);
  };

  const double reference_m =
      std::max<double>(weather.wind_height_m + ground.height_m - ground.displacement_m, 3 * ground.length_m);
  const double neutral_log = math::log(reference_m / ground.length_m);
  const double drive_ms = von_karman * std::max(weather.wind_speed_ms, lightest_wind_ms);
  double friction_ms = drive_ms / neutral_log;
  double flux = 0;
  double inverse_length = 0;
  // The Obukhov length and the friction velocity depend on each other, and are iterated to within 1%.
  for (int round = 0; round < most_iterations; ++round) {
    flux = flux_at(friction_ms);
    inverse_length = -von_karman * flux / (friction_ms * friction_ms * friction_ms);
    const auto psi = [&](double height_m) {
      return stability_correction(static_cast<float>(height_m), static_cast<float>(inverse_length));
    };
    const double last_ms = friction_ms;
    friction_ms = drive_ms / (neutral_log - psi(reference_m) + psi(ground.length_m));
    if (std::fabs(friction_ms - last_ms) <= 0.01 * last_ms) {
      if (flux < 0) flux *= friction_ms / last_ms;
      break;
    }
  }
  double depth_m = 0.2 * friction_ms / coriolis_per_s;
  if (inverse_length > 0)
    depth_m = std::min(depth_m, 0.4 * std::sqrt(friction_ms / (inverse_length * coriolis_per_s)));
  return {flux, {static_cast<float>(inverse_length), static_cast<float>(std::max(depth_m, reference_m))}};
}

}  // namespace burnscape
