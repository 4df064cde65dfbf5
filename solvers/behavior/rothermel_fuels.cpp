#include "solvers/behavior/rothermel_fuels.hpp"

#include <utility>

#include "model/scenarios.hpp"

namespace burnscape {
namespace {

/// Returns a table by fuel model number. `for_moisture(moisture)` returns the function that makes an entry
/// from a number. A model without moistures stays unburnable, and the landscape scan refuses a map that holds
/// one.
template <class Entry, class ForMoisture>
std::vector<Entry> tabulate_fuels(const CaseFuels& fuels, const Conditions& conditions,
                                  ForMoisture for_moisture) {
  const MoistureTable now = moistures_in(conditions, fuels.moistures);
  std::vector<Entry> table(highest_fuel_number + 1);
  for (const auto& [listed, moisture] : now) {
    const auto entry_of = for_moisture(moisture);
    if (listed > 0 && listed <= highest_fuel_number) table[listed] = entry_of(listed);
    if (listed != 0) continue;
    for (const std::span<const FuelModel> models :
         {standard_fuel_models(fuels.settings.conventions), fuels.landscape.custom_fuels()}) {
      for (const FuelModel& model : models) {
        if (!now.contains(model.number)) table[model.number] = entry_of(model.number);
      }
    }
  }
  return table;
}

}  // namespace

double CaseFuels::rate_factor(int number) const {
  const auto own = settings.rate_factors.find(number);
  return settings.all_rates_factor.value_or(1) * (own != settings.rate_factors.end() ? own->second : 1);
}

Fuel CaseFuels::fuel(int number, const Moisture& moisture, const FuelBed& crown) const {
  const FuelModel* model = find_fuel_model(number, settings.conventions, landscape.custom_fuels());
  if (model == nullptr) return {};
  Fuel beds{make_fuel_bed(*model, moisture, settings.conventions), crown, true};
  beds.surface.calm_rate_ms *= static_cast<float>(rate_factor(number));
  return beds;
}

std::vector<Fuel> CaseFuels::table_in(const Conditions& conditions) const {
  return tabulate_fuels<Fuel>(*this, conditions, [&](const Moisture& moisture) {
    return [&, crown = make_crown_bed(moisture, settings.conventions)](int number) {
      return fuel(number, moisture, crown);
    };
  });
}

std::vector<DryingFuel> CaseFuels::drying_table_in(const Conditions& conditions) const {
  const FireConventions conventions = settings.conventions;
  return tabulate_fuels<DryingFuel>(*this, conditions, [&](const Moisture& moisture) {
    const auto crown =
        in_precision<float>(make_fuel_terms(crown_fuel_model(conventions), moisture, conventions));
    return [&, crown](int number) -> DryingFuel {
      const FuelModel* model = find_fuel_model(number, conventions, landscape.custom_fuels());
      if (model == nullptr) return {};
      FuelTermsOf<double> surface = make_fuel_terms(*model, moisture, conventions);
      surface.heat.rate_per_reaction *= rate_factor(number);
      return {in_precision<float>(surface), crown, true};
    };
  });
}

RothermelByCell::RothermelByCell(Rothermel by_table, const CaseFuels& fuels, Box cells,
                                 const Conditions& conditions)
    : by_table_(by_table),
      fuels_(fuels),
      conditions_(conditions),
      maps_(fuels.moisture_source ? fuels.moisture_source(cells, conditions) : MoistureMaps{}),
      conditioned_(fuels.conditioned ? fuels.conditioned(conditions) : DeadMoistures()) {}

Moisture RothermelByCell::moisture_at(const CellSite& site, int code) const {
  const MoistureTable& table =
      conditions_.moisture_table != nullptr ? *conditions_.moisture_table : fuels_.moistures;
  const auto listed = table.find(table.contains(code) ? code : 0);
  Moisture moisture = listed != table.end() ? listed->second : Moisture{NAN, NAN, NAN, NAN, NAN};
  for (std::size_t index = 0; index < maps_.size(); ++index) {
    if (!maps_[index].box().empty()) moisture.*moisture_members[index] = maps_[index][site.cell];
  }
  moisture = moisture_in(conditions_, moisture);
  if (!conditioned_) return moisture;
  LandRun land;
  for (int lane = 0; lane < run_cells; ++lane) land.set(lane, site.land);
  const MoistureRun dead = conditioned_(land);
  return {dead.dead_1h[0], dead.dead_10h[0], dead.dead_100h[0], moisture.live_herb, moisture.live_woody};
}

HeadFire RothermelByCell::head_fire(const CellSite& site) {
  const int number = site.land.fuel;
  if (!varies_ || !by_table_.table[number].burnable) return by_table_.head_fire(site);
  const Moisture moisture = moisture_at(site, number);
  auto& [known, fuel] = last_fuels_[number];
  if (std::exchange(known, moisture) != moisture)
    fuel = fuels_.fuel(number, moisture, make_crown_bed(moisture, fuels_.settings.conventions));
  return by_table_.head_fire_in(fuel, site.land.gradient, site.land.canopy, site.wind_20ft_ms);
}

}  // namespace burnscape
