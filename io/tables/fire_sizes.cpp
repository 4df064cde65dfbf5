#include "io/tables/fire_sizes.hpp"

#include "io/tables/table.hpp"

namespace burnscape {
namespace {

constexpr std::size_t min_sizes = 5;
constexpr std::size_t max_sizes = 200'000;

}  // namespace

std::optional<std::pair<std::size_t, double>> area_column(const Header& header) {
  if (const auto column = header.find({"area_ha", "size_ha", "area_(ha)", "size_(ha)", "hectares", "ha"}))
    return std::pair(*column, units::hectare);
  if (const auto column = header.find({"area_acres", "size_acres", "area_(acres)", "size_(acres)", "area_ac",
                                       "acres", "fire_size", "gis_acres", "burnbndac"}))
    return std::pair(*column, units::acre);
  if (const auto column = header.find({"area_km2", "size_km2"})) return std::pair(*column, 1e6);
  return std::nullopt;
}

std::vector<double> read_fire_sizes(const InputFile& file) {
  const auto has_areas = [](const Header& header) { return area_column(header).has_value(); };
  Table table(file, has_areas, "the column area_ha, acres or area_km2");
  const auto [column, unit_m2] = area_column(table.header()).value_or(std::pair(0, 1));
  std::vector<double> sizes_ha;
  while (table.next_row()) {
    if (sizes_ha.size() == max_sizes)
      throw FileError(file, " has more than the limit of {}; use a sample", counted(max_sizes, "fire"));
    table.refuse_totals();
    sizes_ha.push_back(table.number(column, 0, 1e9) * unit_m2 / units::hectare);
  }
  if (sizes_ha.size() < min_sizes)
    throw FileError(file, " has {}; give at least {}", counted(std::ssize(sizes_ha), "fire"), min_sizes);
  return sizes_ha;
}

}  // namespace burnscape
