#include "solvers/behavior/host_models.hpp"

namespace burnscape {

Formula::OverBox Formula::over(Box cells, const Conditions& conditions) const {
  OverBox result{*this, others.over(cells, conditions), conditions.air};
  for (const LayerSource& layer : local->layers)
    result.layers.push_back(
        layer(intersection(cells, others.fuels->landscape.grid().box()), conditions.band));
  return result;
}

HeadFire Formula::OverBox::head_fire(const CellSite& site) {
  const int formula = site.land.fuel - first_formula_fuel;
  if (formula < 0) return others.head_fire(site);
  const CaseFuels& fuels = *model.others.fuels;
  const Vec2 gradient = widen(site.land.gradient);
  const Vec2 wind_ms = widen(site.wind_20ft_ms);
  const Vec2 heading = unit(length(wind_ms) > 0 ? wind_ms : gradient);
  values.clear();
  for (const Raster<double>& layer : layers) values.push_back(layer[site.cell]);
  const FormulaFire fire = model.local->formulas(
      formula,
      {fuels.landscape.grid().centre_of(site.cell), site.land, length(wind_ms), dot(gradient, heading),
       others.moisture_at(site, fuels.settings.formulas[formula].code), air, values});
  const double factor = fuels.settings.all_rates_factor.value_or(1);
  if (factor * fire.rate_ms == 0) return {.burnable = true};
  const float intensity_w_m =
      fire.intensity_w_m ? static_cast<float>(factor * *fire.intensity_w_m) : unknown_intensity;
  return {true,
          static_cast<float>(factor * fire.rate_ms),
          narrow(heading),
          static_cast<float>(fire.length_to_breadth),
          intensity_w_m,
          intensity_w_m};
}

}  // namespace burnscape
