#pragma once

#include <cstdint>
#include <vector>

#include "model/weather.hpp"

namespace burnscape {

/// A time through which fire spreads in one weather, in seconds from the scenario's start.
struct Period {
  double begin_s = 0;
  double end_s = 0;
  Conditions weather;
};

/// Those within the scenario's duration and the daily burn period, with neighbours that are alike joined. The
/// weather's files must cover that time.
std::vector<Period> periods_of(const Scenario& scenario, const Weather& weather);

/// The weather in which a scenario starts, whatever the burn period.
Conditions weather_at_start(const Scenario& scenario, const Weather& weather);

/// A member depends on the seed and its number alone, so a larger ensemble extends a smaller one.
std::vector<Scenario> draw_members(const Scenario& forecast, const Ensemble& ensemble, std::uint64_t seed);

}  // namespace burnscape
