#include "solvers/fire/head_fires.hpp"

#include <utility>

namespace burnscape {

HeadFires::HeadFires(const FireModel& model, Box box)
    : model_(model), wind_(model.wind(box)), environment_(model.environment(wind_)) {
  if (!model.local) return;
  const Box inside = intersection(box, model.landscape->grid().box());
  for (std::size_t index = 0; index < moistures_.size(); ++index) {
    if (!model.local->moistures[index] || model.weather.moisture.*moisture_members[index] != inherited)
      continue;
    moistures_[index] = model.local->moistures[index](inside, model.weather.band);
    moisture_varies_ = true;
  }
  for (const LayerSource& layer : model.local->layers) layers_.push_back(layer(inside, model.weather.band));
}

Moisture HeadFires::moisture_at(Cell cell, int code) const {
  const MoistureTable& table = model_.local->moisture;
  const auto listed = table.find(table.contains(code) ? code : 0);
  Moisture moisture = listed != table.end() ? listed->second : Moisture{NAN, NAN, NAN, NAN, NAN};
  for (std::size_t index = 0; index < moistures_.size(); ++index) {
    if (!moistures_[index].box().empty()) moisture.*moisture_members[index] = moistures_[index][cell];
  }
  return moisture_in(model_.weather, moisture);
}

HeadFire HeadFires::local_fire(Cell cell, const LandCell& land, const Exposure& exposure) {
  if (land.fuel >= first_formula_fuel) return formula_fire(cell, land);
  if (!moisture_varies_) return head_fire(environment_, cell, land, exposure);
  const Moisture moisture = moisture_at(cell, land.fuel);
  auto& [known, fuel] = last_fuels_[land.fuel];
  if (std::exchange(known, moisture) != moisture) {
    const FireSettings& settings = model_.local->fire;
    fuel = make_fuel(*find_fuel_model(land.fuel, settings.conventions, model_.landscape->custom_fuels()),
                     moisture, settings);
  }
  // The cell's own fuel stands as a table of one.
  LandCell as_first = land;
  as_first.fuel = 0;
  return head_fire({&fuel, environment_.wind, environment_.options}, cell, as_first);
}

HeadFire HeadFires::formula_fire(Cell cell, const LandCell& land) const {
  const int formula = land.fuel - first_formula_fuel;
  const Vec2 wind_ms = environment_.wind.at(cell, land);
  const Vec2 heading = unit(length(wind_ms) > 0 ? wind_ms : widen(land.gradient));
  thread_local std::vector<double> values;
  values.clear();
  for (const Raster<double>& layer : layers_) values.push_back(layer[cell]);
  const FormulaFire fire = model_.local->formulas(
      formula,
      {model_.landscape->grid().centre_of(cell), land, length(wind_ms), dot(widen(land.gradient), heading),
       moisture_at(cell, model_.local->fire.formulas[formula].code), model_.weather.air, values});
  if (fire.rate_ms == 0) return {};
  const double intensity_w_m = fire.intensity_w_m.value_or(unknown_intensity);
  return {FireType::surface, fire.rate_ms,  heading, fire.length_to_breadth,
          intensity_w_m,     intensity_w_m, wind_ms};
}

}  // namespace burnscape
