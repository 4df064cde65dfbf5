#pragma once

#include <cstdint>
#include <vector>

#include "model/weather.hpp"

namespace burnscape {

/// A Period is a span in which fire spreads in constant weather, in seconds from the scenario's start.
struct Period {
  double begin_s = 0;
  double end_s = 0;
  Conditions weather;
  std::optional<double> spot_probability;  ///< Set if it is not the case's own.
};

/// Appends a period, or joins it to the last if that has the same weather and ends where it begins.
void append_period(std::vector<Period>& periods, const Period& next);

/// Returns the periods within a scenario's duration and the daily burn period, joining neighbours whose
/// weather is equal. The weather's files must cover that time. Weather that follows the clock has the time of
/// the middle of its hour.
std::vector<Period> periods_of(const Scenario& scenario, const Weather& weather);

/// Returns the weather at a scenario's start, even if that is outside the burn period.
Conditions weather_at_start(const Scenario& scenario, const Weather& weather);

/// Draws an ensemble's members. Each depends only on the seed and its number, so a larger ensemble extends a
/// smaller one.
std::vector<Scenario> draw_members(const Scenario& forecast, const Ensemble& ensemble, std::uint64_t seed);

/// Draws a fire's own weather, which depends only on the seed and the fire's id.
Perturbation draw_for_fire(const WeatherSpreads& spreads, std::uint64_t seed, std::int64_t fire);

}  // namespace burnscape
