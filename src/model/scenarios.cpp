#include "model/scenarios.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace burnscape {

ScenarioTable::ScenarioTable(const Weather& weather) : rows_(weather.scenarios) {
  if (rows_.empty()) rows_.push_back(weather.own_scenario());
  const auto conditions = [&](int number) {
    const Scenario& row = rows_[number];
    return std::tuple(row.wind_speed_ms, row.wind_from_deg, row.moisture, row.start_s, row.perturbation);
  };
  std::map<decltype(conditions(0)), int> longest;
  for (int number = 0; number < size(); ++number) {
    int& known = longest.try_emplace(conditions(number), number).first->second;
    if (rows_[number].duration_s > rows_[known].duration_s) known = number;
    if (rows_[number].weight <= 0) continue;
    auto& cdf = cdfs_[rows_[number].zone];
    cdf.emplace_back((cdf.empty() ? 0 : cdf.back().first) + rows_[number].weight, number);
    burning_order_.push_back(number);
  }
  std::ranges::sort(burning_order_, {}, [&](int number) { return std::pair(conditions(number), number); });
  for (int number = 0; number < size(); ++number) longest_alike_.push_back(longest.at(conditions(number)));
  weights_.resize(rows_.size());
  for (const int number : burning_order_) {
    const double share = rows_[number].weight / cdfs_.at(rows_[number].zone).back().first;
    weights_[number] = std::max<std::int64_t>(1, std::llround(share * whole_weight));
  }
}

int ScenarioTable::distinct_conditions() const {
  return static_cast<int>(std::set(longest_alike_.begin(), longest_alike_.end()).size());
}

int ScenarioTable::count_in(int zone) const {
  const auto found = cdfs_.find(zone);
  return found == cdfs_.end() ? 0 : static_cast<int>(found->second.size());
}

int ScenarioTable::draw(int zone, double fraction) const {
  const auto& cdf = cdfs_.at(zone);
  return std::upper_bound(cdf.begin(), cdf.end() - 1, std::pair(fraction * cdf.back().first, INT32_MAX))
      ->second;
}

Moisture moisture_in(const Scenario& scenario, Moisture weather) {
  for (const auto member : moisture_members) {
    if (scenario.moisture.*member != inherited) weather.*member = scenario.moisture.*member;
  }
  for (const auto member : std::span(moisture_members).first<3>())
    weather.*member *= scenario.perturbation.dead_moisture_factor;
  return weather;
}

MoistureTable moistures_in(const Scenario& scenario, MoistureTable weather) {
  if (weather.empty() && scenario.moisture.dead_1h != inherited) weather[0] = scenario.moisture;
  for (auto& [model, moisture] : weather) moisture = moisture_in(scenario, moisture);
  return weather;
}

}  // namespace burnscape
