#include "io/tables/fuel_file.hpp"

#include <algorithm>
#include <cmath>

#include "io/tables/run_file.hpp"

namespace burnscape {
namespace {

constexpr const char* line_form =
    "write `number code 1h 10h 100h herb woody static|dynamic sav_1h sav_herb sav_woody depth extinction "
    "heat_dead heat_live`";

struct Column {
  const char* name;
  double FuelModel::* member;
  double english;  ///< The factor from the file's English unit to FuelModel's unit.
  double metric;
  double lowest;  ///< The limits are in the file's English unit.
  double highest;
};

constexpr double ton_acre = 2000.0 / 43560;
constexpr double tonne_hectare = 1000 / units::pound * units::foot * units::foot / units::hectare;
constexpr double per_cm = 100 * units::foot;
constexpr double kj_kg = 1000 * units::pound / units::btu;

/// These are the numbers of an .fmd line, in order. Their limits also catch a file in the wrong units.
constexpr std::array<Column, 12> fmd_columns{
    {{"the 1 h load", &FuelModel::dead_1h_lb_ft2, ton_acre, tonne_hectare, 0, 200},
     {"the 10 h load", &FuelModel::dead_10h_lb_ft2, ton_acre, tonne_hectare, 0, 200},
     {"the 100 h load", &FuelModel::dead_100h_lb_ft2, ton_acre, tonne_hectare, 0, 200},
     {"the herb load", &FuelModel::herb_lb_ft2, ton_acre, tonne_hectare, 0, 200},
     {"the woody load", &FuelModel::woody_lb_ft2, ton_acre, tonne_hectare, 0, 200},
     {"sav_1h", &FuelModel::dead_1h_sav_per_ft, 1, per_cm, 0, 10000},
     {"sav_herb", &FuelModel::herb_sav_per_ft, 1, per_cm, 0, 10000},
     {"sav_woody", &FuelModel::woody_sav_per_ft, 1, per_cm, 0, 10000},
     {"depth", &FuelModel::depth_ft, 1, 1 / per_cm, 0.01, 30},
     {"extinction", &FuelModel::dead_extinction, units::percent, units::percent, 2, 100},
     {"heat_dead", &FuelModel::dead_heat_btu_lb, 1, kj_kg, 4000, 14000},
     {"heat_live", &FuelModel::live_heat_btu_lb, 1, kj_kg, 0, 14000}}};

FuelModel parse_model(const LineReader& line, bool metric) {
  std::vector<std::string> values = line.values();
  const double number = parse_number(values.front(), true).value_or(0);
  if (number != std::floor(number) || number < 1 || number > highest_fuel_number ||
      is_non_burnable(static_cast<int>(number)))
    line.reject("'{}' is no number for a fuel model; use 1 to 89, or 100 to {}", values.front(),
                highest_fuel_number);
  FuelModel model{static_cast<int>(number)};
  const std::string type = values.size() > 7 ? lower_case(values[7]) : "";
  if (type == "static" || type == "dynamic" || type == "s" || type == "d") {
    model.dynamic = type.starts_with('d');
    values.erase(values.begin() + 7);
    values.erase(values.begin() + 1);
  }
  if (values.size() <= fmd_columns.size()) line.reject("too few values; {}", line_form);
  auto text = values.begin();
  for (const Column& column : fmd_columns) {
    const std::optional<double> value = parse_number(*++text, true);
    if (!value) line.reject("{} is '{}'; {}", column.name, *text, line_form);
    model.*column.member = *value * (metric ? column.metric : column.english);
    if (const double english = model.*column.member / column.english;
        english < column.lowest || english > column.highest)
      line.reject(
          "{} is {}, which cannot be in {} units; correct it, or name the units in a first line of ENGLISH "
          "or METRIC",
          column.name, *text, metric ? "METRIC" : "ENGLISH");
  }
  const auto lacks = [](double load, double size) { return load > 0 && size <= 0; };
  if (lacks(model.dead_1h_lb_ft2, model.dead_1h_sav_per_ft) ||
      lacks(model.herb_lb_ft2, model.herb_sav_per_ft) || lacks(model.woody_lb_ft2, model.woody_sav_per_ft) ||
      lacks(model.herb_lb_ft2 + model.woody_lb_ft2, model.live_heat_btu_lb))
    line.reject("a load has a surface to volume, or a heat, of 0; give it one");
  return model;
}

}  // namespace

std::vector<FuelModel> read_fuel_file(const InputFile& file) {
  const RunTable table = read_table(file, "customfuelsdata", "customfuelsunits");
  if (!table.units.empty() && table.units != "english" && table.units != "metric")
    throw FileError(file, " has CUSTOM_FUELS_UNITS: {}; write ENGLISH or METRIC", table.units.substr(0, 40));
  std::vector<FuelModel> models;
  bool metric = table.units == "metric";
  for (LineReader line(file, table.rows); line.next();) {
    const std::vector<std::string> values = line.values();
    if (values.empty()) continue;
    if (values.size() == 1 && is_among(values.front(), {"metric", "english"})) {
      metric = lower_case(values.front()) == "metric";
    } else if (!models.empty() || !is_title(values)) {
      const FuelModel model = parse_model(line, metric);
      if (std::ranges::count(models, model) > 0) continue;
      if (std::ranges::count(models, model.number, &FuelModel::number) > 0)
        line.reject("model {} is already defined otherwise; keep one line", model.number);
      models.push_back(model);
    }
  }
  if (models.empty()) throw FileError(file, " holds no fuel model; {}", line_form);
  std::ranges::sort(models, {}, &FuelModel::number);
  return models;
}

}  // namespace burnscape
