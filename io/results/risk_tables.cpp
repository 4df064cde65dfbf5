#include "io/results/risk_tables.hpp"

#include <fmt/format.h>

namespace burnscape {
namespace {

void add_value_tables(const RiskFigures& figures, const Estimator& estimator, TextFiles& tables) {
  std::string text = "value,amount,amount_reached,conditional_value_change,net_value_change,probability\n";
  for (const ValueTotal& value : figures.values) {
    // Amounts of different values have different units, so the total has none.
    const bool is_total = &value == figures.values.data();
    text += fmt::format("{},{},{:.10g},{:.10g},{}\n", as_text_cell(value.name),
                        is_total ? "," : fmt::format("{:.10g},{:.10g}", value.amount, value.exposed),
                        value.conditional, value.expected, estimator.kind());
  }
  tables["values.csv"] = text;
  text = "measure,threshold,probability\n";
  for (const auto& [name, measure] : {std::pair("area_ha", &figures.area_ha), {"loss", &figures.loss}}) {
    for (const Vec2 point : measure->curve())
      text += fmt::format("{},{:.10g},{:.7g}\n", name, point.x, point.y);
  }
  tables["exceedance.csv"] = text;
}

void add_district_tables(const RiskFigures& figures, const Estimator& estimator, TextFiles& tables) {
  const bool has_flames = estimator.layers.flames >= 0;
  const bool has_values = !figures.values.empty();
  std::string text = fmt::format(
      "area,name,area_ha,fires_started,mean_burn_probability,max_burn_probability,expected_burned_ha{}{},"
      "probability\n",
      has_flames ? ",mean_flame_length_m" : "", has_values ? ",net_value_change" : "");
  for (std::size_t number = 0; const DistrictTotal& one : figures.districts) {
    text += fmt::format("{},{},{:.4f},{},{:.7g},{:.7g},{:.7g}", number++, as_text_cell(one.name), one.area_ha,
                        one.fires_started, one.mean_probability(), one.highest_probability, one.burned_ha);
    if (has_flames) text += fmt::format(",{:.4g}", one.mean_flame_m);
    if (has_values) text += fmt::format(",{:.10g}", one.value_change);
    text += fmt::format(",{}\n", estimator.kind());
  }
  tables["areas.csv"] = text;
  const auto named = [&](int district) {
    return district == RiskFigures::no_district
               ? std::string(",outside")
               : fmt::format("{},{}", district, as_text_cell(figures.districts[district].name));
  };
  text = "from_area,from_name,to_area,to_name,expected_burned_ha\n";
  for (const auto& [route, hectares] : figures.transmitted_ha)
    text += fmt::format("{},{},{:.7g}\n", named(route.first), named(route.second), hectares);
  tables["area_transmission.csv"] = text;
}

}  // namespace

TextFiles RiskFigures::tables(const Estimator& estimator) const {
  TextFiles found;
  if (!values.empty()) add_value_tables(*this, estimator, found);
  if (!districts.empty()) add_district_tables(*this, estimator, found);
  return found;
}

}  // namespace burnscape
