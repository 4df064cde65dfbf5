#include "io/tables/fire_sizes.hpp"

#include "io/tables/table.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

constexpr std::size_t min_sizes = 5;
constexpr std::size_t max_sizes = 200'000;

struct UnitColumn {
  std::size_t index = 0;
  double unit = 1;
};

std::optional<UnitColumn> area_column(const Header& header) {
  if (const auto column = header.find({"area_ha", "size_ha", "area_(ha)", "size_(ha)", "hectares", "ha"}))
    return UnitColumn{*column, units::hectare};
  if (const auto column =
          header.find({"area_acres", "size_acres", "area_(acres)", "size_(acres)", "area_ac", "acres"}))
    return UnitColumn{*column, units::acre};
  if (const auto column = header.find({"area_km2", "size_km2"})) return UnitColumn{*column, 1e6};
  return std::nullopt;
}

}  // namespace

std::vector<double> read_fire_sizes(const InputFile& file) {
  Table table(
      file, [](const Header& header) { return area_column(header).has_value(); },
      "the column area_ha, acres or area_km2");
  const UnitColumn column = area_column(table.header()).value_or(UnitColumn{});
  std::vector<double> sizes_ha;
  while (table.next_row()) {
    if (sizes_ha.size() == max_sizes)
      refuse_file(file, " has more than the limit of ", counted(max_sizes, "fire"), "; use a sample");
    table.refuse_totals();
    sizes_ha.push_back(table.number(column.index, 0, 1e9) * column.unit / units::hectare);
  }
  if (sizes_ha.size() < min_sizes)
    refuse_file(file, " has ", counted(std::ssize(sizes_ha), "fire"), "; give at least ", min_sizes);
  return sizes_ha;
}

}  // namespace burnscape
