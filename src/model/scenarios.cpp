#include "model/scenarios.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace burnscape {

ScenarioTable::ScenarioTable(std::span<const Scenario> rows, const Scenario& own) {
  const auto index = std::make_shared<Index>(Index{own});
  index_ = index;
  rows_ = rows.empty() ? std::span(&index->own, 1) : rows;
  std::vector<int>& order = index->burning_order;
  for (int number = 0; number < size(); ++number) {
    if (rows_[number].weight <= 0) continue;
    auto& cdf = index->cdfs[rows_[number].zone];
    cdf.emplace_back((cdf.empty() ? 0 : cdf.back().first) + rows_[number].weight, number);
    order.push_back(number);
  }
  index->weights.resize(rows_.size());
  for (const int number : order) {
    const double share = rows_[number].weight / index->cdfs.at(rows_[number].zone).back().first;
    index->weights[number] = std::max<std::int64_t>(1, std::llround(share * whole_weight));
  }

  const auto conditions = [&](int number) {
    const Scenario& row = rows_[number];
    return std::tie(row.wind_speed_ms, row.wind_from_deg, row.moisture, row.start_s, row.perturbation,
                    row.codes);
  };
  std::ranges::sort(order, {}, [&](int number) { return std::pair(conditions(number), number); });
  index->longest_alike.resize(rows_.size());
  std::iota(index->longest_alike.begin(), index->longest_alike.end(), 0);
  for (auto first = order.begin(); first != order.end(); ++index->distinct_conditions) {
    const auto end = std::find_if(first, order.end(),
                                  [&](int number) { return conditions(number) != conditions(*first); });
    const int longest =
        *std::ranges::max_element(first, end, {}, [&](int number) { return rows_[number].duration_s; });
    for (; first != end; ++first) index->longest_alike[*first] = longest;
  }
}

int ScenarioTable::count_in(int zone) const {
  const auto found = index_->cdfs.find(zone);
  return found == index_->cdfs.end() ? 0 : static_cast<int>(found->second.size());
}

int ScenarioTable::draw(int zone, double fraction) const {
  const auto& cdf = index_->cdfs.at(zone);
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
  if (conditions.moisture_table != nullptr) base = *conditions.moisture_table;
  if (base.empty() && conditions.moisture.dead_1h != inherited) base[0] = conditions.moisture;
  for (auto& [model, moisture] : base) moisture = moisture_in(conditions, moisture);
  return base;
}

}  // namespace burnscape
