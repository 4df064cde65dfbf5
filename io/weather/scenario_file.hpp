#pragma once

#include "model/case.hpp"

namespace burnscape {

inline constexpr int max_scenarios = 1'000'000;

/// ScenarioDefaults holds the case's values for rows that omit them. Where it has none, each row needs one.
struct ScenarioDefaults {
  std::optional<double> wind_speed_ms;
  std::optional<double> wind_from_deg;
  std::optional<double> duration_s;
  bool has_moisture = false;
  bool has_zones = false;
  bool wind_is_from_files = false;
  bool is_fbp = false;  ///< Rows have fire weather codes in place of moistures.
};

/// Reads a CSV with a row for each weather scenario and its weight.
std::vector<Scenario> read_scenario_file(const InputFile& file, const ScenarioDefaults& defaults,
                                         CaseClock& clock);
/// Returns the text of a scenario file, with the columns in which any row differs from `weather`.
std::string scenario_file_text(const std::vector<Scenario>& scenarios, const Weather& weather);

}  // namespace burnscape
