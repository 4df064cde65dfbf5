#include "io/tables/response_table.hpp"

#include <set>

#include <fmt/ranges.h>

#include "io/tables/table.hpp"

namespace burnscape {

std::vector<ValueSettings> read_response_table(const ValueTable& settings, int classes, Observer& observer) {
  Table table(
      settings.file,
      [](const Header& header) { return header.find({"raster_value"}) && header.find({"raster"}); },
      "the columns Raster, Raster value and FIL1 to FIL6");
  const std::size_t raster_column = table.column("raster");
  const std::size_t code_column = table.column("raster_value");
  const ColumnIndex weight_column = table.header().find({"ripp", "weight"});
  std::vector<std::size_t> class_columns;
  while (const ColumnIndex next = table.header().find({fmt::format("fil{}", class_columns.size() + 1),
                                                       fmt::format("fil_{}", class_columns.size() + 1)}))
    class_columns.push_back(*next);
  if (std::ssize(class_columns) != classes)
    throw FileError(settings.file,
                    " has {} from FIL1 on, and there are {} classes of flame length; give one for each",
                    counted(std::ssize(class_columns), "column"), classes);
  if (!weight_column)
    observer.warn(settings.file.path + " has no column RIPP, so every row has a weight of 1");

  std::vector<ValueSettings> values;
  values.reserve(settings.rasters.size());
  for (const auto& [name, file] : settings.rasters)
    values.push_back({.name = name, .file = file, .reach_m = settings.reach_m});
  std::set<std::string> unused;
  while (table.next_row()) {
    const std::string_view raster = table.text(raster_column);
    const auto value = std::ranges::find(values, lower_case(raster),
                                         [](const ValueSettings& one) { return lower_case(one.name); });
    const int code = table.whole_number(code_column);
    Response response{{}, weight_column ? table.number(*weight_column, 0, 1e15) : 1};
    for (const std::size_t column : class_columns)
      response.percent.push_back(table.number(column, -100, 100));
    if (value == values.end()) {
      unused.emplace(raster);
    } else if (!value->response_by_code.emplace(code, response).second) {
      table.reject(code_column, "an earlier row has that code for the same raster; keep one");
    }
  }
  for (const ValueSettings& value : values) {
    if (value.response_by_code.empty())
      throw FileError(settings.file, " has no row whose Raster is {}; it has rows for {}", value.name,
                      fmt::join(unused, ", "));
  }
  if (!unused.empty())
    observer.warn(fmt::format("{} has rows for {}, which `rasters` does not name, so they are left out",
                              settings.file.path, fmt::join(unused, ", ")));
  return values;
}

}  // namespace burnscape
