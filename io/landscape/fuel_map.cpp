#include "io/landscape/fuel_map.hpp"

#include "io/landscape/corine_table.hpp"
#include "io/text/table.hpp"

namespace burnscape {
namespace {

constexpr int corine_no_data_index = 48;

bool is_fuel_model(int number, std::span<const FuelModel> custom) {
  return is_non_burnable(number) || find_fuel_model(number, FireConventions::flammap, custom) != nullptr;
}

Table open_table(const FuelMapSettings& settings) {
  const auto is_header = [](const Header& header) {
    return header.find({"code"}) && header.find({"fuel_model"});
  };
  constexpr const char* wanted = "the columns code and fuel_model";
  if (settings.kind == FuelMapKind::file) return {settings.file, is_header, wanted};
  return {settings.file, corine_table, is_header, wanted};
}

}  // namespace

FuelMap::FuelMap(const LandscapeSettings& landscape) {
  const FuelMapSettings& settings = landscape.fuel_map;
  const std::span<const FuelModel> custom = landscape.custom_fuels;
  std::unordered_map<int, int> by_formula;
  for (int fuel = first_formula_fuel; const int code : landscape.formula_codes) by_formula[code] = fuel++;
  if (settings.kind == FuelMapKind::none) {
    for (int number = 0; number <= highest_fuel_number; ++number) {
      if (is_fuel_model(number, custom)) models_[number] = number;
    }
    for (const auto& [code, fuel] : by_formula) models_[code] = fuel;
    return;
  }
  Table table = open_table(settings);
  const std::size_t code_column = table.column("code");
  const std::size_t model_column = table.column("fuel_model");
  for (int index = 1; table.next_row(); ++index) {
    std::optional<int> model;
    if (lower_case(table.text(model_column)) != "nodata") model = table.whole_number(model_column);
    if (model && by_formula.contains(*model)) {
      model = by_formula[*model];
    } else if (model && !is_fuel_model(*model, custom)) {
      table.reject(model_column,
                   "use a standard model (1 to 13, 101 to 204), one of landscape.custom_fuels or "
                   "fire.formulas, 0 or 90 to 99 "
                   "for no fuel, or nodata");
    }
    int code = table.whole_number(code_column);
    if (settings.kind == FuelMapKind::corine_index) code = model ? index : corine_no_data_index;
    if (models_.try_emplace(code, model).first->second != model) {
      table.reject(code_column, "an earlier row gives it another model, so keep one");
    }
  }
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
