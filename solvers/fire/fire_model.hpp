#pragma once

#include <vector>

#include "core/case.hpp"
#include "kernels/fire/head_fire.hpp"

namespace burnscape {

/// Every standard fuel under a table of moistures, by model number.
std::vector<Fuel> make_fuels(const MoistureTable& moistures, FireConventions conventions);

Fuel make_fuel(const FuelModel& model, const Moisture& moisture, FireConventions conventions);

/// A tick is the time in which this speed crosses a cell: 1 s for 30 m. It depends on nothing else, so a
/// fire is the same in every case that holds it.
inline constexpr double standard_cell_per_tick_ms = 30;

/// All that decides where a fire from a given cell goes.
struct FireModel {
  const LandscapeSource* landscape = nullptr;
  std::vector<Fuel> fuels;
  WindSource wind;  ///< At 20 ft.
  FireOptions options;
  double duration_s = 0;
  double cell_per_tick_ms = standard_cell_per_tick_ms;
  FireMethod method = FireMethod::travel_time;
  AutomatonSettings automaton;
  std::uint64_t seed = 1;

  /// Over the cells for which `wind` gave `local`, which must outlive the result.
  [[nodiscard]] FireEnvironment environment(const SurfaceWind& local) const {
    return {fuels.data(), local.view(), options};
  }
  [[nodiscard]] double tick_s() const { return landscape->grid().cell_m / cell_per_tick_ms; }
  [[nodiscard]] float minutes_of(double ticks) const {
    return static_cast<float>(ticks * tick_s() / units::minute);
  }
  [[nodiscard]] std::uint32_t duration_ticks() const;
  /// Whether the duration fits lanes of 16 bits.
  [[nodiscard]] bool fits_narrow_lanes() const { return duration_ticks() < UINT16_MAX; }
};

FireModel make_fire_model(const Case& settings, const LandscapeSource& landscape, WindSource wind_20ft);

}  // namespace burnscape
