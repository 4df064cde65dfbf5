#include "solvers/behavior/rothermel_fuels.hpp"

#include <utility>

#include "model/scenarios.hpp"

namespace burnscape {

Fuel make_fuel(const FuelModel& model, const Moisture& moisture, FireConventions conventions) {
  constexpr int crown_model = 10;
  return {make_fuel_bed(model, moisture, conventions),
          make_fuel_bed(*find_fuel_model(crown_model, conventions), moisture, conventions), true};
}

Fuel CaseFuels::fuel(int number, const Moisture& moisture) const {
  const FuelModel* model = find_fuel_model(number, settings.conventions, landscape.custom_fuels());
  if (model == nullptr) return {};
  Fuel beds = make_fuel(*model, moisture, settings.conventions);
  if (const auto factor = settings.rate_factors.find(number); factor != settings.rate_factors.end())
    beds.surface.calm_rate_ft_min *= factor->second;
  return beds;
}

std::vector<Fuel> CaseFuels::table_in(const Conditions& conditions) const {
  const MoistureTable now = moistures_in(conditions, moistures);
  std::vector<Fuel> table(highest_fuel_number + 1);
  for (int number = 0; number <= highest_fuel_number; ++number) {
    // A model without moistures stays unburnable here. The landscape scan refuses a map that holds one.
    const auto listed = now.find(now.contains(number) ? number : 0);
    if (listed != now.end()) table[number] = fuel(number, listed->second);
  }
  return table;
}

RothermelByCell::RothermelByCell(Rothermel by_table, const CaseFuels& fuels, Box cells,
                                 const Conditions& conditions)
    : by_table_(by_table),
      fuels_(fuels),
      conditions_(conditions),
      maps_(fuels.moisture_source ? fuels.moisture_source(cells, conditions) : MoistureMaps{}) {}

Moisture RothermelByCell::moisture_at(Cell cell, int code) const {
  const MoistureTable& table = fuels_.moistures;
  const auto listed = table.find(table.contains(code) ? code : 0);
  Moisture moisture = listed != table.end() ? listed->second : Moisture{NAN, NAN, NAN, NAN, NAN};
  for (std::size_t index = 0; index < maps_.size(); ++index) {
    if (!maps_[index].box().empty()) moisture.*moisture_members[index] = maps_[index][cell];
  }
  return moisture_in(conditions_, moisture);
}

HeadFire RothermelByCell::head_fire(const CellSite& site) {
  const int number = site.land.fuel;
  if (!varies_ || !by_table_.table[number].burnable) return by_table_.head_fire(site);
  const Moisture moisture = moisture_at(site.cell, number);
  auto& [known, fuel] = last_fuels_[number];
  if (std::exchange(known, moisture) != moisture) fuel = fuels_.fuel(number, moisture);
  return by_table_.head_fire_in(
      fuel, {site.cell, site.land, site.wind_20ft_ms, by_table_.site_factors_in(fuel, site.land)});
}

}  // namespace burnscape
