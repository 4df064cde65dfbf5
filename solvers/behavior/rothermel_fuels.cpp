#include "solvers/behavior/rothermel_fuels.hpp"

#include <utility>

#include "model/scenarios.hpp"

namespace burnscape {

Fuel CaseFuels::fuel(int number, const Moisture& moisture, const FuelBed& crown) const {
  const FuelModel* model = find_fuel_model(number, settings.conventions, landscape.custom_fuels());
  if (model == nullptr) return {};
  Fuel beds{make_fuel_bed(*model, moisture, settings.conventions), crown, true};
  if (const auto factor = settings.rate_factors.find(number); factor != settings.rate_factors.end())
    beds.surface.calm_rate_ms *= static_cast<float>(factor->second);
  return beds;
}

std::vector<Fuel> CaseFuels::table_in(const Conditions& conditions) const {
  const MoistureTable now = moistures_in(conditions, moistures);
  std::vector<Fuel> table(highest_fuel_number + 1);
  // A model without moistures stays unburnable here. The landscape scan refuses a map that holds one.
  for (const auto& [listed, moisture] : now) {
    const FuelBed crown = make_crown_bed(moisture, settings.conventions);
    const auto fill = [&, &moisture = moisture](int number) {
      table[number] = fuel(number, moisture, crown);
    };
    if (listed > 0 && listed <= highest_fuel_number) fill(listed);
    if (listed != 0) continue;
    for (const std::span<const FuelModel> models :
         {standard_fuel_models(settings.conventions), landscape.custom_fuels()}) {
      for (const FuelModel& model : models) {
        if (!now.contains(model.number)) fill(model.number);
      }
    }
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
  if (std::exchange(known, moisture) != moisture)
    fuel = fuels_.fuel(number, moisture, make_crown_bed(moisture, fuels_.settings.conventions));
  return by_table_.head_fire_in(fuel, site.land.gradient, site.land.canopy, site.wind_20ft_ms);
}

}  // namespace burnscape
