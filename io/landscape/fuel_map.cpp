#include "io/landscape/fuel_map.hpp"

#include <regex>

#include <gdal_rat.h>

#include <fmt/ranges.h>

#include "io/landscape/band_names.hpp"
#include "io/landscape/corine_table.hpp"
#include "io/tables/table.hpp"
#include "model/fbp_fuels.hpp"

namespace burnscape {
namespace {

constexpr int corine_no_data_index = 48;  // CORINE's rasters number the 44 classes from 1, and no data as 48.

Table open_table(const FuelMapSettings& settings) {
  const auto is_header = [](const Header& header) {
    return header.find({"code"}) && header.find({"fuel_model"});
  };
  constexpr const char* wanted = "the columns code and fuel_model";
  if (settings.kind == FuelMapKind::file) return {settings.file, is_header, wanted};
  return {settings.file, corine_table, is_header, wanted};
}

/// Returns the texts in one column of an attribute table, keyed by the raster value of their rows.
std::map<int, std::string> column_of(const GDALRasterAttributeTable& table, int column) {
  int values = table.GetColOfUsage(GFU_MinMax);
  for (int other = 0; other < table.GetColumnCount() && values < 0; ++other) {
    if (lower_case(table.GetNameOfCol(other)) == "value") values = other;
  }
  std::map<int, std::string> names;
  for (int row = 0; row < table.GetRowCount() && column != values; ++row) {
    // A table with no column of values has a row for each number from 0.
    const std::string name(trimmed(table.GetValueAsString(row, column)));
    if (!name.empty()) names[values < 0 ? row : table.GetValueAsInt(row, values)] = name;
  }
  return names;
}

std::vector<int> fuel_model_numbers(std::span<const FuelModel> custom) {
  std::vector<int> numbers;
  for (int number = 0; number <= highest_fuel_number; ++number) {
    if (is_fuel_model(number, custom)) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

bool is_fuel_model(int number, std::span<const FuelModel> custom) {
  return is_non_burnable(number) || find_fuel_model(number, FireConventions::flammap, custom) != nullptr;
}

std::optional<int> fuel_model_named(std::string_view name) {
  // Scott and Burgan (2005) number each fuel type from a base of its own: GR2 is 100 + 2.
  static const std::map<std::string, int> starts{{"nb", 90},  {"gr", 100}, {"gs", 120}, {"sh", 140},
                                                 {"tu", 160}, {"tl", 180}, {"sb", 200}, {"fbfm", 0},
                                                 {"fm", 0},   {"", 0}};
  static const std::map<std::string, int> unburnable{{"urban", 91}, {"snow/ice", 92},   {"agriculture", 93},
                                                     {"water", 98}, {"open water", 98}, {"barren", 99}};
  static const std::regex code(R"((?:\d+[-:( ]+)?([a-z]{2,4})[-_ ]?(\d{1,3})(?:[^.\w].*)?|(\d{1,3}))");
  const std::string text = lower_case(trimmed(name.substr(0, 100)));
  if (const auto found = unburnable.find(text); found != unburnable.end()) return found->second;
  std::smatch parts;
  if (!std::regex_match(text, parts, code) || !starts.contains(parts[1])) return std::nullopt;
  return starts.at(parts[1]) + std::stoi(parts[parts[3].matched ? 3 : 2]);
}

std::map<int, std::string> class_names_of(const InputBand& band) {
  constexpr int max_classes = 5000;  // A longer table cannot be a list of fuels.
  std::map<int, std::string> best;
  const CPLStringList categories(band.gdal().GetCategoryNames(), FALSE);
  for (int value = 0; value < std::min(categories.size(), max_classes); ++value) {
    if (!trimmed(categories[value]).empty()) best[value] = trimmed(categories[value]);
  }
  const auto models_in = [](const std::map<int, std::string>& names) {
    return std::ranges::count_if(
        names, [](const auto& entry) { return fuel_model_named(entry.second).has_value(); });
  };
  const GDALRasterAttributeTable* table = band.gdal().GetDefaultRAT();
  if (table == nullptr || table->GetRowCount() > max_classes) return best;
  for (int column = 0; column < table->GetColumnCount(); ++column) {
    // Pixel counts and colours are numbers too, so a numeric column counts only if it is named as fuel.
    const bool is_fuel = layer_named(table->GetNameOfCol(column)) == Layer::fuel;
    if (table->GetTypeOfCol(column) != GFT_String && !is_fuel) continue;
    std::map<int, std::string> names = column_of(*table, column);
    if (!is_fuel)
      std::erase_if(names, [](const auto& entry) { return parse_number(entry.second).has_value(); });
    if (best.empty() || models_in(names) > models_in(best)) best = std::move(names);
  }
  return best;
}

FuelMap::FuelMap(const LandscapeSettings& landscape, const InputBand* band, Observer& observer) {
  const FuelMapSettings& settings = landscape.fuel_map;
  const std::span<const FuelModel> custom = landscape.custom_fuels;
  if (landscape.is_fbp) {
    read_fbp_codes(settings);
    return;
  }
  std::unordered_map<int, int> by_formula;
  for (int fuel = first_formula_fuel; const int code : landscape.formula_codes) by_formula[code] = fuel++;
  if (settings.kind == FuelMapKind::none) {
    for (const int number : fuel_model_numbers(custom)) models_[number] = number;
    follow_class_names(band, landscape, observer);
    for (const auto& [code, fuel] : by_formula) models_[code] = fuel;
    return;
  }
  Table table = open_table(settings);
  const std::size_t code_column = table.column("code");
  const std::size_t model_column = table.column("fuel_model");
  for (int index = 1; table.next_row(); ++index) {
    std::optional<int> model;
    if (lower_case(table.text(model_column)) != "nodata") model = table.whole_number(model_column);
    if (model && !by_formula.contains(*model) && !is_fuel_model(*model, custom))
      table.reject(model_column,
                   "use a standard model (1 to 13, 101 to 204), one of landscape.custom_fuels or "
                   "fire.formulas, 0 or 90 to 99 for no fuel, or nodata");
    if (model && by_formula.contains(*model)) model = by_formula[*model];
    int code = table.whole_number(code_column);
    if (settings.kind == FuelMapKind::corine_index) code = model ? index : corine_no_data_index;
    if (models_.try_emplace(code, model).first->second != model)
      table.reject(code_column, "an earlier row gives it another model, so keep one");
  }
}

void FuelMap::read_fbp_codes(const FuelMapSettings& settings) {
  for (int code = 0; settings.kind == FuelMapKind::none && code <= highest_fbp_code; ++code) {
    if (const std::optional<int> fuel = fbp_fuel_of_code(code)) models_[code] = fuel;
  }
  if (settings.kind == FuelMapKind::none) return;
  const auto code_in = [](const Header& header) { return header.find({"grid_value", "code", "id"}); };
  const auto type_in = [](const Header& header) { return header.find({"fuel_type", "fuel_model"}); };
  Table table(
      settings.file, [&](const Header& header) { return code_in(header) && type_in(header); },
      "the columns grid_value and fuel_type");
  const std::size_t code_column = code_in(table.header()).value_or(0);
  const std::size_t type_column = type_in(table.header()).value_or(0);
  const ColumnIndex description = table.header().find({"descriptive_name"});
  while (table.next_row()) {
    std::optional<int> fuel = fbp_fuel_named(table.text(type_column));
    if (!fuel && lower_case(table.text(type_column)) != "nodata")
      table.reject(type_column,
                   "use an FBP fuel type, as in C-2, O-1a or M-1 (40 PC), or Non-fuel or nodata");
    // The standard table tells water from other ground that cannot burn only by its description.
    if (fuel && is_non_burnable(*fuel) && description && lower_case(table.text(*description)) == "water")
      fuel = fbp_fuel_named("water");
    if (models_.try_emplace(table.whole_number(code_column), fuel).first->second != fuel)
      table.reject(code_column, "an earlier row gives it another type, so keep one");
  }
}

void FuelMap::follow_class_names(const InputBand* band, const LandscapeSettings& landscape,
                                 Observer& observer) {
  constexpr std::size_t max_listed = 6;
  if (band == nullptr) return;
  std::map<int, std::string> names = class_names_of(*band);
  // The case's custom fuels and formulas take precedence over the band's class names.
  for (const FuelModel& model : landscape.custom_fuels) names.erase(model.number);
  for (const int code : landscape.formula_codes) names.erase(code);
  const bool is_recoded = std::ranges::any_of(names, [](const auto& entry) {
    const int model = fuel_model_named(entry.second).value_or(entry.first);
    return model != entry.first && !(is_non_burnable(model) && is_non_burnable(entry.first));
  });
  if (is_recoded) std::erase_if(models_, [](const auto& entry) { return entry.first != 0; });
  std::vector<std::string> listed;
  for (const auto& [code, name] : names) {
    const std::optional<int> model = fuel_model_named(name);
    const bool is_no_data = lower_case(name).ends_with("data");
    if (is_recoded && (is_no_data || (model && is_fuel_model(*model, landscape.custom_fuels))))
      models_[code] = model;
    const bool is_worth_listing =
        is_recoded ? model.has_value()
                   : !model && !is_no_data && models_.contains(code) && !is_non_burnable(code);
    if (is_worth_listing && listed.size() < max_listed)
      listed.push_back(fmt::format("{} is {}", code, name.substr(0, 40)));
  }
  if (listed.empty()) return;
  const char* outcome = is_recoded
                            ? "those names are taken for the fuel models"
                            : "they are no codes of fuel models, so its numbers are taken for the models";
  observer.warn(fmt::format("{} names its categories ({}): {}; landscape.fuel_map can say otherwise",
                            band->label(), fmt::join(listed, ", "), outcome));
}

void FuelMap::classify(int code, LandCell& land) const {
  const auto found = models_.find(code);
  if (found == models_.end()) {
    land.ground = Ground::unknown_fuel;
    land.fuel = code;
  } else if (const std::optional<int> model = found->second) {
    land.ground = Ground::mapped;
    land.fuel = *model;
  }
}

}  // namespace burnscape
