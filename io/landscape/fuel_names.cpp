#include "io/landscape/fuel_names.hpp"

#include <regex>

#include <gdal_rat.h>

#include "io/landscape/band_names.hpp"

namespace burnscape {
namespace {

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

}  // namespace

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

}  // namespace burnscape
