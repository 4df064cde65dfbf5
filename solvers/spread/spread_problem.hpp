#pragma once

#include <vector>

#include "kernels/behavior/flame_parameters.hpp"
#include "model/case.hpp"
#include "model/periods.hpp"
#include "model/scenarios.hpp"

namespace burnscape {

/// Every fuel under a table of moistures, by model number.
using FuelTable = std::shared_ptr<const std::vector<Fuel>>;
FuelTable make_fuels(const MoistureTable& moistures, const FireSettings& settings,
                     std::span<const FuelModel> custom = {});
inline constexpr std::size_t fuel_table_bytes = sizeof(Fuel) * fuel_numbers;
Fuel make_fuel(const FuelModel& problem, const Moisture& moisture, FireConventions conventions);
/// With its rate factor.
Fuel make_fuel(const FuelModel& problem, const Moisture& moisture, const FireSettings& settings);

/// A tick is the time in which this speed crosses a cell: 1 s for 30 m. It depends on nothing else, so a
/// fire is the same in every case that holds it.
inline constexpr double standard_cell_per_tick_ms = 30;

/// A raster's values over a box within the grid, for any thread; NaN where it has none.
using LayerSource = std::function<Raster<double>(Box cells, int band)>;

/// What shapes a cell's fire beside its landscape and the table of fuels. Only the host can work that out.
struct LocalSources {
  std::array<LayerSource, moisture_members.size()> moistures;  ///< As fractions. Any may be empty.
  std::vector<LayerSource> layers;
  FormulaSet formulas;
  FireSettings fire;
  MoistureTable moisture;
};

struct SpreadProblem;

/// Weather that changes while a fire burns.
struct Timeline {
  std::function<std::vector<Period>(const Scenario&)> periods_of;
  std::function<SpreadProblem(const Scenario&)> model_in;  ///< A period's weather.
};

/// All that decides where a fire from a given cell goes.
struct SpreadProblem {
  const LandscapeSource* landscape = nullptr;
  FuelTable fuels;
  WindSource wind;  ///< At 20 ft.
  FireOptions options;
  double duration_s = 0;
  double cell_per_tick_ms = standard_cell_per_tick_ms;
  FireMethod method = FireMethod::travel_time;
  AutomatonSettings automaton;
  std::uint64_t seed = 1;
  Spotting spotting;
  BatchWeight weight;
  int fuels_from = 0;  ///< The first scenario with the same fuels.
  int links_from = 0;  ///< The scenario whose links this one burns over.
  Scenario weather;
  std::shared_ptr<const LocalSources> local;  ///< May be null.
  std::shared_ptr<const Timeline>
      timeline;  ///< Null in constant weather; otherwise it gives the fuels and the wind.

  [[nodiscard]] bool spots() const { return spotting.threshold > 0; }
  [[nodiscard]] std::uint32_t ember_key(std::int64_t fire) const;

  /// Over the cells for which `wind` gave `surface`, which must outlive the result.
  [[nodiscard]] FireEnvironment environment(const SurfaceWind& surface) const {
    return {fuels->data(), surface.view(), options};
  }
  [[nodiscard]] double tick_s() const { return landscape->grid().cell_m / cell_per_tick_ms; }
  [[nodiscard]] float minutes_of(double ticks) const {
    return static_cast<float>(ticks * tick_s() / units::minute);
  }
  [[nodiscard]] std::uint32_t ticks_within(double seconds) const;
  [[nodiscard]] std::uint32_t duration_ticks() const { return ticks_within(duration_s); }
  /// Whether the duration fits lanes of 16 bits.
  [[nodiscard]] bool fits_narrow_lanes() const { return duration_ticks() < UINT16_MAX; }
};

/// A model for each scenario, not owned. They differ only in their weather, durations and weights.
struct SpreadProblems : std::span<const SpreadProblem> {
  SpreadProblems(const SpreadProblem& only) : span(&only, 1) {}
  SpreadProblems(const std::vector<SpreadProblem>& all) : span(all) {}

  [[nodiscard]] const SpreadProblem& of(const FireBatch& batch) const {
    return (*this)[batch.front().scenario];
  }
  [[nodiscard]] bool fit_narrow_lanes() const {
    return std::ranges::all_of(*this, &SpreadProblem::fits_narrow_lanes);
  }
};

/// In one constant weather: the case's own, unless another is given.
SpreadProblem make_spread_problem(const Case& settings, const LandscapeSource& landscape,
                                  WindSource wind_20ft, const std::optional<Scenario>& weather = {},
                                  std::shared_ptr<const LocalSources> local = {});

using ScenarioWind = std::function<WindSource(const Scenario&)>;

/// With `weighted`, each scenario's fires have its weight. The settings must outlive the models.
std::vector<SpreadProblem> make_spread_problems(const Case& settings, const ScenarioTable& scenarios,
                                                bool weighted, const LandscapeSource& landscape,
                                                const ScenarioWind& wind_20ft,
                                                const std::shared_ptr<const LocalSources>& local = {});

}  // namespace burnscape
