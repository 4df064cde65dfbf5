#pragma once

#include "model/case.hpp"

namespace burnscape {

inline constexpr int max_scenarios = 10'000;

/// What the case's weather gives to a row that leaves it out. Where it gives nothing, rows must.
struct ScenarioDefaults {
  std::optional<double> wind_speed_ms;
  std::optional<double> wind_from_deg;
  std::optional<double> duration_s;
  bool has_moisture = false;
  bool has_zones = false;
  bool wind_is_from_files = false;
};

std::vector<Scenario> read_scenario_file(const InputFile& file, const ScenarioDefaults& defaults,
                                         CaseClock& clock);
/// The text of such a file, with the columns in which any row differs from the weather.
std::string scenario_file_text(const std::vector<Scenario>& scenarios, const Weather& weather);

}  // namespace burnscape
