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
  std::set<decltype(conditions(0))> distinct;
  for (int number = 0; number < size(); ++number) {
    distinct_conditions_ += distinct.insert(conditions(number)).second ? 1 : 0;
    if (rows_[number].weight <= 0) continue;
    auto& cdf = cdfs_[rows_[number].zone];
    cdf.emplace_back((cdf.empty() ? 0 : cdf.back().first) + rows_[number].weight, number);
    burning_order_.push_back(number);
  }
  std::ranges::sort(burning_order_, {}, [&](int number) { return std::pair(conditions(number), number); });
  weights_.resize(rows_.size());
  for (const int number : burning_order_) {
    const double share = rows_[number].weight / cdfs_.at(rows_[number].zone).back().first;
    weights_[number] = std::max<std::int64_t>(1, std::llround(share * whole_weight));
  }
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

Moisture moisture_in(const Conditions& conditions, Moisture base) {
  for (const auto member : moisture_members) {
    if (conditions.moisture.*member != inherited) base.*member = conditions.moisture.*member;
  }
  for (const auto member : std::span(moisture_members).first<3>())
    base.*member *= conditions.perturbation.dead_moisture_factor;
  return base;
}

MoistureTable moistures_in(const Conditions& conditions, MoistureTable base) {
  if (base.empty() && conditions.moisture.dead_1h != inherited) base[0] = conditions.moisture;
  for (auto& [model, moisture] : base) moisture = moisture_in(conditions, moisture);
  return base;
}

}  // namespace burnscape
