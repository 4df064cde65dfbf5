#include "solvers/spread/head_fires.hpp"

#include <utility>

namespace burnscape {

HeadFires::HeadFires(const SpreadProblem& problem, Box box)
    : problem_(problem), wind_(problem.wind(box)), environment_(problem.environment(wind_)) {
  if (!problem.local) return;
  const Box inside = intersection(box, problem.landscape->grid().box());
  for (std::size_t index = 0; index < moistures_.size(); ++index) {
    if (!problem.local->moistures[index] || problem.weather.moisture.*moisture_members[index] != inherited)
      continue;
    moistures_[index] = problem.local->moistures[index](inside, problem.weather.band);
    moisture_varies_ = true;
  }
  for (const LayerSource& layer : problem.local->layers)
    layers_.push_back(layer(inside, problem.weather.band));
}

Moisture HeadFires::moisture_at(Cell cell, int code) const {
  const MoistureTable& table = problem_.local->moisture;
  const auto listed = table.find(table.contains(code) ? code : 0);
  Moisture moisture = listed != table.end() ? listed->second : Moisture{NAN, NAN, NAN, NAN, NAN};
  for (std::size_t index = 0; index < moistures_.size(); ++index) {
    if (!moistures_[index].box().empty()) moisture.*moisture_members[index] = moistures_[index][cell];
  }
  return moisture_in(problem_.weather, moisture);
}

HeadFire HeadFires::local_fire(Cell cell, const LandCell& land, const SiteFactors& site_factors) {
  if (land.fuel >= first_formula_fuel) return formula_fire(cell, land);
  if (!moisture_varies_) return head_fire(environment_, cell, land, site_factors);
  const Moisture moisture = moisture_at(cell, land.fuel);
  auto& [known, fuel] = last_fuels_[land.fuel];
  if (std::exchange(known, moisture) != moisture) {
    const FireSettings& settings = problem_.local->fire;
    fuel = make_fuel(*find_fuel_model(land.fuel, settings.conventions, problem_.landscape->custom_fuels()),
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
  const FormulaFire fire = problem_.local->formulas(
      formula,
      {problem_.landscape->grid().centre_of(cell), land, length(wind_ms), dot(widen(land.gradient), heading),
       moisture_at(cell, problem_.local->fire.formulas[formula].code), problem_.weather.air, values});
  if (fire.rate_ms == 0) return {};
  const double intensity_w_m = fire.intensity_w_m.value_or(unknown_intensity);
  return {FireType::surface, fire.rate_ms,  heading, fire.length_to_breadth,
          intensity_w_m,     intensity_w_m, wind_ms};
}

}  // namespace burnscape
