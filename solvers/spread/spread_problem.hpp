#pragma once

#include "kernels/spread/flame_parameters.hpp"
#include "solvers/behavior/behavior.hpp"
#include "tally/accumulate.hpp"

namespace burnscape {

/// A tick is the time in which this speed crosses a cell: 1 s for cells of 30 m. It depends on nothing else,
/// so a fire is the same in every case that holds it.
inline constexpr double standard_cell_per_tick_ms = 30;

/// FireSources supply the weather, wind and fire behaviour of all of a case's scenarios.
struct FireSources {
  WeatherSource weather;
  WindSource wind;
  BehaviorSource behavior;
};

/// SpreadSettings are the choices that are the same for every fire of a case.
struct SpreadSettings {
  const LandscapeSource* landscape = nullptr;
  FireMethod method = FireMethod::travel_time;
  AutomatonSettings automaton;
  std::uint64_t seed = 1;
  Spotting spotting;
  double cell_per_tick_ms = standard_cell_per_tick_ms;

  [[nodiscard]] bool spots() const { return spotting.threshold > 0; }
  /// Returns the key of a fire's ember draws, which depends only on the seed and the fire's id.
  [[nodiscard]] std::uint32_t ember_key(std::int64_t fire) const;
  [[nodiscard]] double tick_s() const { return landscape->grid().cell_m / cell_per_tick_ms; }
  [[nodiscard]] float minutes_of(double ticks) const {
    return static_cast<float>(ticks * tick_s() / units::minute);
  }
  /// Returns the whole ticks in a time. It throws InputError if they do not fit 32 bits.
  [[nodiscard]] std::uint32_t ticks_within(double seconds) const;
};

/// A SpreadProblem is all that decides where the fires of one scenario go.
struct SpreadProblem : SpreadSettings {
  std::shared_ptr<const FireSources> sources;
  int scenario = 0;
  double duration_s = 0;
  BatchWeight weight;
  /// Whether the weather changes or pauses while fires burn, which sends them to the period engine. Setting
  /// it for a steady scenario changes no result. The members below it are for steady weather only.
  bool changes = false;
  Conditions conditions;
  Behavior behavior;
  int behavior_from = 0;  ///< The first scenario with the same Behavior, whose site factors this one shares.
  int links_from = 0;     ///< The longest scenario in the same conditions, whose links this one shares.

  [[nodiscard]] std::vector<Period> periods() const { return sources->weather(scenario); }
  /// Returns this problem in the steady weather of one period.
  [[nodiscard]] SpreadProblem under(const Conditions& weather) const;
  [[nodiscard]] SurfaceWind wind(Box cells) const { return sources->wind(cells, conditions); }
  [[nodiscard]] HeadFires head_fires(Box cells) const {
    return behavior.over(cells, conditions, wind(cells));
  }

  [[nodiscard]] std::uint32_t duration_ticks() const { return ticks_within(duration_s); }
  /// Returns whether the duration fits lanes of 16 bits.
  [[nodiscard]] bool fits_narrow_lanes() const { return duration_ticks() < UINT16_MAX; }
};

/// SpreadProblems is a view of a case's problems, indexed by scenario. They all have the same SpreadSettings.
struct SpreadProblems : std::span<const SpreadProblem> {
  SpreadProblems(const SpreadProblem& only) : span(&only, 1) {}
  SpreadProblems(const std::vector<SpreadProblem>& all) : span(all) {}

  [[nodiscard]] const SpreadProblem& of(const FireBatch& batch) const {
    return (*this)[batch.front().scenario];
  }
  /// Returns whether all the steady scenarios fit lanes of 16 bits.
  [[nodiscard]] bool fit_narrow_lanes() const {
    return std::ranges::all_of(
        *this, [](const SpreadProblem& one) { return one.changes || one.fits_narrow_lanes(); });
  }
};

}  // namespace burnscape
