#include "api/run_report.hpp"

namespace burnscape {

void RunReport::add_loss_figures(std::vector<KeyFigure>& figures) const {
  if (!result.assets.empty()) {
    const auto hit = std::ranges::count_if(result.assets, [](const Asset& asset) { return asset.fires > 0; });
    const auto most = static_cast<double>(std::ranges::max(result.assets, {}, &Asset::weight).weight);
    figures.push_back({"Assets within reach of fire",
                       with_thousands(hit) + " of " + with_thousands(std::ssize(result.assets)),
                       "The most exposed has a chance of " + in_percent(estimator.probability(most), 2) +
                           " " + per_sample + "."});
  }
  if (result.risk.values.empty()) return;
  const double change = result.risk.values.front().expected;
  figures.push_back({(change > 0 ? "Expected benefit " : "Expected loss ") + per_sample,
                     in_digits(std::fabs(change) / 100),
                     "In whole units of value, after weights, with losses and benefits together. That is a "
                     "net value change of " +
                         in_digits(change) + "."});
}

void RunReport::add_values() {
  const RiskFigures& risk = result.risk;
  if (risk.values.empty()) return;
  page.heading("Losses and benefits");
  page.paragraph(
      "Each value answers to fire by the length of the flames. Net value change is its amount, times its "
      "weight, times "
      "the percent that it gains or loses, so -100 is the loss of one whole unit. The conditional change "
      "supposes that "
      "fire comes. The expected change also allows for the chance that it does.");
  TableRows rows{{"Value", "Amount", "Reached by some fire", "Expected net value change " + per_sample}};
  for (const ValueTotal& value : std::span(risk.values).subspan(1))
    rows.push_back({value.name, in_digits(value.amount, 4), in_percent(value.exposed / value.amount),
                    in_digits(value.expected)});
  if (risk.values.size() > 2) rows.push_back({"Total", "", "", in_digits(risk.values.front().expected)});
  page.table(rows);
  add_maps([](const MapField& field) { return field.gain_is_good; });
  const std::string sample = estimator.is_annual() ? "year" : "fire";
  const auto add_curve = [&](const Exceedance& measure, const std::string& name, const std::string& unit,
                             double factor) {
    std::vector<Vec2> curve = scaled(measure.curve(), factor, 100);
    if (curve.empty()) return;
    // The smallest thresholds say little, and would squeeze the tail.
    std::erase_if(curve, [least = curve.back().x / 1e4](Vec2 point) { return point.x < least; });
    page.chart(
        {"Chance of exceeding " + name, unit, {{"% of " + sample + "s", simulated_red, curve}}, true, true},
        fmt::format("The chance that one {} brings at least this much. exceedance.csv has the figures.",
                    sample));
  };
  add_curve(risk.area_ha, "an area", area.name() + " burned", area.factor);
  add_curve(risk.loss, "a loss", "whole units of value lost", 0.01);
}

void RunReport::add_assets() {
  if (result.assets.empty()) return;
  page.heading("Assets");
  const auto hit = std::ranges::count_if(result.assets, [](const Asset& asset) { return asset.fires > 0; });
  page.paragraph(fmt::format("Fire reached {} of {}. These are the most exposed; assets.csv has them all.",
                             with_thousands(hit), counted(std::ssize(result.assets), "asset")));
  TableRows rows{{"Name", "Asset", "Fires", result.heading.fields.front().title}};
  for (const int number :
       largest_first(result.assets.size(), [&](int one) { return result.assets[one].weight; })) {
    const Asset& asset = result.assets[number];
    rows.push_back({asset.name.empty() ? "unnamed" : asset.name, std::to_string(number),
                    with_thousands(asset.fires),
                    in_percent(estimator.probability(static_cast<double>(asset.weight)))});
  }
  page.table(rows);
  add_maps([](const MapField& field) { return field.dataset == "asset_sources"; });
}

void RunReport::add_districts() {
  const RiskFigures& risk = result.risk;
  if (risk.districts.empty()) return;
  page.heading("Areas");
  const auto name_of = [&](int number) {
    if (number == RiskFigures::no_district) return std::string("outside every area");
    return risk.districts[number].name.empty() ? fmt::format("area {}", number) : risk.districts[number].name;
  };
  TableRows rows{
      {"Area", "Size", "Mean burn probability", "Burned " + per_sample, "From fires that began in it"}};
  if (!risk.values.empty()) rows.front().emplace_back("Expected net value change");
  for (const int number :
       largest_first(risk.districts.size(), [&](int one) { return risk.districts[one].burned_ha; })) {
    const DistrictTotal& one = risk.districts[number];
    double from_all = 0;
    for (const auto& [route, hectares] : risk.transmitted_ha)
      from_all += route.second == number ? hectares : 0;
    const auto own = risk.transmitted_ha.find({number, number});
    rows.push_back(
        {name_of(number), area(one.area_ha), in_percent(one.mean_probability()), area(one.burned_ha),
         own != risk.transmitted_ha.end() ? in_percent(std::min(1.0, own->second / from_all), 2) : "0%"});
    if (!risk.values.empty()) rows.back().push_back(in_digits(one.value_change));
  }
  page.paragraph("These areas burn most; areas.csv has them all.");
  page.table(rows);
  std::vector<std::pair<std::pair<int, int>, double>> routes;
  std::ranges::copy_if(risk.transmitted_ha, std::back_inserter(routes),
                       [](const auto& one) { return one.first.first != one.first.second; });
  if (routes.empty()) return;
  page.paragraph(
      "These are the largest flows of fire from one area to another; area_transmission.csv has them all.");
  rows = {{"Fires that began in", "Burn in", "Burned " + per_sample}};
  for (const int number : largest_first(routes.size(), [&](int one) { return routes[one].second; }))
    rows.push_back({name_of(routes[number].first.first), name_of(routes[number].first.second),
                    area(routes[number].second)});
  page.table(rows);
}

void RunReport::add_treatments() {
  TableRows rows;
  list_treatments(inputs, "", shown, rows);
  if (rows.empty()) return;
  page.heading("Treatments");
  page.paragraph(
      "All the figures here are for the landscape after these treatments. `burnscape compare` says what they "
      "change.");
  page.table(rows);
}

}  // namespace burnscape
